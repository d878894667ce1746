#include "abi/lookups.hpp"

#include <algorithm>
#include <type_traits>

namespace graft::host {
namespace {

template <class Value>
constexpr int writesTo = std::is_const_v<Value> ? 0 : 1;

/// For what the plugin's own lookup has missed. That then learns of the column.
[[gnu::noinline]] void* findInStorage(Call call, GraftActor actor, GraftId id, TypeIndex type,
                                      bool writes) {
    const Storage& storage = call.storage();
    const ActorRecord* const record = storage.actors().find(actor);
    if (record == nullptr) {
        return nullptr;
    }
    const Cell declared = findAndRemember(call, actor, id, type);
    const Cell cell =
        declared || record->firstAttached == noType ? declared : storage.findAttached(actor, type);
    if (!cell) {
        return nullptr;
    }
    return writes ? cell.write() : cell.column().value(cell.row());
}

/// Fills `values` for as long as the actors have a value in `column` of that archetype, and gives
/// for how many. The loop is short, so the processor fetches for many actors at once.
template <class Value>
std::size_t findAlike(const Storage& storage, std::span<const GraftActor> actors,
                      ArchetypeIndex archetype, const Column& column, Value** values) {
    const std::span<const ActorRecord> records = storage.actors().all();
    const Column::Page* const pages = &column.page(0);
    const std::size_t stride = column.prototype().type().size;
    const std::uint64_t version = storage.versions().now();
    std::size_t done = 0;
    for (; done < actors.size() && indexOf(actors[done]) < records.size(); ++done) {
        // A free record has no archetype.
        const ActorRecord& record = records[indexOf(actors[done])];
        if (record.generation != generationOf(actors[done]) || record.archetype != archetype) {
            break;
        }
        const Column::Page& page = pages[tileOf(record.row)];
        const std::uint32_t place = placeOf(record.row);
        if (page.present.count() != tileRows && !page.present.test(place)) {
            break;
        }
        values[done] = offsetBy(page.values, place * stride);
        prefetchLine(values[done]);
        if constexpr (writesTo<Value> != 0) {
            page.written.set(version);
        }
    }
    return done;
}

}  // namespace

Cell findAndRemember(Call call, GraftActor actor, GraftId id, TypeIndex type) {
    const Cell declared = call.storage().findDeclared(actor, type);
    if (declared && call.gate().onGameThread()) {
        call.context().lookup.remember(id, call.storage().actors()[actor].archetype,
                                       declared.column());
    }
    return declared;
}

template <class Value>
GraftStatus getValue(Call call, GraftActor actor, GraftId id, Value** value) {
    if (value == nullptr) {
        return call.isNull("value");
    }
    *value = graftLookUp(&call.context(), actor, id, writesTo<Value>);
    if (*value != nullptr) {
        return GRAFT_OK;
    }
    TypeIndex type = noType;
    if (const GraftStatus status = call.usableType(id, Role::component, type); status != GRAFT_OK) {
        return status;
    }
    *value = findInStorage(call, actor, id, type, writesTo<Value> != 0);
    if (*value != nullptr) {
        return GRAFT_OK;
    }
    return call.errors().fail(call.storage().actors().find(actor) != nullptr
                                  ? GRAFT_ERROR_ABSENT
                                  : GRAFT_ERROR_STALE_HANDLE);
}

template <class Value>
GraftStatus getValues(Call call, const GraftActor* actors, std::size_t count, GraftId id,
                      Value** values) {
    if (count != 0 && (actors == nullptr || values == nullptr)) {
        return call.isNull(actors == nullptr ? "actors" : "values");
    }
    TypeIndex type = noType;
    if (const GraftStatus status = call.usableType(id, Role::component, type); status != GRAFT_OK) {
        std::fill_n(values, count, nullptr);
        return status;
    }
    const Storage& storage = call.storage();
    for (std::size_t done = 0; done < count;) {
        const GraftActor actor = actors[done];
        const bool exists = storage.actors().find(actor) != nullptr;
        if (const Cell declared = exists ? storage.findDeclared(actor, type) : Cell()) {
            done += findAlike(storage, {actors + done, count - done},
                              storage.actors()[actor].archetype, declared.column(), values + done);
        } else {
            values[done++] = findInStorage(call, actor, id, type, writesTo<Value> != 0);
        }
    }
    return GRAFT_OK;
}

template GraftStatus getValue(Call, GraftActor, GraftId, void**);
template GraftStatus getValue(Call, GraftActor, GraftId, const void**);
template GraftStatus getValues(Call, const GraftActor*, std::size_t, GraftId, void**);
template GraftStatus getValues(Call, const GraftActor*, std::size_t, GraftId, const void**);

}  // namespace graft::host
