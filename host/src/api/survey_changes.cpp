// What a Survey says of changes.
#include "api/world_impl.hpp"
#include "storage/changed_rows.hpp"
#include "storage/roster.hpp"

#include <graft/host/survey.hpp>

namespace graft::host {
namespace {

TypeIndex componentNamed(const Storage& storage, std::string_view name) {
    const Result<TypeIndex> type = storage.catalog().usable(Role::component, name);
    return type ? *type : noType;
}

}  // namespace

Survey::Roster::Roster() = default;
Survey::Roster::Roster(Roster&& other) noexcept = default;
Survey::Roster& Survey::Roster::operator=(Roster&& other) noexcept = default;
Survey::Roster::~Roster() = default;

std::span<const GraftActor> Survey::Roster::added() const {
    return kept_ ? kept_->added() : std::span<const GraftActor>();
}

std::span<const GraftActor> Survey::Roster::removed() const {
    return kept_ ? kept_->removed() : std::span<const GraftActor>();
}

Moment Survey::now() const {
    return {WorldImpl::of(*world_).contents().storage.versions().now()};
}

std::vector<GraftActor> Survey::changedSince(std::string_view type, Moment moment) const {
    const Storage& storage = WorldImpl::of(*world_).contents().storage;
    const TypeIndex component = componentNamed(storage, type);
    std::vector<GraftActor> changed;
    forEachChanged(storage, component, {&component, 1}, moment.value,
                   [&](GraftActor actor, Cell /*cell*/) {
                       if (storage.actors().isAlive(actor)) {
                           changed.push_back(actor);
                       }
                   });
    return changed;
}

void Survey::update(Roster& roster, std::string_view type) const {
    const Storage& storage = WorldImpl::of(*world_).contents().storage;
    if (!roster.kept_) {
        roster.kept_ = std::make_unique<ActorRoster>();
    }
    roster.kept_->update(storage, componentNamed(storage, type));
}

}  // namespace graft::host
