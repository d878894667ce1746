#include "scene/scene_edit.hpp"

#include "scene/scene_changes.hpp"
#include "scene/scene_drafts.hpp"
#include "scene/scene_matching.hpp"
#include "scene/scene_version.hpp"

#include <set>

namespace graft::host {
namespace {

/// Edits one scene, whose own text or whose prefabs have changed. `match` and `plan` come first:
/// they can fail, and change nothing. Then come `adopt` and `apply`.
class SceneEdit : Subsystem {
public:
    /// `next` is null unless the scene's own text is edited.
    SceneEdit(const SceneSubsystems& world, Scenes::SceneId id, Document old, const Document* next,
              AbsentNames& absentNames)
        : Subsystem(world.base),
          world_(&world),
          id_(id),
          isEdited_(next != nullptr),
          old_(std::move(old)),
          before_(world, old_, loaded(), Applied::yes, loaded().actors, absentNames),
          after_(world, next != nullptr ? *next : old_, loaded(),
                 next != nullptr ? Applied::no : Applied::yes, {}, absentNames),
          changes_(world, loaded().source),
          drafts_(world, after_) {}

    bool hasActorForEachEntry() const { return before_.hasActorForEachEntry(); }
    bool hasPrefabs() const {
        return !before_.scene.prefabs().empty() || !after_.scene.prefabs().empty();
    }
    const Reading& reading() const { return after_.reading; }

    /// `all` are in the order of their loading. A prefab means what it meant when the scene was
    /// loaded: the latest definition before it.
    void findPrefabsIn(const std::vector<std::unique_ptr<SceneEdit>>& all) {
        std::vector<SceneValues*> old;
        std::vector<SceneValues*> next;
        for (const std::unique_ptr<SceneEdit>& other : all) {
            if (other->id_ != id_) {
                old.insert(other->id_ < id_ ? old.begin() : old.end(), &other->before_.values);
                next.insert(other->id_ < id_ ? next.begin() : next.end(), &other->after_.values);
            }
            if (other->id_ > id_) {
                later_.push_back(&other->after_.scene);
            }
        }
        before_.values.findPrefabsIn(std::move(old));
        after_.values.findPrefabsIn(std::move(next));
    }

    /// Gives each entry its actor, or a draft.
    void match() {
        const std::vector<std::optional<std::size_t>> matches =
            matchEntries(before_.scene, after_.scene,
                         [&](std::size_t index) { return isAlive(before_.actors[index]); });
        removed_.insert(before_.actors.begin(), before_.actors.end());
        for (std::size_t index = 0; index < matches.size(); ++index) {
            const Node entry = after_.scene.entry(index);
            const bool stays = matches[index] && canStay(*matches[index], entry);
            after_.actors.push_back(stays ? before_.actors[*matches[index]] : drafts_.begin(index));
            if (stays) {
                removed_.erase(after_.actors.back());
                pairs_.emplace_back(*matches[index], index);
            }
        }
    }

    void plan() {
        drafts_.fill();
        for (const auto& [from, to] : pairs_) {
            keep(after_.actors[to], before_.scene.entry(from), after_.scene.entry(to));
        }
        planPlayer();
        oldResources_ = before_.values.resources(SceneValues::Base::defaults);
        resources_ = after_.values.resources(SceneValues::Base::defaults);
        drafts_.validate();
        for (auto kept = kept_.begin(); after_.reading.status() && kept != kept_.end(); ++kept) {
            changes_.validate(*kept);
        }
    }

    /// The edit of another scene is refused if it would make this scene's actors invalid.
    Status check() const {
        const Status status = reading().status() ? drafts_.checkComplete() : reading().status();
        return status || isEdited_ ? status
                                   : within(status.error(), "it would break ", old_.source(), ": ");
    }

    /// Runs no hook, since a hook might unload the scene.
    void adopt() {
        Scenes::Scene& scene = loaded();
        scene.actors = after_.actors;
        scene.unknown = after_.reading.unknown();
        changes_.warnUnless(drafts_.definePrefabs(later_));
        if (replacesPlayer_) {
            scene.player = 0;
            world_->scenes.setPendingPlayer(id_, after_.values.player());
        }
    }

    void apply() {
        changes_.editResources(
            oldResources_, resources_,
            {before_.scene.root()["resources"], after_.scene.root()["resources"]});
        changes_.editLayers(before_.scene, after_.scene);
        const std::size_t added = after_.actors.size() - pairs_.size();
        changes_.warnUnless(drafts_.commit());
        std::size_t edited = 0;
        for (SceneChanges::KeptActor& kept : kept_) {
            const std::size_t changesBefore = changes_.count();
            changes_.editActor(kept);
            edited += changes_.count() != changesBefore ? 1U : 0U;
        }
        changes_.finish();
        world_->teardown.destroyAll({removed_.begin(), removed_.end()});
        if (isEdited_ || edited + added != 0) {
            invoker_->environment().logger.write(
                LogLevel::info, concat("applied ", old_.source(), ": ", edited, " edited, ", added,
                                       " added, ", removed_.size(), " removed"));
        }
    }

private:
    Scenes::Scene& loaded() const { return *world_->scenes.findScene(id_); }
    bool isAlive(GraftActor actor) const { return storage_->actors().isAlive(actor); }

