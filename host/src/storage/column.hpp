#pragma once

#include "catalog/catalog.hpp"
#include "catalog/hook.hpp"
#include "migration/migration.hpp"
#include "storage/pacing.hpp"
#include "storage/parked_fields.hpp"
#include "storage/row.hpp"
#include "storage/tiles.hpp"
#include "types/instance.hpp"
#include "types/prototype.hpp"

#include <graft/abi/lookup.h>

#include <bit>
#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>
#include <vector>

namespace graft::host {

/// A component's own switch, and which hooks it has had so far. The state is kept whether or not
/// the hooks exist, so a hook that appears in a reload is not called for the past. For `active` and
/// `enabled`, see `Column::Tracked`.
struct ComponentState {
    bool switchedOff : 1 = false;
    bool awake : 1 = false;
    /// The *added* observers have been notified of it.
    bool announced : 1 = false;
    bool started : 1 = false;
    /// `onActivate` came later than `onDeactivate`.
    bool active : 1 = false;
    /// `onEnable` came later than `onDisable`.
    bool enabled : 1 = false;
    /// It is absent because it was removed, not because its archetype has only just gained it.
    bool removed : 1 = false;
    /// It lies in a pool: `onRelease` came later than `onAcquire`. Its fields mean nothing.
    bool idle : 1 = false;
};

/// The component has had no hook.
inline constexpr ComponentState newState{};
/// It waits for `start`.
inline constexpr ComponentState createdState{.awake = true, .announced = true};
/// It has started, but its actor is not live.
inline constexpr ComponentState inactiveState{.awake = true, .announced = true, .started = true};
inline constexpr ComponentState runningState{
    .awake = true, .announced = true, .started = true, .active = true, .enabled = true};

[[gnu::always_inline]] inline bool isSame(ComponentState left, ComponentState right) {
    return std::bit_cast<std::uint8_t>(left) == std::bit_cast<std::uint8_t>(right);
}

/// The values of one type in a table, a page for each tile. Adding a page moves no value.
class Column : GraftLookupColumn {
public:
    struct alignas(64) Page {
        ComponentState* states;
        /// Null until some row is to miss an `update`.
        std::unique_ptr<Pacing> pacing;
        // These three are a GraftLookupTile.
        void* values;
        mutable WriteStamp written{};
        RowMask present{};
        /// The rows that have started and are switched on. Those of them that are live run.
        RowMask ready{};
    };
    /// The offset of `Page::values`.
    static constexpr std::size_t valuesInPage = 2 * sizeof(void*);

    Column(TypeIndex type, PrototypePtr prototype, Memory& memory);
    Column(const Column&) = delete;
    Column& operator=(const Column&) = delete;
    ~Column();

    TypeIndex type() const { return type_; }
    const Prototype& prototype() const { return *prototype_; }
    const PrototypePtr& sharedPrototype() const { return prototype_; }
    const Page& page(std::size_t tile) const { return pages_[tile]; }
    std::size_t size() const { return size_; }
    /// For the lookups that plugins make by themselves. It lasts as long as the column.
    const GraftLookupColumn& lookup() const { return *this; }
    static Column& of(const GraftLookupColumn& lookup) {
        return const_cast<Column&>(static_cast<const Column&>(lookup));
    }
    /// Those of its table.
    Tiles& tiles() const { return *tiles_; }

    /// The hooks of its values. The table keeps them in step with the catalog, so that calling a
    /// hook takes no lookup. It is empty while the column is parked.
    struct Code {
        const Behaviour* behaviour = nullptr;
        PluginRank owner = noPlugin;
        Hooks hooks{};
        /// The type's.
        std::string_view name{};
    };
    const Code& code() const { return code_; }
    /// For the table that it is in. A column that is parked has no behaviour.
    void join(Tiles& tiles, Code code, Hooks hooksOfTable) noexcept;
    bool hasHook(Hook hook) const { return code_.hooks[indexOf(hook)]; }

    static constexpr std::size_t mostInPlainWrite = 128;
    static constexpr std::size_t alignmentInPlainWrite = 16;
    /// The size of a value, if a notified write has only to copy a few bytes and tell the
    /// observers: no hook of the table checks it or hears of it. Otherwise zero.
    std::size_t sizeIfPlainWrite() const { return plainWrite_; }

    /// It also takes the lookup of no column, which has no values.
    [[gnu::always_inline]] static bool has(const GraftLookupColumn& lookup, Row row) {
        const RowMask& present = pageOf(lookup, tileOf(row)).present;
        return GRAFT_USUALLY(present.count() == tileRows) || present.test(placeOf(row));
    }
    [[gnu::always_inline]] bool has(Row row) const { return has(*this, row); }
    [[gnu::always_inline]] void* value(Row row) const {
        return offsetBy(pageOf(*this, tileOf(row)).values, placeOf(row) * valueSize);
    }
    /// Call it for each address that is handed out for writing. Any thread.
    [[gnu::always_inline]] void noteWritten(std::size_t tile) const {
        pageOf(*this, tile).written.set(*version_);
    }

