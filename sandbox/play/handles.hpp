#pragma once

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <map>
#include <string>
#include <string_view>

namespace graft::sandbox {

/// How the console and the window spell handles. Edit and each Play number their actors on their
/// own, so a handle says whose it is: "#3:1" is Edit's, and "#3:1@play2" the second Play's. An
/// actor of Play that stands for one of Edit goes by that one's handle.
class Handles {
public:
    /// For each World that is played, also one that is opened in Play.
    void beginPlay();
    void endPlay();
    /// False, with no effect, if either is in a pair already.
    bool pair(GraftActor inEdit, GraftActor inPlay);
    void unpair(GraftActor inEdit);

    /// Zero if none stands for it.
    GraftActor inPlay(GraftActor ofEdit) const;
    bool isPaired(GraftActor ofPlay) const { return inEdit_.contains(ofPlay); }

    /// These take the handles of the World that commands act on.
    std::string spell(GraftActor actor) const;
    host::Value spellAll(host::Value value) const;

    /// Whether it is a handle of any World, and so no name.
    static bool isHandle(std::string_view word);
    /// For such a word. The actor may be gone.
    host::Result<GraftActor> read(std::string_view word) const;

private:
    /// Empty in Edit.
    std::string suffix_;
    unsigned plays_ = 0;
    std::map<GraftActor, GraftActor> inPlay_;
    std::map<GraftActor, GraftActor> inEdit_;
};

}  // namespace graft::sandbox
