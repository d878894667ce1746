#include "play/restart.hpp"

#include "scene/json_parts.hpp"

#include <algorithm>
#include <set>

namespace graft::tools {
namespace {

/// By name and archetype.
using ActorGroups = std::map<std::pair<std::string, std::string>, std::vector<GraftActor>>;

template <class IsTaken>
ActorGroups groupActors(const host::World& world, IsTaken isTaken) {
    const host::Survey survey(world);
    ActorGroups groups;
    for (const GraftActor actor : survey.search()) {
        if (!isTaken(actor)) {
            const host::Survey::ActorInfo info = *survey.describe(actor);
            groups[{std::string(info.name), std::string(info.archetype)}].push_back(actor);
        }
    }
    return groups;
}

/// Whether handle order is creation order, as it is if no actor reuses a dead actor's index.
bool areInCreationOrder(const std::vector<GraftActor>& actors) {
    return std::ranges::all_of(actors, [](GraftActor actor) { return actor >> 32U == 1; });
}

}  // namespace

Restart::Progress& Restart::progressToChange() {
    if (progress().frame != play_->frame()) {
        past_.push_back({play_->frame(), progress().texts, progress().waiting, {}});
    }
    return past_.back();
}

void Restart::pair(GraftActor inEdit, GraftActor inPlay) {
    if (handles_->pair(inEdit, inPlay)) {
        progressToChange().pairs.emplace_back(inEdit, inPlay);
    }
}

void Restart::followJump(const Edits& edits, bool diverged) {
    for (Progress& undone : undone_) {
        undone.pairs.resize(diverged ? 0 : undone.pairs.size());
    }
    for (; past_.size() > 1 && progress().frame > play_->frame(); past_.pop_back()) {
        for (const auto& [inEdit, inPlay] : progress().pairs) {
            handles_->unpair(inEdit);
        }
        undone_.push_back(std::move(past_.back()));
    }
    bool hasAdvanced = false;
    for (; !undone_.empty() && undone_.back().frame <= play_->frame(); undone_.pop_back()) {
        past_.push_back(std::move(undone_.back()));
        std::erase_if(past_.back().pairs,
                      [&](const auto& both) { return !handles_->pair(both.first, both.second); });
        hasAdvanced = true;
    }
    if (hasAdvanced && diverged) {
        pairLoaded(patched(edits));
        pairSpawned();
    }
}

PatchedScenes Restart::patched(const Edits& edits) const {
    std::vector<host::Survey::SceneInfo> scenes = host::Survey(*edit_).scenes();
    std::erase_if(scenes, [](const host::Survey::SceneInfo& scene) { return !scene.text; });
    if (scenes.empty()) {
        scenes.push_back({{}, {}, std::make_shared<const std::string>("{}"), {}});
    }
    return patchScenes(*edit_, std::move(scenes), edits.at(edit_->frame()), Purpose::play);
}

host::Status Restart::loadScenes(const Edits& edits) {
    progressToChange().texts = host::Survey(*edit_).sceneTexts();
    unloadWhatEditLacks();
    const PatchedScenes scenes = patched(edits);
    for (const ScenePatch& patch : scenes.patches) {
        const std::string& source = patch.scene().source;
        if (source.empty() && !patch.hasChanged()) {
            continue;
        }
        host::Status status =
            play_->loadSceneText(patch.text(), source.empty() ? "Edit" : source, {strict_});
        if (!status && status.error().code != GRAFT_ERROR_AWAKE_FAILED) {
            return status;
        }
        if (!status) {
            problems_.push_back(status.error().message);
        }
        problems_.insert(problems_.end(), patch.problems().begin(), patch.problems().end());
        pairEntries(patch, host::Survey(*play_).scenes().back());
    }
    for (const PatchedScenes::LeftOut& rest : scenes.leftOut) {
        progressToChange().waiting.push_back(rest.edit);
    }
    pairSpawned();
    return {};
}

/// Unloads the scenes that came with a save, and that Edit no longer has.
void Restart::unloadWhatEditLacks() {
    std::set<std::string> lacking;
    for (const host::Survey::SceneInfo& scene : host::Survey(*play_).scenes()) {
        lacking.insert(scene.source);
    }
    for (const host::Survey::SceneInfo& scene : host::Survey(*edit_).scenes()) {
        if (!scene.text) {
            lacking.erase(scene.source);
        }
    }
    for (const std::string& source : lacking) {
        if (const host::Status status = play_->unloadScene(source); !status) {
            problems_.push_back(status.error().message);
        }
    }
}

void Restart::pairEntries(const ScenePatch& patch, const host::Survey::SceneInfo& loaded) {
    for (std::size_t i = 0; i < std::min(patch.actors().size(), loaded.actors.size()); ++i) {
        pair(patch.actors()[i], loaded.actors[i]);
    }
    using Place = std::tuple<GraftActor, std::string, std::optional<std::size_t>>;
    const auto placeOf = [](GraftActor parent, const host::SceneChild& child) {
        return Place(parent, child.key, child.key.empty() ? child.position : std::nullopt);
    };
    std::map<Place, GraftActor> ofPlay;
    for (const host::SceneChild& child : loaded.children) {
        ofPlay[placeOf(child.parent, child)] = child.actor;
    }
    for (const host::SceneChild& child : patch.children()) {
        if (const auto found = ofPlay.find(placeOf(handles_->inPlay(child.parent), child));
            found != ofPlay.end()) {
            pair(child.actor, found->second);
        }
    }
}

/// Actors that hooks spawned have no entry. Two are paired if each is the only actor of its name,
/// or if both Worlds have equally many of their kind in the same frame.
void Restart::pairSpawned() {
    std::set<GraftActor> acquired;
    for (const Edit& edit : progress().waiting) {
        acquired.insert(edit.kind == Edit::Kind::acquire ? edit.actor : 0);
    }
    const auto isTaken = [&](GraftActor actor) {
        return handles_->inPlay(actor) != 0 || acquired.contains(actor);
    };
    ActorGroups ofEdit = groupActors(*edit_, isTaken);
    for (const Edit& edit : progress().waiting) {
        if (edit.kind == Edit::Kind::destroy && !isTaken(edit.actor)) {
            std::vector<GraftActor>& group = ofEdit[{edit.name, edit.archetype}];
            group.insert(std::ranges::upper_bound(group, edit.actor), edit.actor);
        }
    }
    ActorGroups ofPlay =
        groupActors(*play_, [&](GraftActor actor) { return handles_->isPaired(actor); });
    for (const auto& [kind, actors] : ofEdit) {
        const std::vector<GraftActor>& others = ofPlay[kind];
        const bool isOnly = actors.size() == 1;
        const bool areSame = (isOnly && !kind.first.empty()) ||
                             (edit_->frame() == play_->frame() &&
                              (isOnly || actors == others ||
                               (areInCreationOrder(actors) && areInCreationOrder(others))));
        for (std::size_t i = 0; areSame && actors.size() == others.size() && i < actors.size();
             ++i) {
            pair(actors[i], others[i]);
        }
    }
}

host::Status Restart::repeat(Game& game, const Edit& edit) {
    if (edit.kind == Edit::Kind::make) {
        return host::Error{GRAFT_ERROR_UNKNOWN_ARCHETYPE, "no scene defines its prefab any more"};
    }
    const bool makesActor = edit.kind == Edit::Kind::acquire;
    const GraftActor actor = makesActor ? 0 : handles_->inPlay(edit.actor);
    bool isComplete = actor != 0 || edit.actor == 0 || makesActor;
    host::Value value = edit.value;
    forEachHandle(value, [&](host::Value& leaf, GraftActor target) {
        leaf = host::Value::Handle{handles_->inPlay(target)};
        isComplete =
            isComplete && (handles_->inPlay(target) != 0 || !host::Survey(*edit_).describe(target));
    });
    if (!isComplete) {
        return host::Error{GRAFT_ERROR_UNKNOWN_ACTOR, "no actor of Play stands for that of Edit"};
    }
    const host::Result<host::Value> reply = edit.repeat(game, actor, value);
    if (reply && makesActor) {
        pair(edit.actor, reply->as<host::Value::Handle>()->actor);
    }
    // A restart may have nothing parked to begin with.
    return reply || edit.kind == Edit::Kind::purge ? host::Status() : reply.error();
}

host::Status Restart::catchUp(Game& game) {
    undone_.clear();
    std::vector<std::string> missing;
    // The player comes with the first frame. An edit may spawn what another waits for.
    for (bool goesOn = !progress().waiting.empty() || (play_->frame() == 1 && edit_->frame() != 0);
         goesOn;) {
        pairSpawned();
        missing.clear();
        std::vector<Edit> rest = progress().waiting;
        const std::size_t done = std::erase_if(rest, [&](const Edit& edit) {
            const host::Status status = repeat(game, edit);
            if (!status) {
                missing.push_back("`" + edit.label + "` is left out: " + status.error().message);
            }
            return static_cast<bool>(status);
        });
        goesOn = done != 0 && !rest.empty();
        if (done != 0) {
            progressToChange().waiting = std::move(rest);
        }
    }
    if (play_->frame() >= edit_->frame() && !missing.empty()) {
        problems_.insert(problems_.end(), missing.begin(), missing.end());
        progressToChange().waiting.clear();
    }
    std::string text;
    for (const std::string& problem : std::exchange(problems_, {})) {
        text.append(text.empty() ? "Play is running, but " : "; ").append(problem);
    }
    return text.empty() ? host::Status() : host::Error{GRAFT_ERROR_UNSUPPORTED, text};
}

host::Status Restart::followScenes(const Edits& edits) {
    const auto texts = host::Survey(*edit_).sceneTexts();
    // A rewound World must first replay the edits of its own time.
    if (texts == progress().texts || play_->history().canReplay) {
        return {};
    }
    const auto applied = std::exchange(progressToChange().texts, texts);
    host::Status outcome;
    const PatchedScenes scenes = patched(edits);
    for (const ScenePatch& patch : scenes.patches) {
        const std::string& source = patch.scene().source;
        if (source.empty() || std::ranges::count(applied, patch.scene().text) != 0) {
            continue;
        }
        const host::Status status = play_->reloadSceneText(patch.text(), source);
        outcome = status || status.error().code == GRAFT_ERROR_UNKNOWN_SCENE ? outcome : status;
    }
    // An edit of a prefab may have made actors of any scene anew.
    if (outcome) {
        pairLoaded(scenes);
    }
    return outcome;
}

void Restart::pairLoaded(const PatchedScenes& scenes) {
    const std::vector<host::Survey::SceneInfo> loaded = host::Survey(*play_).scenes();
    for (const ScenePatch& patch : scenes.patches) {
        const auto found =
            std::ranges::find(loaded, patch.scene().source, &host::Survey::SceneInfo::source);
        if (found != loaded.end() && found->text && *found->text == patch.text()) {
            pairEntries(patch, *found);
        }
    }
}

}  // namespace graft::tools
