#include "lifecycle/child_index.hpp"

#include <graft/type.hpp>

#include <algorithm>

namespace graft::host {
namespace {

/// Where a child names its parent.
struct ParentPlace {
    explicit ParentPlace(const Catalog& catalog) {
        const std::optional<TypeIndex> found = catalog.findType(idOf(parentComponent));
        const Field* const field =
            found && catalog.type(*found).is(Role::component)
                ? findField(catalog.type(*found).prototype->type(), parentField)
                : nullptr;
        if (field != nullptr && field->type->kind == Kind::actor) {
            type = *found;
            offset = field->offset;
        }
    }

    GraftActor read(const void* value) const {
        return *static_cast<const GraftActor*>(offsetBy(value, offset));
    }

    TypeIndex type = noType;
    std::size_t offset = 0;
};

}  // namespace

GraftActor parentOf(const Storage& storage, GraftActor actor) {
    const ParentPlace place(storage.catalog());
    const Cell cell = place.type != noType ? storage.find(actor, place.type) : Cell();
    return cell ? place.read(cell.value()) : 0;
}

void ChildIndex::refresh() {
    const ParentPlace parents(storage_->catalog());
    if (parents.type == noType) {
        return;
    }
    const auto note = [&](Link link) {
        if (Link& known = grownTo(known_, indexOf(link.second)); known != link) {
            links_.insert(link);
            links_.erase(std::exchange(known, link));
        }
    };
    const auto scan = [&](const Table& table) {
        const Column* const column = table.columns().find(parents.type);
        if (column == nullptr) {
            return;
        }
        changed_.find(*storage_, table, *column, {&parents.type, 1},
                      storage_->versions().since(refreshed_));
        for (std::size_t tile = 0; tile < table.tileCount(); ++tile) {
            changed_.of(tile).forEach([&](std::uint32_t place) {
                if (const GraftActor child = table.actorsOf(tile)[place]; child != 0) {
                    note({parents.read(column->value(rowAt(tile, place))), child});
                }
            });
        }
    };
    for (const ArchetypeIndex archetype : storage_->archetypesInUse()) {
        scan(storage_->table(archetype));
    }
    if (SparsePool* const attached = storage_->sparsePool(parents.type)) {
        scan(attached->table());
    }
    refreshed_ = storage_->versions().now();
}

void ChildIndex::append(GraftActor parent, std::vector<GraftActor>& children) const {
    for (auto link = links_.lower_bound({parent, 0}); link != links_.end() && link->first == parent;
         ++link) {
        if (storage_->actors().isAlive(link->second) &&
            parentOf(*storage_, link->second) == parent) {
            children.push_back(link->second);
        }
    }
}

std::vector<GraftActor> ChildIndex::childrenOf(GraftActor parent) {
    refresh();
    std::vector<GraftActor> children;
    append(parent, children);
    return children;
}

std::vector<GraftActor> ChildIndex::descendantsOf(GraftActor ancestor) {
    std::vector<GraftActor> found;
    std::vector<GraftActor> due = childrenOf(ancestor);
    std::reverse(due.begin(), due.end());
    while (!due.empty()) {
        const GraftActor next = due.back();
        due.pop_back();
        if (next != ancestor) {  // A plain write may have made a cycle.
            found.push_back(next);
            const auto first = static_cast<std::ptrdiff_t>(due.size());
            append(next, due);
            std::reverse(due.begin() + first, due.end());
        }
    }
    return found;
}

}  // namespace graft::host
