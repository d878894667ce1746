#include "modules/type_changes.hpp"

#include "schema/type_diff.hpp"

namespace graft::host {

std::vector<Report::TypeChange> typeChanges(const Catalog& before, const Catalog& after,
                                            const std::set<TypeIndex>& migrated) {
    using Fate = Report::TypeChange::Fate;
    std::vector<Report::TypeChange> changes;
    for (std::size_t index = 0; index < before.types().size(); ++index) {
        const TypeEntry& old = before.types()[index];
        const TypeEntry& next = after.types()[index];
        if (next.owner == noPlugin) {
            if (old.owner != noPlugin) {
                changes.push_back({Fate::parked, next.name, {}});
            }
        } else if (old.prototype &&
                   (old.owner == noPlugin || migrated.contains(static_cast<TypeIndex>(index)) ||
                    !sameLayout(old.prototype->type(), next.prototype->type()))) {
            changes.push_back({old.owner == noPlugin ? Fate::returned : Fate::migrated, next.name,
                               diffFields(*old.prototype, *next.prototype)});
        }
    }
    return changes;
}

}  // namespace graft::host
