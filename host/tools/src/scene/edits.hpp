#pragma once

#include <graft/host/survey.hpp>

#include <functional>
#include <string>
#include <vector>

namespace graft::tools {

class Game;

/// What one command has requested in Edit. It holds the given values, and nothing that hooks have
/// derived from them.
struct Edit {
    enum class Kind {
        make,
        destroy,
        active,
        add,
        remove,
        enable,
        field,
        resource,
        layer,
        /// Of an actor. `value` has the new name, or the new layer.
        rename,
        move,
        // No scene can hold the kinds from here on.
        acquire,
        purge,
        /// A peer joins or leaves.
        peer,
        /// It counts only until a frame has delivered it.
        message,
        other
    };

    bool isForScene() const { return kind < Kind::acquire; }
    bool isOfSlot() const { return actor != 0 && type.starts_with('@'); }

    Kind kind = Kind::other;
    std::uint64_t frame = 0;
    /// The command, for messages.
    std::string label;
    /// The actor that the command acts on or has made, with its name and archetype.
    GraftActor actor = 0;
    std::string name;
    std::string archetype;
    /// The component, the resource or the layer.
    std::string type;
    std::string path;
    /// Its JSON, with handles for references; or the entry of an actor that it has made.
    host::Value value;
    /// The switch; whether the archetype gives the component; or whether the actor has only
    /// followed an ancestor to its layer.
    bool on = false;
    /// For a clone of an entry, the original's scene.
    std::string scene;
    /// For an actor that it has made: as in a SceneEntry.
    GraftActor parent = 0;
    std::string key;
    std::vector<std::string> childKeys;
    /// A clone has copied this edit from its original, so no command has run for it.
    bool inherited = false;
    /// `savescene` has reported that this edit is left out.
    bool reported = false;
    /// Runs the command again, with the given actor and JSON.
    std::function<host::Result<host::Value>(Game&, GraftActor, const host::Value&)> repeat;
};

/// The edits that the scenes' files do not have, the oldest first.
class Edits {
public:
    void add(Edit edit);

    /// The edits in effect at `frame`, without those that are undone or superseded. With an actor,
    /// only that actor's edits.
    std::vector<Edit> at(std::uint64_t frame, GraftActor actor = 0) const;
    /// The actors that were made, whatever has become of them.
    std::vector<GraftActor> made() const;
    bool anyUnsaved(std::uint64_t frame) const;

    /// After a save, `rest` take the place of `at(frame)`.
    void keepOnly(std::vector<Edit> rest, const host::World& world);
    /// Call it before a frame that is not replayed. It discards the edits of rewound frames.
    void beginFrame(const host::World& world);
    /// Removes the edits of that frame and of later ones.
    std::vector<Edit> takeFrom(std::uint64_t frame);

    /// Brings the edits in line with the scenes that were loaded, edited or unloaded since the last
    /// call.
    void followScenes(host::World& world);
    /// Rewinds or replays by calling `jump`. Scene texts that change this way drop no edits. A
    /// replay that diverges gives actors other handles, and the edits get the new handles.
    void followJump(host::World& world, std::uint64_t framesAhead,
                    const std::function<void()>& jump);

private:
    std::vector<Edit> edits_;
    /// The size at which superseded edits are next deleted.
    std::size_t sweepAt_ = 0;
    std::vector<host::Survey::SceneInfo> scenes_;
};

}  // namespace graft::tools
