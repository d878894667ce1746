#include "lifecycle/tree_drafts.hpp"

#include <graft/host/json.hpp>

#include <map>

namespace graft::host {

TreeDrafts::~TreeDrafts() {
    for (std::size_t i = actors_.size(); i > 0; --i) {
        if (i > parents_.size() || parents_[i - 1] != 0) {
            get<Drafts>().discard(actors_[i - 1]);
        }
    }
}

void TreeDrafts::append(GraftActor actor, GraftActor parent, GraftActor original,
                        std::string_view data) {
    actors_.push_back(actor);
    parents_.push_back(parent);
    originals_.push_back(original);
    const Result<Value> json = data.empty() ? Result<Value>(Error()) : parseJson(data);
    entries_.push_back(nullptr);
    if (json) {
        entries_.back() =
            &dataRefs_.emplace_back(data_.emplace_back(Value::Object{{"data", *json}}));
    }
}

GraftStatus TreeDrafts::add(GraftActor root, GraftActor original,
                            std::span<const GraftActor> descendants) {
    makeRoomForOne(parents_);
    append(root, 0, original, {});
    if (original != 0) {
        return addCopies(root, original, descendants);
    }
    const Prefabs::Prefab* const prefab = get<Prefabs>().of(root);
    return prefab != nullptr && prefab->isTree() ? addInstance(root, *prefab) : GRAFT_OK;
}

GraftStatus TreeDrafts::beginChild(GraftActor parent, Spawn spawn, const Source& source,
                                   GraftActor& child) {
    makeRoomForOne(actors_);
    spawn.beside = Actor(nullptr, parent);
    spawn.start = storage_->actors()[parent].startsNextFrame ? Start::nextFrame : Start::atOnce;
    return get<Drafts>().begin(spawn, source, {}, child);
}

GraftStatus TreeDrafts::addInstance(GraftActor root, const Prefabs::Prefab& prefab) {
    const std::size_t first = actors_.size() - 1;
    std::vector<GraftActor> members{root};
    members.reserve(prefab.descendants.size() + 1);
    for (const Prefabs::Number number : prefab.descendants) {
        const Prefabs::Prefab& part = *get<Prefabs>().numbered(number);
        const TreeMember& member = part.member;
        const GraftActor parent = members[member.parent];
        GraftActor& child = members.emplace_back();
        if (member.removed || parent == 0) {
            continue;
        }
        const std::string_view layer = member.layer ? *member.layer : std::string_view();
        if (const GraftStatus status =
                beginChild(parent, {part.name, member.name, layer, member.active}, {}, child);
            status != GRAFT_OK) {
            return status;
        }
        append(child, parent, 0, member.data);
        if (member.layer && layer.empty()) {
            storage_->layers().place(child, 0);
        }
        applySwitches(child, member);
    }
    return mapReferences(first, [&](GraftActor actor) {
        const std::optional<std::size_t> position = positionBehind(actor);
        return !position ? actor : *position < members.size() ? members[*position] : 0;
    });
}

void TreeDrafts::applySwitches(GraftActor child, const TreeMember& member) const {
    const Invoker::Scope scope(*invoker_);  // Destructors are plugin code too.
    const auto cellNamed = [&](const std::string& name) {
        const std::optional<TypeIndex> type = storage_->catalog().findRenamedType(name);
        return type ? storage_->find(child, *type) : Cell();
    };
    for (const std::string& name : member.without) {
        if (const Cell cell = cellNamed(name)) {
            storage_->erase(child, cell.type());
        }
    }
    for (const std::string& name : member.disabled) {
        if (const Cell cell = cellNamed(name)) {
            cell.state().switchedOff = true;
        }
    }
}

GraftStatus TreeDrafts::addCopies(GraftActor root, GraftActor original,
                                  std::span<const GraftActor> descendants) {
    const std::size_t first = actors_.size() - 1;
    std::map<GraftActor, GraftActor> copies{{original, root}};
    for (const GraftActor source : descendants) {
        const GraftActor above = parentOf(*storage_, source);
        const ActorRecord record = storage_->actors()[source];
        GraftActor child = 0;
        if (const GraftStatus status = beginChild(
                copies[above], {.name = storage_->names().of(source), .active = record.active},
                {.original = source}, child);
            status != GRAFT_OK) {
            return status;
        }
        append(child, copies[above], source, {});
        copies[source] = child;
        if (record.layer != storage_->actors()[above].layer) {
            storage_->layers().place(child, record.layer);
        }
    }
    return mapReferences(first, [&](GraftActor actor) {
        const auto found = copies.find(actor);
        return found != copies.end() ? found->second : actor;
    });
}

GraftStatus TreeDrafts::mapReferences(std::size_t first, const ActorMapping& mapping) const {
    const Invoker::Scope scope(*invoker_);  // Containers are plugin code too.
    ParkedEntries& parked = get<Prefabs>().parkedEntries();
    Status status;
    for (const GraftActor actor : std::span(actors_).subspan(first)) {
        storage_->forEachStored(actor, [&](Cell cell) {
            status = status ? mapActors(cell.schema(), cell.write(), mapping) : status;
        });
        if (parked.of(actor) != nullptr) {
            mapActors(parked.ensure(actor).parts, mapping);
        }
    }
    return errors_->check(status);
}

}  // namespace graft::host
