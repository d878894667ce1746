#include "render/list_follower.hpp"

#include "render/row_reader.hpp"
#include "storage/changed_rows.hpp"
#include "value/handle.hpp"

#include <utility>

namespace graft::host {
namespace {

/// Swarms and resources have no write versions, so all of their rows are read each time.
void followValues(const Storage& storage, RowReader& reader, RenderRowsEditor& editor) {
    Row count = 0;
    if (reader.role() == Role::swarm) {
        const Swarm* const swarm = storage.findSwarm(reader.rowType());
        for (; swarm != nullptr && count < swarm->rows().size(); ++count) {
            reader.copyValue(count, swarm->rows().value(count), editor);
        }
    } else if (const Cell resource = storage.resource(reader.rowType())) {
        reader.copyValue(count++, resource.value(), editor);
    }
    editor.keepOnly(std::vector<bool>(count, true));
}

}  // namespace

ListFollower::ListFollower(RenderSelection selection)
    : selection_(std::move(selection)),
      rows_(std::make_shared<const RenderRows>(RenderRows{layoutFor(selection_)})) {}

Status ListFollower::follow(const Storage& storage) {
    const GraftMoment moment = std::exchange(moment_, 0);
    RowReader reader(storage, selection_, *rows_->layout);
    RenderRowsEditor editor(*rows_, ++edition_);
    if (reader.rowType() == noType) {
        editor.keepOnly({});
    } else if (reader.role() == Role::component) {
        followActors(storage, moment, reader, editor);
    } else {
        followValues(storage, reader, editor);
    }
    rows_ = std::move(editor).finish();
    moment_ = storage.versions().now();
    return reader.problem();
}

void ListFollower::followActors(const Storage& storage, GraftMoment moment, RowReader& reader,
                                RenderRowsEditor& editor) {
    const std::uint64_t since = storage.versions().since(moment);
    const bool readsAll = since == 0;
    if (readsAll) {
        roster_ = {};
    }
    roster_.update(storage, reader.rowType());
    for (const GraftActor gone : roster_.removed()) {
        editor.erase(indexOf(gone), gone);
    }
    std::vector<bool> found(readsAll ? storage.actors().indexLimit() : 0);
    forEachChanged(storage, reader.rowType(), reader.types(), moment,
                   [&](GraftActor actor, Cell cell) {
                       if (!storage.isLive(actor) || cell.state().switchedOff) {
                           editor.erase(indexOf(actor), actor);
                           return;
                       }
                       reader.copyActor(actor, cell, since, editor);
                       if (readsAll) {
                           found[indexOf(actor)] = true;
                       }
                   });
    if (readsAll) {
        editor.keepOnly(found);
    }
}

}  // namespace graft::host
