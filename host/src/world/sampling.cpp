#include "world/sampling.hpp"

#include "storage/changed_rows.hpp"
#include "types/field_path.hpp"
#include "types/numbers.hpp"

#include <limits>

namespace graft::host {
namespace {

struct NumberReader {
    TypeIndex type = noType;
    FieldPlace place;

    float read(const void* whole) const {
        if (whole == nullptr || place.type == nullptr) {
            return std::numeric_limits<float>::quiet_NaN();
        }
        const void* const address = offsetBy(whole, place.offset);
        if (place.type->kind == Kind::real) {
            return place.type->size == sizeof(float) ? load<float>(address)
                                                     : static_cast<float>(load<double>(address));
        }
        const Type& integer = place.type->element ? *place.type->element : *place.type;
        const std::uint64_t bits = loadBits(integer, address);
        return integer.kind == Kind::signedInteger
                   ? static_cast<float>(static_cast<std::int64_t>(bits))
                   : static_cast<float>(bits);
    }
};

/// `noType` unless a loaded plugin declares the name as a component or a swarm.
TypeIndex sampledType(const Catalog& catalog, std::string_view name) {
    const std::optional<TypeIndex> type = catalog.findType(name);
    return type && (catalog.type(*type).is(Role::component) || catalog.type(*type).is(Role::swarm))
               ? *type
               : noType;
}

NumberReader readerFor(const Catalog& catalog, const Survey::Quantity& quantity) {
    const TypeIndex type = sampledType(catalog, quantity.type);
    const FieldPlace place = type != noType
                                 ? findPlace(catalog.type(type).prototype->type(), quantity.path)
                                 : FieldPlace();
    const Kind kind = place.type != nullptr ? place.type->kind : Kind::transient;
    return {type, kind <= Kind::real || kind == Kind::enumeration ? place : FieldPlace()};
}

/// `own` is the row's own type and value. The other types are looked up on the actor, if any.
void readRow(const Storage& storage, const std::vector<NumberReader>& readers,
             std::pair<TypeIndex, const void*> own, GraftActor actor, std::vector<float>& into) {
    auto [current, whole] = own;
    for (const NumberReader& reader : readers) {
        if (std::exchange(current, reader.type) != reader.type) {
            const Cell cell =
                actor != 0 && current != noType ? storage.find(actor, current) : Cell();
            const void* const other = cell ? cell.value() : nullptr;
            whole = current == own.first ? own.second : other;
        }
        into.push_back(reader.read(whole));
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
    std::vector<NumberReader> readers;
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
    for (const NumberReader& reader : readers) {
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
