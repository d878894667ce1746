#include "catalog/rebuilding.hpp"

#include "catalog/signatures.hpp"
#include "types/comparison.hpp"
#include "types/instance.hpp"

#include <algorithm>

namespace graft::host {
namespace {

/// Whether the build that described the type may have put its own code into a value that another
/// build has made. `hasOtherWay` is whether it can do so without itself reaching into a Transient,
/// as it can by constructing one in a container.
bool mayHaveWritten(const Type& type, bool hasOtherWay) {
    if (!type.boundToBuild) {
        return false;
    }
    if (type.kind == Kind::transient) {
        std::uint32_t reached = 1;
        if (type.wasReached != nullptr && !hasOtherWay) {
            callOwner(type, "wasReached", [&] { reached = type.wasReached(); });
        }
        return !type.onlyData && reached != 0;
    }
    return type.mayPointIntoBuild || type.target || anyPart(type, [&](const Type& part) {
               return mayHaveWritten(part, hasOtherWay || hasAccessors(type));
           });
}

/// If so, `user` may have given the owner a callback to keep.
bool callsServiceOf(const Description& user, const Description& owner) {
    return std::ranges::any_of(owner.services, [&](const ServiceDescription& service) {
        return findSignature(user, service.name) != nullptr;
    });
}

bool keepsFields(const Type& old, const Type& next) {
    return sameLayout(old, next) && old.moves == next.moves && old.formerNames == next.formerNames;
}

}  // namespace

bool mayPointIntoLeavingBuild(const Catalog& before, const Catalog& after, TypeIndex type) {
    const TypeEntry& old = before.type(type);
    const TypeEntry& next = after.type(type);
    if (old.owner != noPlugin && old.prototype->type().hasFamily &&
        old.prototype != next.prototype) {
        return true;
    }
    if (old.owner == noPlugin || !old.prototype->type().boundToBuild || old.users == next.users) {
        return false;
    }
    const Description& owner = *before.plugins()[old.owner].description;
    if (next.owner == noPlugin || &owner != after.plugins()[next.owner].description) {
        return true;
    }
    return std::ranges::any_of(after.changes().leaving, [&](PluginRank former) {
        const PluginEntry& plugin = before.plugins()[former];
        const auto used = plugin.declared.find(old.id);
        return used != plugin.declared.end() &&
               mayHaveWritten(*used->second.layout, callsServiceOf(*plugin.description, owner));
    });
}

bool mayMoveFields(const Catalog& before, const Catalog& after) {
    const auto keepsType = [&](TypeIndex type) {
        if (type >= before.types().size()) {
            return false;
        }
        const TypeEntry& old = before.type(type);
        const TypeEntry& next = after.type(type);
        return old.name == next.name && old.roles() == next.roles() &&
               (old.prototype == next.prototype ||
                (old.prototype && keepsFields(old.prototype->type(), next.prototype->type())));
    };
    const auto keepsArchetype = [&](ArchetypeIndex archetype) {
        return archetype >= before.archetypes().size() ||
               std::ranges::equal(
                   before.archetype(archetype).components, after.archetype(archetype).components,
                   {}, &ArchetypeEntry::Component::type, &ArchetypeEntry::Component::type);
    };
    return !std::ranges::all_of(after.changes().types, keepsType) ||
           !std::ranges::all_of(after.changes().archetypes, keepsArchetype);
}

}  // namespace graft::host
