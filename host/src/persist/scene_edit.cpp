#include "persist/scene_edit.hpp"

#include "persist/scene_changes.hpp"
#include "persist/scene_drafts.hpp"
#include "persist/scene_loader.hpp"
#include "persist/scene_matching.hpp"

#include <algorithm>
#include <set>

namespace graft::host {
namespace {

/// The scene as one of its texts has it.
struct Edition {
    Edition(Dispatcher& world, Reading pass, std::vector<GraftActor> handles, AbsentNames& absent,
            AbsentNames::Accept accept)
        : reading(std::move(pass)),
          actors(std::move(handles)),
          values(world, scene, actors, absent, accept) {}

    /// For a text that has been applied. It may name what a reload has taken away since.
    Edition(Dispatcher& world, const Document& document, const Scenes::Scene& loaded,
            AbsentNames& absent)
        : Edition(world, Reading::forgiving(document, loaded.unknown), loaded.actors, absent,
                  AbsentNames::Accept::all) {}

    std::string_view playerName() const { return scene.root()["player"].text(); }
    Node playerEntry() const { return scene.root().at(player); }

    Reading reading;
    Scene scene{reading};
    std::vector<GraftActor> actors;
    SceneValues values;
    /// The entry that the player would have.
    Value player = Value::Object{{"archetype", std::string(playerName())}};
};

/// One scene's part in an edit: of its own text, or of prefabs that it uses. First `match` and
/// `plan`, which can fail and change nothing. Then `adopt` and `apply`.
class SceneEdit {
public:
    /// `next` is null unless the scene's own text is edited.
    SceneEdit(Dispatcher& world, Scenes::SceneId id, Document old, const Document* next,
              AbsentNames& absent)
        : world_(&world),
          id_(id),
          isEdited_(next != nullptr),
          old_(std::move(old)),
          before_(world, old_, loaded(), absent),
          after_(next != nullptr ? Edition(world, Reading(*next, warningsOf(world, loaded())), {},
                                           absent, toleranceOf(loaded()))
                                 : Edition(world, old_, loaded(), absent)),
          changes_(world, loaded().source),
          drafts_(world, after_.scene, after_.values) {}

    bool isSound() const { return before_.scene.actors().size() == before_.actors.size(); }
    bool hasPrefabs() const {
        return !before_.scene.prefabs().empty() || !after_.scene.prefabs().empty();
    }
    const Reading& reading() const { return after_.reading; }

    /// `all` are in the order of their loading. A prefab means what it meant when the scene was
    /// loaded: the latest definition before it.
    void consult(const std::vector<std::unique_ptr<SceneEdit>>& all) {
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
        before_.values.consult(std::move(old));
        after_.values.consult(std::move(next));
    }

    /// Gives each entry its actor, or a draft.
    void match() {
        const std::vector<std::optional<std::size_t>> matches =
            matchEntries(before_.scene, after_.scene,
                         [&](std::size_t index) { return isAlive(before_.actors[index]); });
        doomed_.insert(before_.actors.begin(), before_.actors.end());
        after_.actors.clear();
        for (std::size_t index = 0; index < matches.size(); ++index) {
            const Node entry = after_.scene.actors()[index];
            const bool stays = matches[index] && canStay(*matches[index], entry);
            after_.actors.push_back(stays ? before_.actors[*matches[index]] : drafts_.begin(entry));
            if (stays) {
                doomed_.erase(after_.actors.back());
                pairs_.emplace_back(*matches[index], index);
            }
        }
    }

    void plan() {
        drafts_.fill();
        for (const auto& [from, to] : pairs_) {
            keep(after_.actors[to], before_.scene.actors()[from], after_.scene.actors()[to]);
        }
        planPlayer();
        oldResources_ = before_.values.resources(SceneValues::Base::defaults);
        resources_ = after_.values.resources(SceneValues::Base::defaults);
        drafts_.validate();
        for (auto kept = kept_.begin(); after_.reading.status() && kept != kept_.end(); ++kept) {
            changes_.validate(*kept);
        }
    }

    /// The edit of another scene must not cost this one its actors.
    Status check() const {
        const Status status = reading().status() ? drafts_.checkComplete() : reading().status();
        return status || isEdited_ ? status
                                   : within(status.error(), "it would break ", old_.source(), ": ");
    }

    /// It runs no hook, since one might unload the scene.
    void adopt() {
        Scenes::Scene& scene = loaded();
        scene.actors = after_.actors;
        scene.unknown = after_.reading.unknown();
        changes_.warnUnless(drafts_.definePrefabs(later_));
        if (replacesPlayer_) {
            scene.player = 0;
            const Prefabs::Resolved kind{after_.values.archetypeOf(after_.scene.root()["player"]),
                                         world_->prefabs().find(after_.playerName())};
            world_->scenes().owePlayer(
                id_, after_.playerName().empty() ? std::nullopt : std::optional(kind));
        }
    }

