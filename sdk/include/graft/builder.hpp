#pragma once
#include <graft/hide_macros.h>

#include <graft/actor.hpp>
#include <graft/datum.hpp>
#include <graft/detail/call.hpp>
#include <graft/spawn.hpp>

#include <cstddef>
#include <utility>

namespace graft {

/// An actor in the making: `world.build({.name = "crate"}).with(Health{}).with<Loot>().commit()`.
/// Nothing hears of it until `commit`. It vanishes with this object, or at the end of the frame.
/// After a step that fails, later ones do nothing, and `commit` gives the null actor.
class Builder {
public:
    /// One that makes nothing. `World::build` and `buildFrom` give the others.
    Builder() = default;
    Builder(GraftWorld* world, const Spawn& spawn) : world_(world) {
        const detail::SpawnRequest request(spawn);
        status_ = detail::call<&GraftBuilderApi::draft>(world_, request.get(), &draft_).status();
    }
    Builder(GraftWorld* world, std::string_view pool, const Spawn& spawn) : world_(world) {
        const detail::SpawnRequest request(spawn);
        status_ = detail::call<&GraftBuilderApi::draftFromPool>(world_, detail::toText(pool),
                                                                request.get(), &draft_)
                      .status();
    }

    Builder(const Builder&) = delete;
    Builder(Builder&& other) noexcept { swap(other); }
    Builder& operator=(const Builder&) = delete;
    Builder& operator=(Builder&& other) noexcept {
        swap(other);
        return *this;
    }
    ~Builder() {
        if (draft_ != 0) {
            detail::call<&GraftBuilderApi::discard>(world_, draft_);
        }
    }

    /// Gives it a component with this value.
    template <class T>
    Builder&& with(const T& value) {
        return provide(typeId<T>(), &value);
    }

    /// Gives it a component with the default value, unless it has one.
    template <class T>
    Builder&& with() {
        return provide(typeId<T>(), nullptr);
    }

    /// The same by name, with these fields written.
    Builder&& with(std::string_view component, Datum fields) {
        if (status_ == GRAFT_OK) {
            status_ = detail::call<&GraftFieldsApi::provide>(
                          world_, draft_, detail::toText(component), fields.abi())
                          .status();
        }
        return std::move(*this);
    }

    /// The actor that it will be. That is not alive yet, but `get` works, and it can be referred
    /// to.
    Actor draft() const { return {world_, draft_}; }

    /// Creates the actor. On failure it gives the null actor, and World::lastError says why.
    Actor commit() {
        if (status_ == GRAFT_OK) {
            status_ =
                detail::call<&GraftBuilderApi::commit>(world_, &draft_, std::size_t{1}).status();
        }
        return {world_, status_ == GRAFT_OK ? std::exchange(draft_, 0) : 0};
    }

private:
    friend class World;

    template <class Make>
    static Result commitBatch(GraftWorld* world, std::size_t count, Make& make) {
        const Array<Builder> builders(count);
        const Array<GraftActor> drafts(count);
        for (std::size_t i = 0; i < count; ++i) {
            builders.items[i] = make(i);
            drafts.items[i] = builders.items[i].draft_;
            if (builders.items[i].status_ != GRAFT_OK) {
                return {world, builders.items[i].status_};
            }
        }
        return detail::call<&GraftBuilderApi::commit>(world, drafts.items, count);
    }

    template <class T>
    struct Array {
        explicit Array(std::size_t count) : items(new T[count]()) {}
        Array(const Array&) = delete;
        Array& operator=(const Array&) = delete;
        ~Array() { delete[] items; }

        T* items;
    };

    Builder&& provide(GraftId type, const void* value) {
        if (status_ == GRAFT_OK) {
            status_ = detail::call<&GraftBuilderApi::provide>(world_, draft_, type, value).status();
        }
        return std::move(*this);
    }

    void swap(Builder& other) noexcept {
        std::swap(world_, other.world_);
        std::swap(draft_, other.draft_);
        std::swap(status_, other.status_);
    }

    GraftWorld* world_ = nullptr;
    GraftActor draft_ = 0;
    GraftStatus status_ = GRAFT_ERROR_STALE_HANDLE;
};

}  // namespace graft

#include <graft/restore_macros.h>