    bool haveOneArchetype(Node old, Node next) {
        return before_.values.archetypeOf(old["archetype"]) ==
               after_.values.archetypeOf(next["archetype"]);
    }

    /// Only `awake` reads the data, so a change of the data needs a new actor.
    bool canStay(std::size_t index, Node entry) {
        const Node old = before_.scene.entry(index);
        return haveOneArchetype(old, entry) &&
               (!isAlive(before_.actors[index]) || haveSameContent(old["data"], entry["data"]));
    }

    void keep(GraftActor actor, Node old, Node next) {
        kept_.push_back({actor, old, next, before_.values.actor(old), after_.values.actor(next)});
    }

    void planPlayer() {
        const GraftActor player = loaded().player;
        const bool hadOne = !before_.playerName().empty();
        const bool hasOne = !after_.playerName().empty();
        const bool isSameKind =
            hadOne == hasOne && haveOneArchetype(before_.playerEntry(), after_.playerEntry());
        if (isSameKind && isAlive(player)) {
            keep(player, before_.playerEntry(), after_.playerEntry());
        } else if (isAlive(player)) {
            removed_.insert(player);
            replacesPlayer_ = true;
        } else if (player == 0 || !hadOne || !hasOne) {
            replacesPlayer_ = !isSameKind || before_.playerName() != after_.playerName();
        }
    }

    const SceneSubsystems* world_;
    Scenes::SceneId id_;
    bool isEdited_;
    Document old_;
    SceneVersion before_;
    SceneVersion after_;
    std::vector<const Scene*> later_;
    SceneChanges changes_;
    SceneDrafts drafts_;
    /// The old and the new place of each entry that keeps its actor.
    std::vector<std::pair<std::size_t, std::size_t>> pairs_;
    std::vector<SceneChanges::KeptActor> kept_;
    std::set<GraftActor> removed_;
    bool replacesPlayer_ = false;
    SceneValues::Recipe oldResources_;
    SceneValues::Recipe resources_;
};

/// The edits of all scenes that one new text concerns, in the order of their loading.
class SceneEdits {
public:
    SceneEdits() = default;
    SceneEdits(const SceneEdits&) = delete;
    SceneEdits& operator=(const SceneEdits&) = delete;
    /// Drafts have to be discarded in reverse order.
    ~SceneEdits() {
        while (!edits_.empty()) {
            edits_.pop_back();
        }
    }

    void gather(const SceneSubsystems& world, Scenes::SceneId id, std::unique_ptr<SceneEdit> own,
                AbsentNames& absent) {
        const bool affectsOthers = own->hasPrefabs();
        for (const auto& [other, scene] : world.scenes.all()) {
            if (other == id) {
                edits_.push_back(std::exchange(own, nullptr));
                continue;
            }
            Result<Document> text =
                affectsOthers && scene.text ? Document::parse(*scene.text, scene.source) : Error();
            auto edit =
                text ? std::make_unique<SceneEdit>(world, other, std::move(*text), nullptr, absent)
                     : nullptr;
            if (edit && edit->hasActorForEachEntry()) {
                edits_.push_back(std::move(edit));
            }
        }
        for (const std::unique_ptr<SceneEdit>& edit : edits_) {
            edit->findPrefabsIn(edits_);
        }
    }

    Status check() const {
        Status status;
        for (const std::unique_ptr<SceneEdit>& edit : edits_) {
            status = status ? edit->check() : status;
        }
        return status;
    }

    void forEach(void (SceneEdit::*step)()) const {
        for (const std::unique_ptr<SceneEdit>& edit : edits_) {
            ((*edit).*step)();
        }
    }

private:
    std::vector<std::unique_ptr<SceneEdit>> edits_;
};

}  // namespace

Status editScene(const SceneSubsystems& world, Scenes::SceneId id,
                 std::shared_ptr<const std::string> text, AbsentNames absent) {
    Scenes::Scene& loaded = *world.scenes.findScene(id);
    Result<Document> old = Document::parse(*loaded.text, loaded.source);
    const Result<Document> next = Document::parse(*text, loaded.source);
    if (!old || !next) {
        return next ? old.error() : next.error();
    }
    auto own = std::make_unique<SceneEdit>(world, id, std::move(*old), &*next, absent);
    if (!own->hasActorForEachEntry()) {
        return failure(GRAFT_ERROR_DAMAGED, loaded.source,
                       ": its text does not have an entry for each of its actors");
    }
    const Reading& reading = own->reading();
    if (!reading.status()) {
        return reading.status();
    }
    SceneEdits edits;
    edits.gather(world, id, std::move(own), absent);
    edits.forEach(&SceneEdit::match);
    edits.forEach(&SceneEdit::plan);
    Status status = reading.status() ? edits.check() : reading.status();
    if (status) {
        loaded.text = std::move(text);
        absent.log(world.logger, loaded.source);
        edits.forEach(&SceneEdit::adopt);
        edits.forEach(&SceneEdit::apply);
    }
    return status;
}

}  // namespace graft::host
