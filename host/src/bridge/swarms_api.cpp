// The swarms extension.
#include "bridge/entry.hpp"
#include "bridge/world_api.hpp"

namespace graft::host {
namespace {

GraftStatus addRow(Call call, GraftId id, const void* value) {
    TypeIndex type = noType;
    const GraftStatus status =
        value != nullptr ? call.usableType(id, Role::swarm, type) : call.isNull("value");
    return status == GRAFT_OK ? call.world().swarms().add(type, value) : status;
}

GraftStatus removeRow(Call call, GraftId id, std::size_t row) {
    TypeIndex type = noType;
    const GraftStatus status = call.anyType(id, Role::swarm, type);
    return status == GRAFT_OK ? call.world().swarms().remove(type, row) : status;
}

GraftStatus clearRows(Call call, GraftId id) {
    TypeIndex type = noType;
    const GraftStatus status = call.anyType(id, Role::swarm, type);
    return status == GRAFT_OK ? call.world().swarms().clear(type) : status;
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

const GraftSwarmsApi& swarmsApi() {
    static constexpr GraftSwarmsApi api{.structSize = sizeof(GraftSwarmsApi),
                                        .add = entry<addRow, Access::command>,
                                        .remove = entry<removeRow>,
                                        .clear = entry<clearRows>,
                                        .rows = entry<rowsOf, Access::read>};
    return api;
}

}  // namespace graft::host