    /// Which bits of its states follow the actor's switch. A bit that nothing could tell from does
    /// not, so that a switch passes the column over. It is then always as if the actor were live.
    struct Tracked {
        /// For `onActivate` and `onDeactivate`, and whenever `enabled` is tracked.
        bool active = true;
        /// For `onEnable`, `onDisable` and the hooks of events. A parked type may have those.
        bool enabled = true;

        static Tracked by(const Behaviour& behaviour);
        bool operator==(const Tracked&) const = default;
    };
    const Tracked& tracked() const { return tracked_; }
    /// For a column that takes the place of `other`, with a copy of its states.
    void trackLike(const Column& other) noexcept { tracked_ = other.tracked_; }

    [[gnu::always_inline]] ComponentState& state(Row row) {
        return pageOf(*this, tileOf(row)).states[placeOf(row)];
    }
    /// The state as it would be if both bits were tracked, which is how it is saved.
    ComponentState fullState(Row row) const;
    /// The same for each place of a tile.
    void copyFullStates(std::size_t tile, ComponentState* states) const;
    /// Sets a full state. An absent value keeps only `removed`, whatever a file says.
    void restoreState(Row row, ComponentState saved) {
        state(row) = has(row) ? saved : ComponentState{.removed = saved.removed};
        followState(row);
    }

    /// Call it when `started` or `switchedOff` has changed.
    [[gnu::always_inline]] void followState(Row row) {
        Page& page = pages_[tileOf(row)];
        ComponentState& state = page.states[placeOf(row)];
        const bool ready = state.started && !state.switchedOff;
        if (!tracked_.enabled) {
            state.enabled = ready;
            state.active = tracked_.active ? state.active : state.started;
        }
        ready ? page.ready.set(placeOf(row)) : page.ready.reset(placeOf(row));
    }

    /// Marks a value that is awake as started, unless it is so already.
    [[gnu::always_inline]] void start(Row row) {
        Page& page = pages_[tileOf(row)];
        ComponentState& state = page.states[placeOf(row)];
        if (isSame(state, createdState)) [[likely]] {
            page.ready.add(placeOf(row));
            state = startedState(false);
        } else if (state.awake && !state.started) {
            state.started = true;
            followState(row);
        }
    }

    /// The same for adjacent rows of one tile.
    void start(Row first, std::uint32_t count);

    /// The state of a component that has started, is switched on, and has been told all there is.
    [[gnu::always_inline]] const ComponentState& startedState(bool live) const {
        return live ? runningState : restingState_;
    }

    /// Whether events reach the row if its actor is live. The column must track `enabled`.
    [[gnu::always_inline]] bool listens(Row row) const {
        const auto bitsOf = [](ComponentState state) { return std::bit_cast<std::uint8_t>(state); };
        return (bitsOf(pageOf(*this, tileOf(row)).states[placeOf(row)]) &
                bitsOf({.switchedOff = true, .enabled = true})) == bitsOf({.enabled = true});
    }
    bool receives(Row row) const { return listens(row) && tiles_->isLive(row); }

    /// Whether a tick reaches the row, and the rows of a tile that it reaches.
    bool runs(Row row) const {
        return pages_[tileOf(row)].ready.test(placeOf(row)) && tiles_->isLive(row);
    }
    RowMask running(std::size_t tile) const {
        RowMask rows = (*tiles_)[tile].live;
        if (!rows.isWithin(pages_[tile].ready)) {
            rows.keep(pages_[tile].ready);
        }
        return rows;
    }

    /// Call it when the row begins or ceases to run, or its actor's level of detail has changed.
    void followPace(Row row, std::uint8_t level);

    /// Makes the tile's Pacing if it has none. Workers may ask, each for its own tiles.
    Pacing& pacing(std::size_t tile);

    const ParkedFields& parkedFields() const { return parkedFields_; }
    ParkedFields& parkedFields() { return parkedFields_; }

    /// Gives it pages for at least that many tiles.
    void growTo(std::size_t tiles);

    /// Fills an empty row with a copy of `source`, or the default if that is null.
    [[nodiscard]] bool fill(Row row, const void* source = nullptr) {
        if (defaultBytes_ != nullptr) {
            copyBytes(value(row), source != nullptr ? source : defaultBytes_, stride_);
        } else if (!construct(row, source)) {
            return false;
        }
        Page& page = pages_[tileOf(row)];
        page.present.set(placeOf(row));
        page.states[placeOf(row)] = {};
        ++size_;
        return true;
    }

    /// `fill` that may gut `source`.
    [[nodiscard]] bool fillByMove(Row row, void* source);
    /// For a plain column: says which rows of a tile have a value. The caller writes the values,
    /// and then restores all states.
    void setPresent(std::size_t tile, const RowMask& rows) {
        size_ = size_ - pages_[tile].present.count() + rows.count();
        pages_[tile].present = rows;
    }

