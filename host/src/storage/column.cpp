#include "storage/column.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace graft::host {

static_assert(tileRows == GRAFT_TILE_ROWS);
static_assert(offsetof(Column::Page, values) == Column::valuesInPage);
static_assert(offsetof(Column::Page, written) - offsetof(Column::Page, values) ==
                  offsetof(GraftLookupTile, written) &&
              offsetof(Column::Page, present) - offsetof(Column::Page, values) ==
                  offsetof(GraftLookupTile, presentCount) &&
              sizeof(RowMask) == sizeof(GraftLookupTile) - offsetof(GraftLookupTile, presentCount));

Column::Column(TypeIndex type, PrototypePtr prototype, Memory& memory)
    : GraftLookupColumn{nullptr, sizeof(Page), prototype->type().size},
      type_(type),
      stride_(prototype->type().size),
      prototype_(std::move(prototype)),
      defaultBytes_(bytesOf(*prototype_)),
      memory_(&memory) {}

Column::~Column() {
    const Type& type = prototype_->type();
    if (type.ops.destroy != nullptr) {
        forEachRow([&](Row row) { destroyValue(type, value(row)); });
    }
}

Column::Tracked Column::Tracked::by(const Behaviour& behaviour) {
    const bool enabled =
        behaviour.role != Role::component ||
        hasAnyOf<Hook::onEnable, Hook::onDisable, Hook::onMessage, Hook::onCollision,
                 Hook::onTrigger, Hook::onCollisionCorrection, Hook::onAnimationEvent,
                 Hook::onEnvironmentPreview, Hook::onReady>(behaviour.hooks);
    return {enabled || hasAnyOf<Hook::onActivate, Hook::onDeactivate>(behaviour.hooks), enabled};
}

void Column::join(Tiles& tiles, Code code, Hooks hooksOfTable) noexcept {
    tiles_ = &tiles;
    version_ = &tiles.version();
    code_ = code;
    const bool isPlainWrite = sizeIfBytes() <= mostInPlainWrite &&
                              prototype_->type().alignment <= alignmentInPlainWrite &&
                              !hasHook(Hook::validate) && !hasAnyOf<Hook::onChanged>(hooksOfTable);
    plainWrite_ = static_cast<std::uint8_t>(isPlainWrite ? sizeIfBytes() : 0);
    const Tracked tracked = code.behaviour != nullptr ? Tracked::by(*code.behaviour) : Tracked();
    restingState_.active = !tracked.active;
    restingState_.enabled = !tracked.enabled;
    if (tracked == tracked_) {
        return;
    }
    for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
        copyFullStates(tile, pages_[tile].states);
    }
    tracked_ = tracked;
    forEachRow([&](Row row) { followState(row); });
}

ComponentState Column::fullState(Row row) const {
    ComponentState state = pages_[tileOf(row)].states[placeOf(row)];
    state.active = state.active && (tracked_.active || tiles_->isLive(row));
    state.enabled = state.enabled && (tracked_.enabled || state.active);
    return state;
}

void Column::copyFullStates(std::size_t tile, ComponentState* states) const {
    const Page& page = pages_[tile];
    std::memmove(states, page.states, tileCapacity(tile) * sizeof(ComponentState));
    const auto complete = [&](std::uint32_t place) {
        states[place] = fullState(rowAt(tile, place));
    };
    if (tracked_.active && !tracked_.enabled) {
        page.present.forEach(complete);
    } else if (!tracked_.active && !page.present.isWithin((*tiles_)[tile].live)) {
        RowMask still = page.present;
        still.keep((*tiles_)[tile].live, false);
        still.forEach(complete);
    }
}

[[gnu::noinline]] void Column::start(Row first, std::uint32_t count) {
    ComponentState* const states = &state(first);
    // Bytes that equal their neighbours are all the same.
    if (count > 1 && isSame(*states, createdState) &&
        std::memcmp(states, states + 1, count - 1) == 0) {
        std::memset(static_cast<void*>(states), std::bit_cast<std::uint8_t>(startedState(false)),
                    count);
        pages_[tileOf(first)].ready.addRun(placeOf(first), count);
        return;
    }
    for (Row row = first; row < first + count; ++row) {
        start(row);
    }
}

