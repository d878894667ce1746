#pragma once

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <map>
#include <string>
#include <string_view>

namespace graft::tools {

/// The format of handles in the console and the window. Edit and each Play number their actors
/// separately: "#3:1" is Edit's, and "#3:1@play2" the second Play's. An actor of Play that is
/// paired with an actor of Edit is shown with the Edit actor's handle.
class Handles {
public:
    /// Call it for each World that is played, including a save that is opened in Play.
    void beginPlay();
    void endPlay();
    /// False, with no effect, if either is in a pair already.
    bool pair(GraftActor inEdit, GraftActor inPlay);
    void unpair(GraftActor inEdit);

    /// Zero if no actor of Play is paired with the actor.
    GraftActor inPlay(GraftActor ofEdit) const;
    bool isPaired(GraftActor ofPlay) const { return inEdit_.contains(ofPlay); }

    /// These take the handles of the World that commands act on.
    std::string format(GraftActor actor) const;
    host::Value formatAll(host::Value value) const;

    /// Whether the word is a handle of any World, rather than a name.
    static bool isHandle(std::string_view word);
    /// For a word that passes `isHandle`. The actor may be gone.
    host::Result<GraftActor> read(std::string_view word) const;

private:
    /// Empty in Edit.
    std::string suffix_;
    unsigned plays_ = 0;
    std::map<GraftActor, GraftActor> inPlay_;
    std::map<GraftActor, GraftActor> inEdit_;
};

}  // namespace graft::tools
