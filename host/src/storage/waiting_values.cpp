#include "storage/waiting_values.hpp"

#include "storage/state_stream.hpp"

namespace graft::host {
namespace {

void moveTo(WaitingValues::Place& place, ValueKey key) {
    place = {key.type, false, place.marked, key.row};
}

}  // namespace

WaitingValues::Place WaitingValues::put(TypeIndex type, const void* value, bool inFrame) {
    if (!fitsInArena(type) && !prepareArena(type, inFrame)) {
        return putInStore(type, value);
    }
    const Place place = nextInArena();
    appendToArena(value);
    return place;
}

bool WaitingValues::prepareArena(TypeIndex type, bool inFrame) {
    constexpr Row largest = 256;
    const Prototype& prototype = *storage_->catalog().type(type).prototype;
    const Type& layout = prototype.type();
    if (!inFrame || !layout.plain || prototype.bytes() == nullptr || layout.size > largest ||
        layout.alignment > alignof(Unit)) {
        return false;
    }
    const Row first = (queued_.used + layout.alignment - 1) & ~(layout.alignment - 1);
    if (first >= queued_.end) {
        queued_.units.resize(2 * std::size_t{first + largest} / sizeof(Unit));
        queued_.end = static_cast<Row>(queued_.units.size() * sizeof(Unit)) - largest;
    }
    queued_.used = first;
    latest_ = type;
    size_ = layout.size;
    return true;
}

[[gnu::noinline]] WaitingValues::Place WaitingValues::putInStore(TypeIndex type,
                                                                 const void* value) {
    const std::optional<ValueKey> key =
        storage_->valueStore().put(storage_->catalog(), type, value);
    return key ? Place::of(*key) : Place();
}

void WaitingValues::dropFromStore(Place place) {
    storage_->valueStore().drop(place.key());
}

const Type& WaitingValues::typeOf(Place place) const {
    return place.inArena ? storage_->catalog().type(place.type).prototype->type()
                         : storage_->valueStore()[place.key()].schema();
}

void WaitingValues::store(Place& place, Buffer buffer) {
    if (place.inArena) {
        moveTo(place, putInStore(place.type, at(place, buffer)).key());
    }
}

Value WaitingValues::entryOf(StateWriter& writer, Place place) const {
    if (!place.inArena) {
        return writer.entryOf(place.key());
    }
    return Value::Object{{"type", writer.nameOf(place.type)},
                         {"value", writer.valueOf(typeOf(place), at(place, Buffer::queued))}};
}

void WaitingValues::visit(Place& place, Role role, const StateKind::ValueVisitor& visitor) {
    if (place && !place.inArena) {
        ValueKey key = place.key();
        visitor(key, role);
        if (key.type != place.type || key.row != place.row) {
            moveTo(place, key);
        }
    }
}

// The same arena is then used from pass to pass, and stays in the cache.
void WaitingValues::releaseTaken() noexcept {
    taken_.used = 0;
    if (queued_.used == 0 && queued_.end < taken_.end) {
        std::swap(queued_, taken_);
    }
}

void WaitingValues::endFrame() noexcept {
    queued_.used = 0;
    latest_ = noType;
}

}  // namespace graft::host
