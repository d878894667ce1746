#pragma once

#include "base/small_copy.hpp"
#include "storage/storage.hpp"

#include <array>
#include <optional>
#include <vector>

namespace graft::host {

/// The values of a queue, such as the payloads of messages. During a frame, small plain ones lie
/// one after another in an arena. All others lie in the ValueStore, where saves and reloads find
/// them, and so must those that are left when the frame ends.
///
/// As the queue has two buffers, there are two arenas: that of what is queued, and that of what has
/// been taken. So a value that is being read never moves.
class WaitingValues {
public:
    /// Where one lies. It tests false if there is no value.
    struct Place {
        explicit operator bool() const { return type != noType; }
        /// For one that is not in an arena.
        ValueKey key() const { return {type, row}; }
        static Place of(ValueKey key) { return {key.type, false, false, key.row}; }

        TypeIndex type = noType;
        bool inArena = false;
        /// For the queue's own use.
        bool marked = false;
        /// In an arena it counts bytes.
        Row row = noRow;
    };
    enum class Buffer { queued, taken };

    explicit WaitingValues(Storage& storage) : storage_(&storage) {}

    /// Keeps a copy for the queue. It gives no value if copying fails.
    Place put(TypeIndex type, const void* value, bool inFrame);
    /// `put` in two steps that cannot fail, for a value that `fitsInArena`.
    [[gnu::always_inline]] bool fitsInArena(TypeIndex type) const {
        return GRAFT_USUALLY(type == latest_ && queued_.used < queued_.end);
    }
    [[gnu::always_inline]] Place nextInArena() const {
        return {latest_, true, false, queued_.used};
    }
    [[gnu::always_inline]] void appendToArena(const void* value) {
        void* const target = offsetBy(queued_.units.data(), queued_.used);
        queued_.used += size_;
        copyBytes(target, value, size_);
    }
    Place putInStore(TypeIndex type, const void* value);

    const void* at(Place place, Buffer buffer) const {
        return place.inArena ? inArena(place, buffer) : storage_->valueStore()[place.key()].value();
    }
    [[gnu::always_inline]] const void* inArena(Place place, Buffer buffer) const {
        const Unit* const units = (buffer == Buffer::queued ? queued_ : taken_).units.data();
        return reinterpret_cast<const std::byte*>(units) + place.row;
    }

    const Type& typeOf(Place place) const;

    /// Its destructor may be plugin code.
    void drop(Place place) {
        if (!place.inArena && place) [[unlikely]] {
            dropFromStore(place);
        }
    }

    /// Moves a value into the ValueStore, unless it is there.
    void store(Place& place, Buffer buffer);
    /// As `StateWriter::entryOf`, for one that is queued.
    Value entryOf(StateWriter& writer, Place place) const;
    /// For `StateKind::forEachValue`. The type of a value in an arena is never parked.
    static void visit(Place& place, Role role, const StateKind::ValueVisitor& visitor);

    /// Call these as the queue's buffer is taken, and when all of it has been dealt with.
    void take() noexcept { std::swap(queued_, taken_); }
    void releaseTaken() noexcept;
    /// Call it once no value is left in an arena.
    void endFrame() noexcept;

private:
    struct alignas(16) Unit {
        std::array<std::byte, 16> bytes;
    };
    struct Arena {
        std::vector<Unit> units;
        Row used = 0;
        /// Any value fits that begins before this.
        Row end = 0;
    };

    /// Makes room for a value of the type, or gives false if it belongs in the ValueStore.
    bool prepareArena(TypeIndex type, bool inFrame);
    void dropFromStore(Place place);

    Storage* storage_;
    Arena queued_;
    Arena taken_;
    /// The type that last went into an arena in this frame, and its size.
    TypeIndex latest_ = noType;
    Row size_ = 0;
};

}  // namespace graft::host
