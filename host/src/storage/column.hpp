#pragma once

#include "catalog/catalog.hpp"
#include "catalog/hook.hpp"
#include "migration/migration.hpp"
#include "storage/pacing.hpp"
#include "storage/parked_fields.hpp"
#include "storage/row.hpp"
#include "types/instance.hpp"
#include "types/prototype.hpp"

#include <memory>
#include <vector>

namespace graft::host {

/// A component's own switch, and which hooks it has had so far. The state is kept whether or not
/// the hooks exist, so a hook that appears in a reload is not called for the past.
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

/// The values of one type in a table, a page for each tile. Adding a page moves no value.
class Column {
public:
    struct Page {
        // What every tick reads comes first, and so lies in one cache line.
        void* values;
        ComponentState* states;
        /// Null until some row is to miss an `update`.
        std::unique_ptr<Pacing> pacing{};
        /// The rows that a tick reaches. Their actors are all live.
        RowMask running{};
        RowMask present{};
    };

    Column(TypeIndex type, PrototypePtr prototype, Memory& memory);
    Column(const Column&) = delete;
    Column& operator=(const Column&) = delete;
    ~Column();

    TypeIndex type() const { return type_; }
    const Prototype& prototype() const { return *prototype_; }
    const PrototypePtr& sharedPrototype() const { return prototype_; }
    const Page& page(std::size_t tile) const { return pages_[tile]; }
    std::size_t size() const { return size_; }

    /// The hooks of its values. The table keeps them in step with the catalog, so that calling a
    /// hook takes no lookup. It means nothing while the column is parked.
    struct Code {
        const Behaviour* behaviour = nullptr;
        PluginRank owner = noPlugin;
    };
    const Code& code() const { return code_; }
    void setCode(Code code) noexcept { code_ = code; }
    bool hasHook(Hook hook) const { return code_.behaviour->hooks[indexOf(hook)]; }

    bool has(Row row) const { return pages_[tileOf(row)].present.test(placeOf(row)); }
    void* value(Row row) const {
        return offsetBy(pages_[tileOf(row)].values, std::size_t{placeOf(row)} * stride_);
    }
    ComponentState& state(Row row) { return pages_[tileOf(row)].states[placeOf(row)]; }
    /// Sets a state from a file. An absent value keeps only `removed`, whatever the file says.
    void restoreState(Row row, ComponentState saved) {
        state(row) = has(row) ? saved : ComponentState{.removed = saved.removed};
    }

    /// `level` is the actor's level of detail.
    void run(Row row, std::uint8_t level) {
        Page& page = pages_[tileOf(row)];
        page.running.set(placeOf(row));
        if (level != 0 || page.pacing) [[unlikely]] {
            setLevel(row, level);
        }
    }

    void stop(Row row) {
        Page& page = pages_[tileOf(row)];
        page.running.reset(placeOf(row));
        if (page.pacing) [[unlikely]] {
            forgetPace(row);
        }
    }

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

    /// `fill` for a column of bytes, where it cannot fail. If `state` is enabled the row runs, at
    /// the full level of detail.
    void fillBytes(Row row, const ComponentState& state, const void* source = nullptr) {
        Page& page = pages_[tileOf(row)];
        page.present.add(placeOf(row));
        if (state.enabled) {
            page.running.add(placeOf(row));
        }
        page.states[placeOf(row)] = state;
        ++size_;
        copyBytes(offsetBy(page.values, std::size_t{placeOf(row)} * stride_),
                  source != nullptr ? source : defaultBytes_, stride_);
    }

    /// Destroys the row's value, if it has one, and resets its state.
    void erase(Row row) {
        Page& page = pages_[tileOf(row)];
        page.states[placeOf(row)] = {};
        if (page.present.test(placeOf(row))) {
            page.present.reset(placeOf(row));
            page.running.reset(placeOf(row));
            --size_;
            if (page.pacing || defaultBytes_ == nullptr || !parkedFields_.byRow().empty())
                [[unlikely]] {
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

    /// Gives the addresses of many values. It is good until the column changes.
    class Reader {
    public:
        explicit Reader(const Column& column)
            : pages_(column.pages_.data()), stride_(column.stride_) {}

        /// Null if the row has none.
        void* operator[](Row row) const {
            const Page& page = pages_[tileOf(row)];
            const bool present =
                page.present.count() == tileRows || page.present.test(placeOf(row));
            return present ? offsetBy(page.values, placeOf(row) * stride_) : nullptr;
        }

    private:
        const Page* pages_;
        std::size_t stride_;
    };

    /// Fills this new column from `source`, which is not changed. On failure `failed` is the row.
    Status migrateFrom(const Column& source, Migration& migration, Row& failed);

    /// Swaps in a prototype of the same layout. The values stay, and use its code from now on.
    void rebind(PrototypePtr& prototype) noexcept {
        prototype_.swap(prototype);
        defaultBytes_ = bytesOf(*prototype_);
    }

private:
    static const void* bytesOf(const Prototype& prototype) {
        return prototype.type().plain ? prototype.bytes() : nullptr;
    }

    void addSlab();
    bool construct(Row row, const void* source);
    void release(Row row);
    void setLevel(Row row, std::uint8_t level);
    void forgetPace(Row row);
    void migrateBytes(const Column& source, const Migration& migration);
    Status migrateRow(const Column& source, Migration& migration, Row row);

    TypeIndex type_;
    std::uint32_t stride_;
    PrototypePtr prototype_;
    /// Null unless values are made by copying bytes, and need no destructor.
    const void* defaultBytes_;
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
    void* value() const { return column_->value(row_); }
    ComponentState& state() const { return column_->state(row_); }

    /// Call it after copying the value of `source`.
    void copyParkedFields(Cell source) const {
        column_->parkedFields().copy(row_, source.column_->parkedFields(), source.row_);
    }

private:
    Column* column_ = nullptr;
    Row row_ = noRow;
};

}  // namespace graft::host
