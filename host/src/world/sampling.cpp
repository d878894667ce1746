#include "world/sampling.hpp"

#include "storage/changed_rows.hpp"
#include "types/number_reader.hpp"

namespace graft::host {
namespace {

struct QuantityReader {
    TypeIndex type = noType;
    NumberReader number;
};

/// `noType` unless a loaded plugin declares the name as a component or a swarm.
TypeIndex sampledType(const Catalog& catalog, std::string_view name) {
    const std::optional<TypeIndex> type = catalog.findType(name);
    return type && (catalog.type(*type).is(Role::component) || catalog.type(*type).is(Role::swarm))
               ? *type
               : noType;
}

QuantityReader readerFor(const Catalog& catalog, const Survey::Quantity& quantity) {
    const TypeIndex type = sampledType(catalog, quantity.type);
    return {type, type != noType ? NumberReader(catalog.type(type).prototype->type(), quantity.path)
                                 : NumberReader()};
}

/// `own` is the row's own type and value. The other types are looked up on the actor, if any.
void readRow(const Storage& storage, const std::vector<QuantityReader>& readers,
             std::pair<TypeIndex, const void*> own, GraftActor actor, std::vector<float>& into) {
    auto [current, whole] = own;
    for (const QuantityReader& reader : readers) {
        if (std::exchange(current, reader.type) != reader.type) {
            const Cell cell =
                actor != 0 && current != noType ? storage.find(actor, current) : Cell();
            const void* const other = cell ? cell.value() : nullptr;
            whole = current == own.first ? own.second : other;
        }
        into.push_back(reader.number.read<float>(whole));
    }
}

}  // namespace

void sampleNumbers(const Storage& storage, std::string_view type,
                   std::span<const Survey::Quantity> quantities, GraftMoment changedSince,
                   Survey::Samples& into) {
    into.actors.clear();
    into.numbers.clear();
    const TypeIndex rowType = sampledType(storage.catalog(), type);
    if (rowType == noType) {
        return;
    }
    std::vector<QuantityReader> readers;
    for (const Survey::Quantity& quantity : quantities) {
        readers.push_back(readerFor(storage.catalog(), quantity));
    }
    const auto addRow = [&](const void* own, GraftActor actor) {
        readRow(storage, readers, {rowType, own}, actor, into.numbers);
    };
    if (storage.catalog().type(rowType).is(Role::swarm)) {
        const Swarm* swarm = storage.findSwarm(rowType);
        for (Row row = 0; swarm != nullptr && row < swarm->rows().size(); ++row) {
            addRow(swarm->rows().value(row), 0);
        }
        return;
    }
    std::vector<TypeIndex> types{rowType};
    for (const QuantityReader& reader : readers) {
        if (std::ranges::count(types, reader.type) == 0) {
            types.push_back(reader.type);
        }
    }
    forEachChanged(storage, rowType, types, changedSince, [&](GraftActor actor, Cell cell) {
        if (storage.isLive(actor) && !cell.state().switchedOff) {
            into.actors.push_back(actor);
            addRow(cell.value(), actor);
        }
    });
}

}  // namespace graft::host
