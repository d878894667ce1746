#include "scene/replayed_edits.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace graft::tools {
namespace {

class ReplayedActors {
public:
    ReplayedActors(const host::World& world, const std::vector<GraftActor>& older)
        : world_(&world), survey_(world), taken_(older.begin(), older.end()) {
        for (const host::Survey::SceneInfo& scene : survey_.scenes()) {
            taken_.insert(scene.actors.begin(), scene.actors.end());
        }
    }

    /// Call it for each edit in turn. False if the edit has had no effect.
    bool follow(Edit& edit) {
        const GraftActor was = edit.actor;
        if (edit.kind == Edit::Kind::acquire) {
            return true;  // It is only ever run again, whichever actor it gave.
        }
        if (edit.kind == Edit::Kind::make) {
            edit.actor = made_[was] = findMade(edit);
            edit.parent = made_.contains(edit.parent) ? made_[edit.parent] : edit.parent;
            taken_.insert(edit.actor);
            return edit.actor != 0;
        }
        const GraftActor meant = made_.contains(was) ? made_[was] : was;
        if (edit.inherited) {
            edit.actor = meant;
            return meant != 0;
        }
        const host::Result<host::Survey::ActorInfo> info = survey_.describe(was);
        if (meant == was && (!info || info->name == edit.name)) {
            return true;
        }
        world_->view().log("`" + edit.label +
                               "` has missed its actor in the replay, which gave the handle " +
                               host::formatHandle(was) + " to another or to none",
                           LogLevel::warning);
        edit.name = info ? info->name : "";
        const bool needsComponent =
            edit.kind == Edit::Kind::field || edit.kind == Edit::Kind::enable;
        return info ? !needsComponent || world_->get(was, survey_.presentName(edit.type), {})
                    : edit.kind == Edit::Kind::destroy;
    }

private:
    /// Zero if there is none.
    GraftActor findMade(const Edit& edit) const {
        const auto fits = [&](GraftActor actor) {
            const host::Result<host::Survey::ActorInfo> info = survey_.describe(actor);
            return info && info->name == edit.name && info->archetype == edit.archetype &&
                   !taken_.contains(actor);
        };
        if (fits(edit.actor)) {
            return edit.actor;
        }
        const std::vector<GraftActor> all = survey_.search(edit.name);
        if (const auto found = std::ranges::find_if(all, fits); found != all.end()) {
            return *found;
        }
        // It may have ended since, or its archetype may have a new name.
        const host::Result<host::Survey::ActorInfo> info = survey_.describe(edit.actor);
        return !taken_.contains(edit.actor) && (!info || info->name == edit.name) ? edit.actor : 0;
    }

    const host::World* world_;
    host::Survey survey_;
    std::set<GraftActor> taken_;
    /// Maps the handles of the first run to those of the replay.
    std::map<GraftActor, GraftActor> made_;
};

}  // namespace

void followReplay(const host::World& world, std::uint64_t from,
                  const std::vector<GraftActor>& older, std::vector<Edit>& edits) {
    ReplayedActors actors(world, older);
    std::vector<Edit> kept;
    for (Edit& edit : edits) {
        if (edit.actor == 0 || edit.frame <= from || edit.frame > world.frame() ||
            actors.follow(edit)) {
            kept.push_back(std::move(edit));
        }
    }
    edits = std::move(kept);
}

}  // namespace graft::tools
