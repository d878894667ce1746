// Each World call is one row of a table. The row makes its C entry, its recording and its replay.
#pragma once

#include "abi/call.hpp"

#include <graft/abi/plugin.h>

#include <array>
#include <span>
#include <string_view>

namespace graft::host {

class ArgumentReader;

/// Which threads may make a call.
enum class Access {
    gameThread,
    read,     ///< Also any thread between frames.
    shared,   ///< Also any thread between frames, and parallel hooks.
    command,  ///< Also parallel hooks, whose calls are queued.
    anywhere  ///< The function or its caller checks the thread.
};

/// Whether the history records a call that is made outside callbacks. Say yes if the call can
/// change anything that a save holds.
enum class Recorded { no, yes };

/// Its address identifies a row, by a table's member or by a function.
template <auto what>
inline constexpr char rowKey = 0;

/// What the first arguments of a call of `host::World` are. Its errors name them.
enum class ErrorSubject { none, actor, actorAndComponent };

/// A second recorded name, which `host::World` uses for the call. No plugin's name follows it.
struct HostAlias {
    std::string_view name{};
    ErrorSubject subject = ErrorSubject::none;
};

/// A row's function with its subsystems supplied, but without the checks of its C entry.
template <class... Args>
using RunCall = std::type_identity_t<GraftStatus (*)(Call, Args...)>;

/// What the journal and `host::World` need of a call. It is empty unless the call is recorded.
struct RowCode {
    const char* key = nullptr;
    /// Points to a RunCall, whose type only `runAs` knows.
    const void* run = nullptr;
    GraftStatus (*repeat)(Context& caller, ArgumentReader& reader) = nullptr;
};

struct CallRow {
    /// Recordings have these names, so they stay.
    std::string_view name{};
    RowCode code{};
    HostAlias alias{};

    /// `member` has to be this row's.
    template <class Api, class... Args>
    RunCall<Args...> runAs(GraftStatus (*Api::* /*member*/)(GraftWorld*, Args...)) const {
        return *static_cast<const RunCall<Args...>*>(code.run);
    }
};

/// What `entry` makes. `install` sets the member of the C table.
template <class Api>
struct TableEntry {
    void (*install)(Api& api);
    RowCode code;
};

/// A row as it is written in a table's source.
template <class Api>
struct TableRow {
    std::string_view name;
    TableEntry<Api> entry;
    HostAlias alias{};
};

/// A CallTable without its type.
struct AnyTable {
    const void* api = nullptr;
    std::span<const CallRow> rows{};
};

/// A C table, and the rows that it was made from.
template <class Api>
struct CallTable {
    template <std::size_t count>
    constexpr explicit CallTable(const TableRow<Api> (&given)[count]) {
        static_assert(sizeof(Api) == (1 + count) * sizeof(void*), "each entry needs one row");
        api.structSize = sizeof(Api);
        for (std::size_t i = 0; i < count; ++i) {
            given[i].entry.install(api);
            rows[i] = {given[i].name, given[i].entry.code, given[i].alias};
        }
    }

    constexpr operator AnyTable() const { return {&api, rows}; }

    Api api{};
    std::array<CallRow, sizeof(Api) / sizeof(void*) - 1> rows{};
};

extern const CallTable<GraftAssetsApi> assetsTable;
extern const CallTable<GraftBelongingApi> belongingTable;
extern const CallTable<GraftBudgetApi> budgetTable;
extern const CallTable<GraftBuilderApi> builderTable;
extern const CallTable<GraftClockApi> clockTable;
extern const CallTable<GraftFieldsApi> fieldsTable;
extern const CallTable<GraftFlowApi> flowTable;
extern const CallTable<GraftLayersApi> layersTable;
extern const CallTable<GraftMessagesApi> messagesTable;
extern const CallTable<GraftPoolsApi> poolsTable;
extern const CallTable<GraftProducersApi> producersTable;
extern const CallTable<GraftQueriesApi> queriesTable;
extern const CallTable<GraftServicesApi> servicesTable;
extern const CallTable<GraftSlotsApi> slotsTable;
extern const CallTable<GraftSwarmsApi> swarmsTable;

/// The core table's `spawn`, which is written beside the other ways to make an actor.
TableRow<GraftWorldApi> spawnRow();
/// Its rows whose entries follow plans.
TableRow<GraftWorldApi> setActiveRow();
TableRow<GraftWorldApi> setRow();
TableRow<GraftWorldApi> addComponentRow();
TableRow<GraftWorldApi> removeComponentRow();
TableRow<GraftWorldApi> sendRow();

/// `key` is the `rowKey` of a recorded member of a C table.
const CallRow& rowWithKey(const char* key);
/// By the name or the alias of a recorded call. Null if there is none.
const CallRow* findRecordedRow(std::string_view name);

}  // namespace graft::host
