#pragma once
#include <graft/hide_macros.h>

#include <graft/abi/world.h>
#include <graft/actor.hpp>
#include <graft/type.hpp>

#include <string_view>

namespace graft {

/// When a new actor gets `start` and is activated.
enum class Start : GraftStartPolicy {
    /// As the World's policy says, which is `atOnce` until it is set.
    byDefault = GRAFT_START_DEFAULT,
    /// Before `spawn` returns; in a callback, at the next flush.
    atOnce = GRAFT_START_AT_ONCE,
    /// As the next frame begins, so that all actors of one frame meet in their first update.
    nextFrame = GRAFT_START_NEXT_FRAME
};

/// All that can be said of a new actor: `world.spawn({.archetype = "game.Hero", .name = "Ada"})`.
struct Spawn {
    /// Empty for an actor that has only the components given as initial values.
    std::string_view archetype{};
    std::string_view name{};
    std::string_view layer{};
    bool active = true;
    Start start = Start::byDefault;
    /// An actor whose scene and peer it shares, and its layer unless `layer` names one.
    ActorRef beside{};
};

namespace detail {

template <class T>
GraftInitialValue initialValue(const T& value) {
    return {sizeof(GraftInitialValue), typeId<T>(), &value};
}

/// The C form of a Spawn and its initial values. It refers to them.
template <class... Components>
class SpawnRequest {
public:
    explicit SpawnRequest(const Spawn& spawn, const Components&... values)
        : values_{initialValue(values)..., {}},
          request_{.structSize = sizeof(GraftSpawn),
                   .inactive = spawn.active ? 0U : 1U,
                   .archetype = toText(spawn.archetype),
                   .name = toText(spawn.name),
                   .layer = toText(spawn.layer),
                   .values = values_,
                   .valueCount = sizeof...(Components),
                   .valueStride = sizeof(GraftInitialValue),
                   .start = static_cast<GraftStartPolicy>(spawn.start),
                   .beside = spawn.beside.handle()} {}
    SpawnRequest(const SpawnRequest&) = delete;
    SpawnRequest& operator=(const SpawnRequest&) = delete;
    ~SpawnRequest() = default;

    const GraftSpawn* get() const { return &request_; }

private:
    GraftInitialValue values_[sizeof...(Components) + 1];
    GraftSpawn request_;
};

}  // namespace detail
}  // namespace graft

#include <graft/restore_macros.h>
