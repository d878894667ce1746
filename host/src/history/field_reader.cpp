#include "history/field_reader.hpp"

#include "types/field_path.hpp"
#include "world/by_name.hpp"

namespace graft::host {

FieldReader::FieldReader(const Storage& present, const Timeline& timeline, const PastField& field)
    : actor_(field.actor),
      spellings_(spellingsOf({field.component, field.path}, present.catalog(), timeline)),
      label_(
          concat(field.actor, "'s ", field.component, field.path.empty() ? "" : ".", field.path)) {
    const Result<GraftActor> actor = findActor(present, field.actor);
    const Result<Cell> cell =
        actor ? findComponent(present, *actor, field.component) : actor.error();
    const Result<Value> value = readCell(cell, field.path);
    actor_ = actor ? formatHandle(*actor) : actor_;
    wasFound_ = static_cast<bool>(value);
    failure_ = value ? Status() : value.error();
    if (cell) {
        type_ = typeAtPath(cell->schema(), field.path);
    } else if (const Result<TypeIndex> type =
                   present.catalog().usable(Role::component, field.component)) {
        type_ = typeAtPath(present.catalog().type(*type).prototype->type(), field.path);
    }
}

FieldReader::Reading FieldReader::find(const Storage& storage) {
    const Result<GraftActor> actor = findActor(storage, actor_);
    for (auto each = spellings_.begin(); actor && each != spellings_.end(); ++each) {
        const Result<Cell> cell = findComponent(storage, *actor, each->component);
        if (Result<Value> value = readCell(cell, each->path)) {
            wasFound_ = true;
            return {std::move(*value), *actor, *cell, each->path};
        }
    }
    return {};
}

}  // namespace graft::host
