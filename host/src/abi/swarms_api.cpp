#include "abi/call_entry.hpp"

namespace graft::host {
namespace {

GraftStatus addRow(Call call, Swarms& swarms, GraftId id, const void* value) {
    TypeIndex type = noType;
    const GraftStatus status =
        value != nullptr ? call.usableType(id, Role::swarm, type) : call.isNull("value");
    return status == GRAFT_OK ? swarms.add(type, value) : status;
}

GraftStatus removeRow(Call call, Swarms& swarms, GraftId id, std::size_t row) {
    TypeIndex type = noType;
    const GraftStatus status = call.anyType(id, Role::swarm, type);
    return status == GRAFT_OK ? swarms.remove(type, row) : status;
}

GraftStatus clearRows(Call call, Swarms& swarms, GraftId id) {
    TypeIndex type = noType;
    const GraftStatus status = call.anyType(id, Role::swarm, type);
    return status == GRAFT_OK ? swarms.clear(type) : status;
}

GraftStatus rowsOf(Call call, GraftId id, void** rows, std::size_t* count) {
    if (rows == nullptr || count == nullptr) {
        return call.isNull(rows == nullptr ? "rows" : "count");
    }
    TypeIndex type = noType;
    const GraftStatus status = call.usableType(id, Role::swarm, type);
    const Swarm* swarm = status == GRAFT_OK ? call.storage().findSwarm(type) : nullptr;
    *rows = swarm != nullptr ? swarm->rows().value(0) : nullptr;
    *count = swarm != nullptr ? swarm->rows().size() : 0;
    return status;
}

}  // namespace

constexpr CallTable<GraftSwarmsApi> swarmsTable({
    {"swarms.add", entry<&GraftSwarmsApi::add, addRow, Access::command, Recorded::yes>},
    {"swarms.remove", entry<&GraftSwarmsApi::remove, removeRow, Access::gameThread, Recorded::yes>},
    {"swarms.clear", entry<&GraftSwarmsApi::clear, clearRows, Access::gameThread, Recorded::yes>},
    {"swarms.rows", entry<&GraftSwarmsApi::rows, rowsOf, Access::read, Recorded::no>},
});

}  // namespace graft::host
