#pragma once

#include <graft/host/survey.hpp>

#include <functional>
#include <string>
#include <vector>

namespace graft::sandbox {

class Game;

/// What one command has asked for in Edit. It holds what was given, and so nothing that hooks have
/// made of it.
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
        // No scene can hold those from here on.
        acquire,
        purge,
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
    /// The one that it acts on or has made, with its name and archetype.
    GraftActor actor = 0;
    std::string name;
    std::string archetype;
    /// The component, the resource or the layer.
    std::string type;
    std::string path;
    /// Its JSON, with handles for references; or the entry of an actor that it has made.
    host::Value value;
    /// The switch; or whether the archetype gives the component.
    bool on = false;
    /// For a clone of an entry, that one's scene.
    std::string scene;
    /// A clone has it from its original, so no command has run for it.
    bool inherited = false;
    /// `savescene` has said that it is left out.
    bool reported = false;
    /// Runs the command again, on that actor and with that JSON.
    std::function<host::Result<host::Value>(Game&, GraftActor, const host::Value&)> repeat;
};

/// The edits that the scenes' files do not have, the oldest first.
class Edits {
public:
    void add(Edit edit);

    /// Those that count in a World at that frame: not the undone, nor those that later ones have
    /// made void. With an actor, only those of that one.
    std::vector<Edit> at(std::uint64_t frame, GraftActor actor = 0) const;
    /// The actors that were made, whatever has become of them.
    std::vector<GraftActor> made() const;
    bool anyUnsaved(std::uint64_t frame) const;

    /// After a save, `rest` take the place of `at(frame)`.
    void keepOnly(std::vector<Edit> rest, const host::World& world);
    /// Before a frame that is no replay, which gives up what was rewound.
    void beginFrame(const host::World& world);

    /// Brings the edits in line with the scenes that were loaded, edited or unloaded since the last
    /// call.
    void followScenes(host::World& world);
    /// Rewinds or replays by `jump`. That changes texts of scenes, which overrules nothing. A
    /// replay that goes another way gives actors other handles, and the edits follow those.
    void followJump(host::World& world, std::uint64_t framesAhead,
                    const std::function<void()>& jump);

private:
    std::vector<Edit> edits_;
    /// The size at which void edits are next deleted.
    std::size_t sweepAt_ = 0;
    std::vector<host::Survey::SceneInfo> scenes_;
};

}  // namespace graft::sandbox
