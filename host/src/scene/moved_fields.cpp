#include "scene/moved_fields.hpp"

#include "types/field_mapping.hpp"
#include "types/former_places.hpp"

namespace graft::host {

MovedFields::MovedFields(const Catalog& catalog) : catalog_(&catalog) {
    for (std::size_t index = 0; index < catalog.types().size(); ++index) {
        const TypeEntry& entry = catalog.types()[index];
        if (!entry.is(Role::component)) {
            continue;
        }
        for (const FieldMove& move : entry.prototype->type().moves) {
            const std::optional<TypeIndex> source = catalog.findRenamedType(move.component);
            if (!move.component.empty() &&
                (!source ||
                 chainOf(catalog.type(*source).prototype->type(), move.former).empty())) {
                moves_.push_back({static_cast<TypeIndex>(index), &move, nullptr});
            }
        }
    }
}

std::vector<MovedFields::Found> MovedFields::in(Node components) const {
    std::vector<Found> found;
    for (const auto& [type, move, unused] : moves_) {
        const std::optional<TypeIndex> source = catalog_->findRenamedType(move->component);
        const Value* own = components[catalog_->type(type).name].value();
        for (const auto& [name, content] : components.members()) {
            const bool isSource =
                name == move->component || (source && catalog_->findRenamedType(name) == source);
            const Value* value = isSource ? givenAt(content, move->former) : nullptr;
            if (value != nullptr && (own == nullptr || givenAt(*own, move->field) == nullptr)) {
                found.push_back({type, move, value});
            }
        }
    }
    return found;
}

}  // namespace graft::host