    /// `fill` for a column of bytes, where it cannot fail.
    [[gnu::always_inline]] void fillBytes(Row row, const ComponentState& state,
                                          const void* source = nullptr) {
        Page& page = pages_[tileOf(row)];
        page.present.add(placeOf(row));
        if (state.started) {
            page.ready.add(placeOf(row));
        }
        ++size_;
        const std::size_t size = stride_;
        void* const target = offsetBy(page.values, placeOf(row) * size);
        source = source != nullptr ? source : defaultBytes_;
        std::memcpy(&page.states[placeOf(row)], &state, sizeof(state));  // Not bit by bit.
        copyBytes(target, source, size);
    }

    /// Destroys the row's value, if it has one, and resets its state.
    [[gnu::always_inline]] void erase(Row row) {
        Page& page = pages_[tileOf(row)];
        page.states[placeOf(row)] = {};
        if (page.present.test(placeOf(row))) {
            page.present.reset(placeOf(row));
            page.ready.reset(placeOf(row));
            --size_;
            if (GRAFT_RARELY(page.pacing || defaultBytes_ == nullptr || !parkedFields_.empty())) {
                release(row);
            }
        }
    }

    /// Whether its values are mere bytes, which can be moved without their plugin's knowing.
    bool isPlain() const { return prototype_->type().plain; }
    /// Zero unless its values are made, copied and ended without their plugin.
    std::size_t sizeIfBytes() const { return defaultBytes_ != nullptr ? stride_ : 0; }
    /// For a plain column: exchanges all that two rows have, which may be nothing.
    void swapRows(Row first, Row second);

    /// For a row that joins a pool: keeps its value, and forgets all else.
    void retire(Row row);
    /// For a row that leaves a pool: gives its listed fields their defaults, and keeps the rest.
    [[nodiscard]] bool recycle(Row row);

    /// Calls `visit(row)` for each row that has a value.
    template <class Visitor>
    void forEachRow(Visitor visit) const {
        for (std::size_t tile = 0; tile < pages_.size(); ++tile) {
            pages_[tile].present.forEach([&](std::uint32_t place) { visit(rowAt(tile, place)); });
        }
    }

    /// Fills this new column from `source`, which is not changed. On failure `failed` is the row.
    Status migrateFrom(const Column& source, Migration& migration, Row& failed);

    /// Swaps in a prototype of the same layout. The values stay, and use its code from now on.
    void rebind(PrototypePtr& prototype) noexcept {
        prototype_.swap(prototype);
        defaultBytes_ = bytesOf(*prototype_);
        plainWrite_ = defaultBytes_ != nullptr ? plainWrite_ : 0;
    }

private:
    [[gnu::always_inline]] static const Page& pageOf(const GraftLookupColumn& lookup,
                                                     std::size_t tile) {
        return *reinterpret_cast<const Page*>(lookup.firstTile + tile * lookup.tileStride -
                                              valuesInPage);
    }
    static const void* bytesOf(const Prototype& prototype) {
        return prototype.type().plain ? prototype.bytes() : nullptr;
    }

    void addSlab();
    bool construct(Row row, const void* source);
    void release(Row row);
    void forgetPace(Row row);
    void migrateBytes(const Column& source, RowsMigration& rows);
    Status migrateRow(const Column& source, RowsMigration& rows, Row row);

    TypeIndex type_;
    std::uint32_t stride_;
    PrototypePtr prototype_;
    /// Null unless values are made by copying bytes, and need no destructor.
    const void* defaultBytes_;
    Tiles* tiles_ = nullptr;
    const std::uint64_t* version_ = nullptr;
    Tracked tracked_;
    ComponentState restingState_ = inactiveState;
    std::uint8_t plainWrite_ = 0;
    Memory* memory_;
    std::vector<ValueMemory> slabs_;
    std::vector<std::pmr::vector<ComponentState>> stateSlabs_;
    std::vector<Page> pages_;
    std::size_t size_ = 0;
    Code code_;
    ParkedFields parkedFields_;
};

/// Where one component of one actor is stored. It tests false if there is none.
class Cell {
public:
    Cell() = default;
    Cell(Column* column, Row row) : column_(column), row_(row) {}

    explicit operator bool() const { return column_ != nullptr; }

    Column& column() const { return *column_; }
    Row row() const { return row_; }
    TypeIndex type() const { return column_->type(); }
    const Type& schema() const { return column_->prototype().type(); }
    const void* value() const { return column_->value(row_); }
    /// The value's address for writing, which counts as a change.
    [[gnu::always_inline]] void* write() const {
        void* const address = column_->value(row_);
        column_->noteWritten(tileOf(row_));
        return address;
    }
    [[gnu::always_inline]] ComponentState& state() const { return column_->state(row_); }

    /// Call it after copying the value of `source`.
    void copyParkedFields(Cell source) const {
        column_->parkedFields().copy(row_, source.column_->parkedFields(), source.row_);
    }

private:
    Column* column_ = nullptr;
    Row row_ = noRow;
};

}  // namespace graft::host
