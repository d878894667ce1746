#include "registry/rebuilding.hpp"

#include "schema/instance.hpp"

#include <algorithm>

namespace graft::host {
namespace {

/// Whether the build that described the type may have put its own code into a value that another
/// build has made. In a container it can construct a Transient without ever reaching into one.
bool mayHaveWritten(const Type& type, bool inContainer) {
    if (!type.boundToBuild) {
        return false;
    }
    if (type.kind == Kind::transient) {
        std::uint32_t reached = 1;
        if (type.wasReached != nullptr && !inContainer) {
            callOwner(type, "wasReached", [&] { reached = type.wasReached(); });
        }
        return !type.onlyData && reached != 0;
    }
    const bool isContainer = type.kind != Kind::structure && type.kind != Kind::array;
    const auto isInPart = [&](const TypePtr& part) {
        return part && mayHaveWritten(*part, inContainer || isContainer);
    };
    return (type.kind == Kind::codec && type.toolchain == 0) || isInPart(type.key) ||
           isInPart(type.element) || std::ranges::any_of(type.fields, isInPart, &Field::type);
}

}  // namespace

bool mayPointIntoLeavingBuild(const Catalog& before, const Catalog& after, TypeIndex type) {
    const TypeEntry& old = before.type(type);
    const TypeEntry& next = after.type(type);
    if (old.owner == noPlugin || !old.prototype->type().boundToBuild || old.users == next.users) {
        return false;
    }
    if (next.owner == noPlugin ||
        before.plugins()[old.owner].description != after.plugins()[next.owner].description) {
        return true;
    }
    return std::ranges::any_of(before.plugins(), [&](const PluginEntry& plugin) {
        const auto used = plugin.declared.find(old.id);
        return used != plugin.declared.end() &&
               std::ranges::count(next.users, plugin.description) == 0 &&
               mayHaveWritten(*used->second.layout, false);
    });
}

}  // namespace graft::host
