// Reads the edits that docs/tutorial.md asks for.
#pragma once

#include <string>
#include <vector>

namespace graft::test {

/// A block of the page, with the sentence before it.
class TutorialEdit {
public:
    /// It throws unless the sentence says where the code goes.
    TutorialEdit(const std::string& sentence, std::string code);

    const std::string& file() const { return file_; }

    /// The file's text after the edit. It throws if a reader could not find the place.
    std::string appliedTo(const std::string& text) const;

private:
    enum class Kind { change, write, above, atTheEnd, atTheTop };

    Kind kind_;
    std::string file_;
    /// The macro or the key that the code goes to.
    std::string place_;
    std::string code_;
};

struct TutorialStep {
    /// Such as "2. Run".
    std::string title;
    std::vector<TutorialEdit> edits;
};

/// Every block but one of `sh` is an edit, and belongs to the heading above it.
std::vector<TutorialStep> tutorialSteps();

}  // namespace graft::test