    void apply() {
        changes_.editResources(
            oldResources_, resources_,
            {before_.scene.root()["resources"], after_.scene.root()["resources"]});
        editLayers();
        const std::size_t added = after_.actors.size() - pairs_.size();
        changes_.warnUnless(drafts_.commit());
        std::size_t edited = 0;
        for (SceneChanges::Kept& kept : kept_) {
            const std::size_t changesBefore = changes_.count();
            changes_.editActor(kept);
            edited += changes_.count() != changesBefore ? 1U : 0U;
        }
        changes_.finish();
        world_->teardown().destroyAll({doomed_.begin(), doomed_.end()});
        if (isEdited_ || edited + added != 0) {
            world_->environment().logger.write(
                LogLevel::info, concat("applied ", old_.source(), ": ", edited, " edited, ", added,
                                       " added, ", doomed_.size(), " removed"));
        }
    }

private:
    Scenes::Scene& loaded() const { return *world_->scenes().findScene(id_); }
    bool isAlive(GraftActor actor) const { return world_->storage().actors().isAlive(actor); }

    bool haveOneArchetype(Node old, Node next) {
        return before_.values.archetypeOf(old["archetype"]) ==
               after_.values.archetypeOf(next["archetype"]);
    }

    /// Only `awake` reads the data, so other data takes a new actor.
    bool canStay(std::size_t index, Node entry) {
        const Node old = before_.scene.actors()[index];
        return haveOneArchetype(old, entry) &&
               (!isAlive(before_.actors[index]) || sayTheSame(old["data"], entry["data"]));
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
            doomed_.insert(player);
            replacesPlayer_ = true;
        } else if (player == 0 || !hadOne || !hasOne) {
            replacesPlayer_ = !isSameKind || before_.playerName() != after_.playerName();
        }
    }

    void editLayers() {
        std::map<std::string_view, std::pair<bool, bool>> withheld;
        for (const auto& [name, presented] : before_.scene.layers()) {
            withheld[name].first = !presented;
        }
        for (const auto& [name, presented] : after_.scene.layers()) {
            withheld[name].second = !presented;
        }
        for (const auto& [name, both] : withheld) {
            if (both.first != both.second) {
                changes_.note(world_->errors().status(
                    world_->layerKeeper().setPresented(name, !both.second)));
            }
        }
    }

    Dispatcher* world_;
    Scenes::SceneId id_;
    bool isEdited_;
    Document old_;
    Edition before_;
    Edition after_;
    std::vector<const Scene*> later_;
    SceneChanges changes_;
    SceneDrafts drafts_;
    /// The old and the new place of each entry that keeps its actor.
    std::vector<std::pair<std::size_t, std::size_t>> pairs_;
    std::vector<SceneChanges::Kept> kept_;
    std::set<GraftActor> doomed_;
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
    /// From the last, as drafts have to be discarded.
    ~SceneEdits() {
        while (!edits_.empty()) {
            edits_.pop_back();
        }
    }

    void gather(Dispatcher& world, Scenes::SceneId id, std::unique_ptr<SceneEdit> own,
                AbsentNames& absent) {
        const bool concernsOthers = own->hasPrefabs();
        std::ptrdiff_t earlier = 0;
        for (const auto& [other, scene] : world.scenes().all()) {
            if (other == id || !concernsOthers || !scene.text) {
                continue;
            }
            Result<Document> text = Document::parse(*scene.text, scene.source);
            auto edit =
                text ? std::make_unique<SceneEdit>(world, other, std::move(*text), nullptr, absent)
                     : nullptr;
            if (edit && edit->isSound()) {
                edits_.push_back(std::move(edit));
                earlier += other < id ? 1 : 0;
            }
        }
        edits_.insert(edits_.begin() + earlier, std::move(own));
        for (const std::unique_ptr<SceneEdit>& edit : edits_) {
            edit->consult(edits_);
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

Status editScene(Dispatcher& world, Scenes::SceneId id, std::shared_ptr<const std::string> text,
                 AbsentNames absent) {
    Scenes::Scene& loaded = *world.scenes().findScene(id);
    Result<Document> old = Document::parse(*loaded.text, loaded.source);
    const Result<Document> next = Document::parse(*text, loaded.source);
    if (!old || !next) {
        return next ? old.error() : next.error();
    }
    auto own = std::make_unique<SceneEdit>(world, id, std::move(*old), &*next, absent);
    if (!own->isSound()) {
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
        logAbsent(world, loaded.source, absent);
        edits.forEach(&SceneEdit::adopt);
        edits.forEach(&SceneEdit::apply);
    }
    return status;
}

Status checkScene(Dispatcher& world, const Scenes::Scene& loaded, const std::string& text,
                  const std::vector<GraftActor>& actors, AbsentNames absent) {
    const Result<Document> document = Document::parse(text, loaded.source);
    if (!document) {
        return document.error();
    }
    Edition edition(world, Reading(*document, warningsOf(world, loaded)), actors, absent,
                    toleranceOf(loaded));
    if (edition.reading.status() && edition.scene.actors().size() != actors.size()) {
        return failure(GRAFT_ERROR_INVALID_ARGUMENT, "each entry of the scene needs an actor");
    }
    if (edition.reading.status()) {
        edition.values.prefabs();
        edition.values.resources(SceneValues::Base::defaults);
        std::ranges::for_each(edition.scene.actors(),
                              [&](Node entry) { edition.values.actor(entry); });
    }
    return edition.reading.status();
}

}  // namespace graft::host
