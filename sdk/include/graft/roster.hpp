#pragma once
#include <graft/hide_macros.h>

#include <graft/actor.hpp>
#include <graft/detail/call.hpp>
#include <graft/world.hpp>

#include <cstddef>
#include <utility>

namespace graft {

/// Some actors, for a `for` loop.
class ActorRefs {
public:
    ActorRefs(const GraftActor* handles, std::size_t count)
        : first_(reinterpret_cast<const ActorRef*>(handles)), count_(count) {}

    const ActorRef* begin() const { return first_; }
    const ActorRef* end() const { return first_ + count_; }
    std::size_t size() const { return count_; }

private:
    const ActorRef* first_;
    std::size_t count_;
};

/// Remembers which living actors of one World have a `T`, and tells which have gained or lost it
/// since the last `update`. It costs nothing while none does. Keep it in a Transient.
template <class T>
class Roster {
public:
    /// Both lists last until the next `update`, and are in no particular order. An actor that came
    /// and went in between is in neither.
    struct Changes {
        ActorRefs added;
        ActorRefs removed;
    };

    Roster() = default;
    Roster(const Roster&) = delete;
    Roster(Roster&& other) noexcept : world_(other.world_), id_(std::exchange(other.id_, 0)) {}
    Roster& operator=(const Roster&) = delete;
    Roster& operator=(Roster&& other) noexcept {
        std::swap(world_, other.world_);
        std::swap(id_, other.id_);
        return *this;
    }
    ~Roster() { close(); }

    /// The first call gives all that have a `T` as added, and so does one with another World. If it
    /// fails, both lists are empty, and `World::lastError` says why.
    Changes update(World world) {
        if (world.context() != world_) {
            close();
            world_ = world.context();
        }
        GraftRosterChanges changes{sizeof(changes), nullptr, 0, nullptr, 0};
        detail::call<&GraftQueriesApi::updateRoster>(world_, typeId<T>(), &id_, &changes);
        return {{changes.added, changes.addedCount}, {changes.removed, changes.removedCount}};
    }

private:
    void close() {
        if (id_ != 0) {
            detail::call<&GraftQueriesApi::closeRoster>(world_, std::exchange(id_, 0));
        }
    }

    GraftWorld* world_ = nullptr;
    GraftRoster id_ = 0;
};

}  // namespace graft

#include <graft/restore_macros.h>
