#include "lifecycle/pool_requests.hpp"

namespace graft::host {

GraftStatus PoolRequests::create(std::string_view name, std::string_view archetype,
                                 std::uint32_t size, bool grows,
                                 std::span<const InitialValue> values) {
    name = name.empty() ? archetype : name;
    const Result<Prefabs::Resolved> kind = get<Prefabs>().resolve(archetype);
    if (!kind) {
        return errors_->fail(kind.error());
    }
    if (kind->archetype == emptyArchetype) {
        return errors_->fail(GRAFT_ERROR_INVALID_ARGUMENT, "a pool needs an archetype");
    }
    if (get<Pools>().find(name) != nullptr) {
        return errors_->fail(GRAFT_ERROR_DUPLICATE, "there is a pool named ", name, " already");
    }
    if (size > maxSize) {
        return errors_->fail(GRAFT_ERROR_OVER_LIMIT, "a pool has at most ", maxSize, " instances");
    }
    for (const InitialValue& initial : values) {
        const bool declared = storage_->catalog().archetype(kind->archetype).declares(initial.type);
        if (const GraftStatus status =
                declared ? GRAFT_OK : get<Requirements>().checkAttachable(initial.type);
            status != GRAFT_OK) {
            return status;
        }
    }
    const Invoker::Scope scope(*invoker_);  // Constructors and destructors are plugin code too.
    return errors_->check(get<Pools>().create(name,
                                              {.archetype = kind->archetype,
                                               .grows = grows,
                                               .size = size,
                                               .prefab = Prefabs::numberOf(kind->prefab)},
                                              values));
}

GraftStatus PoolRequests::remove(std::string_view name) {
    if (find(name) == nullptr) {
        return GRAFT_ERROR_UNKNOWN_POOL;
    }
    const Invoker::Scope scope(*invoker_);
    get<Pools>().remove(name);
    return GRAFT_OK;
}

Pools::Pool* PoolRequests::find(std::string_view name) const {
    Pools::Pool* pool = get<Pools>().find(name);
    if (pool == nullptr) {
        std::vector<std::string> names;
        for (const auto& [known, unused] : get<Pools>().all()) {
            names.push_back(known);
        }
        errors_->fail(GRAFT_ERROR_UNKNOWN_POOL, "there is no pool \"", name, "\"",
                      suggestion(name, names));
    }
    return pool;
}

}  // namespace graft::host
