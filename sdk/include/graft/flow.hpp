#pragma once
#include <graft/hide_macros.h>

#include <graft/detail/call.hpp>
#include <graft/result.hpp>

#include <cstdint>
#include <string_view>

namespace graft {

/// Changes level, saves and quits. A request says "queued", and is carried out between frames. A
/// scene goes by the name of an asset; abi/flow.h has the rule for the name of a save slot.
class Flow {
public:
    enum class Kind : GraftFlowKind {
        loadScene = GRAFT_FLOW_LOAD_SCENE,
        unloadScene = GRAFT_FLOW_UNLOAD_SCENE,
        switchScene = GRAFT_FLOW_SWITCH_SCENE,
        save = GRAFT_FLOW_SAVE,
        open = GRAFT_FLOW_OPEN,
        findSlot = GRAFT_FLOW_FIND_SLOT,
        quit = GRAFT_FLOW_QUIT
    };

    /// What became of a request. Its texts last until the end of the frame.
    struct Outcome {
        /// False if there is no such outcome.
        bool finished = false;
        Kind kind = Kind::loadScene;
        std::string_view name;
        GraftStatus status = GRAFT_OK;
        std::string_view message;

        bool succeeded() const { return finished && status >= GRAFT_OK; }
        bool failed() const { return finished && status < GRAFT_OK; }
    };

    explicit Flow(GraftWorld* world) : world_(world) {}

    /// Adds a scene to what is there.
    Result loadScene(std::string_view scene) const { return request(Kind::loadScene, scene); }
    /// Destroys the actors that belong to a scene.
    Result unloadScene(std::string_view scene) const { return request(Kind::unloadScene, scene); }
    /// Loads a scene in place of all that are not persistent. If it has a mistake, they stay.
    Result switchScene(std::string_view scene) const { return request(Kind::switchScene, scene); }

    /// Writes the whole World to a slot.
    Result save(std::string_view slot) const { return request(Kind::save, slot); }
    /// Replaces the whole World with a slot's. If that fails, the game goes on.
    Result open(std::string_view slot) const { return request(Kind::open, slot); }
    /// Its outcome succeeds if the slot has been written.
    Result findSlot(std::string_view slot) const { return request(Kind::findSlot, slot); }

    /// Tells the engine that the game is over.
    Result quit() const { return request(Kind::quit, {}); }

    /// Any of those.
    Result request(Kind kind, std::string_view name) const {
        return detail::call<&GraftFlowApi::request>(world_, static_cast<GraftFlowKind>(kind),
                                                    detail::toText(name));
    }

    /// Of the requests that were carried out since the previous frame: the one at `index`.
    Outcome outcomeAt(std::uint32_t index) const {
        GraftFlowResult result{};
        result.structSize = sizeof(result);
        const Result found = detail::call<&GraftFlowApi::result>(world_, index, &result);
        return {static_cast<bool>(found), static_cast<Kind>(result.kind),
                detail::toView(result.name), result.status, detail::toView(result.message)};
    }

    /// The last of them that has this kind, and this name if one is given.
    Outcome outcome(Kind kind, std::string_view name = {}) const {
        Outcome last;
        Outcome next;
        for (std::uint32_t index = 0; (next = outcomeAt(index)).finished; ++index) {
            last = next.kind == kind && (name.empty() || next.name == name) ? next : last;
        }
        return last;
    }

private:
    GraftWorld* world_;
};

}  // namespace graft

#include <graft/restore_macros.h>