Pacing& Column::pacing(std::size_t tile) {
    std::unique_ptr<Pacing>& pacing = pages_[tile].pacing;
    if (!pacing) {
        pacing = std::make_unique<Pacing>();
        if (tiles_ != nullptr) {  // Otherwise it is being migrated, and its table knows.
            tiles_->notePacing();
        }
    }
    return *pacing;
}

void Column::growTo(std::size_t tiles) {
    while (pages_.size() < tiles) {
        addSlab();
    }
}

// Neighbouring pages share one allocation, so that the processor's prefetcher runs on from a tile
// into the next. A slab grows with the column, which bounds the unused part at a ninth.
void Column::addSlab() {
    constexpr std::size_t largestSlab = std::size_t{4} << 20U;
    const std::size_t capacity = tileCapacity(pages_.size());
    const std::size_t pageBytes = capacity * stride_;
    const std::size_t count =
        std::max<std::size_t>(1, std::min(pages_.size() / 8, largestSlab / pageBytes));
    void* const slab = slabs_.emplace_back(prototype_->type(), count * capacity, *memory_).data();
    ComponentState* const states = stateSlabs_.emplace_back(count * capacity, memory_).data();
    for (std::size_t i = 0; i < count; ++i) {
        pages_.push_back({states + i * capacity, nullptr, offsetBy(slab, i * pageBytes)});
        firstTile = reinterpret_cast<char*>(&pages_.front().values);
    }
}

bool Column::construct(Row row, const void* source) {
    return source != nullptr ? copyValue(prototype_->type(), value(row), source)
                             : prototype_->create(value(row));
}

bool Column::fillByMove(Row row, void* source) {
    if (!moveValue(prototype_->type(), value(row), source)) {
        return false;
    }
    pages_[tileOf(row)].present.add(placeOf(row));
    ++size_;
    return true;
}

[[gnu::noinline]] void Column::release(Row row) {
    forgetPace(row);
    parkedFields_.erase(row);
    destroyValue(prototype_->type(), value(row));
}

void Column::followPace(Row row, std::uint8_t level) {
    if (!runs(row)) {
        forgetPace(row);
    } else if (level != 0 || pages_[tileOf(row)].pacing) {
        pacing(tileOf(row)).setLevel(placeOf(row), level);
    }
}

void Column::forgetPace(Row row) {
    if (Pacing* pacing = pages_[tileOf(row)].pacing.get()) {
        pacing->forget(placeOf(row));
    }
}

void Column::swapRows(Row first, Row second) {
    Page& one = pages_[tileOf(first)];
    Page& other = pages_[tileOf(second)];
    if (one.pacing || other.pacing) {
        Pacing::swap(pacing(tileOf(first)), placeOf(first), pacing(tileOf(second)),
                     placeOf(second));
    }
    auto* const bytes = static_cast<std::byte*>(value(first));
    std::swap_ranges(bytes, bytes + stride_, static_cast<std::byte*>(value(second)));
    // A query that starts from an attached component finds this write by its stamp alone.
    one.written.set(std::max(one.written.version(), other.written.version()));
    other.written.set(one.written.version());
    std::swap(state(first), state(second));
    RowMask::swap(one.present, placeOf(first), other.present, placeOf(second));
    RowMask::swap(one.ready, placeOf(first), other.ready, placeOf(second));
    parkedFields_.swap(first, second);
}

void Column::retire(Row row) {
    state(row) = {.idle = true};
    followState(row);
    forgetPace(row);
    parkedFields_.erase(row);
}

bool Column::recycle(Row row) {
    const bool ready = has(row) ? prototype_->reset(value(row)) : fill(row);
    state(row) = {.idle = true};
    return ready;
}

}  // namespace graft::host
