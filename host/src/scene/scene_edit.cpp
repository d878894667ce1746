#include "scene/scene_edit.hpp"

#include "scene/scene_changes.hpp"
#include "scene/scene_drafts.hpp"
#include "scene/scene_matching.hpp"
#include "scene/scene_version.hpp"

#include <deque>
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
        before_.addChildren(knownChildren_);
        for (const SceneChild& child : before_.values.references().children()) {
            removed_.insert(child.actor);
        }
        for (std::size_t index = 0; index < matches.size(); ++index) {
            const Node entry = after_.scene.entry(index);
            const bool stays = matches[index] && canStay(*matches[index], entry);
            after_.actors.push_back(stays ? before_.actors[*matches[index]] : drafts_.begin(index));
            if (stays) {
                keepEntry(after_.actors.back(), before_.scene.entry(*matches[index]), entry, index);
            }
        }
        matchPlayers();
    }

    void plan() {
        drafts_.fill();
        for (const KeptEntry& entry : entries_) {
            entry.trees ? planTree(entry)
                        : kept_.push_back({entry.actor, entry.old, entry.next,
                                           before_.values.actor(entry.old),
                                           after_.values.actor(entry.next)});
        }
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
        world_->scenes.setActors(id_, after_.actors, after_.values.references().children());
        scene.unknown = after_.reading.unknown();
        scene.persistent = after_.scene.root()["persistent"].flag();
        changes_.warnUnless(drafts_.definePrefabs(later_));
        for (const std::uint64_t peer : owedPeers_) {
            scene.players[peer] = 0;
        }
        world_->scenes.setPlayerKind(id_, after_.values.player());
    }

    void apply() {
        changes_.editResources(
            oldResources_, resources_,
            {before_.scene.root()["resources"], after_.scene.root()["resources"]});
        changes_.editLayers(before_.scene, after_.scene);
        const std::size_t added = drafts_.size();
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
    struct KeptTrees {
        SceneTree old;
        SceneTree next;
        /// By member.
        std::vector<GraftActor> oldActors{};
        std::vector<GraftActor> actors{};
        std::vector<std::optional<std::size_t>> matches{};
    };

    /// An entry, or a player, that keeps its actor.
    struct KeptEntry {
        GraftActor actor;
        Node old;
        Node next;
        /// Null if both stand for one actor.
        std::unique_ptr<KeptTrees> trees{};
    };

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

    /// `index` is that of the new entry, or nothing for a player.
    void keepEntry(GraftActor actor, Node old, Node next, std::optional<std::size_t> index) {
        removed_.erase(actor);
        KeptEntry& entry = entries_.emplace_back(KeptEntry{actor, old, next});
        if (!before_.values.trees().isTree(old) && !after_.values.trees().isTree(next)) {
            return;
        }
        entry.trees = std::make_unique<KeptTrees>(
            KeptTrees{before_.values.trees().ofEntry(old), after_.values.trees().ofEntry(next)});
        KeptTrees& trees = *entry.trees;
        trees.oldActors = knownChildren_.actorsOf(trees.old, actor);
        trees.matches = matchMembers(trees.old, trees.next, [&](std::size_t member) {
            return isAlive(trees.oldActors[member]);
        });
        removed_.insert(trees.oldActors.begin(), trees.oldActors.end());
        for (std::optional<std::size_t>& match : trees.matches) {
            trees.actors.push_back(match ? trees.oldActors[*match] : 0);
            removed_.erase(trees.actors.back());
            match = trees.actors.back() != 0 ? match : std::nullopt;
        }
        removed_.erase(0);
        trees.actors = drafts_.beginTree(index, trees.next, std::move(trees.actors));
    }

    void planTree(const KeptEntry& entry) {
        const KeptTrees& trees = *entry.trees;
        for (std::size_t to = 0; to < trees.matches.size(); ++to) {
            if (!trees.matches[to]) {
                continue;
            }
            const std::size_t from = *trees.matches[to];
            const auto textOf = [&](Node root, const SceneTree& tree, std::size_t member) {
                return member == 0 ? root
                                   : root.at(childEntries_.emplace_back(tree.entryOf(member)));
            };
            kept_.push_back({trees.actors[to], textOf(entry.old, trees.old, from),
                             textOf(entry.next, trees.next, to),
                             before_.values.actor({&trees.old, trees.oldActors, from}),
                             after_.values.actor({&trees.next, trees.actors, to}),
                             to != 0 ? std::optional(trees.next.members[to].base) : std::nullopt});
        }
    }

    void matchPlayers() {
        const bool hadOne = !before_.playerName().empty();
        const bool hasOne = !after_.playerName().empty();
        const bool isSameKind =
            hadOne == hasOne && haveOneArchetype(before_.playerEntry(), after_.playerEntry());
        for (const auto& [peer, player] : loaded().players) {
            if (isSameKind && isAlive(player)) {
                keepEntry(player, before_.playerEntry(), after_.playerEntry(), {});
            } else if (isAlive(player)) {
                removed_.insert(player);
                owedPeers_.push_back(peer);
            }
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
    KnownChildren knownChildren_{loaded().children};
    std::vector<KeptEntry> entries_;
    /// What `kept_` has for the entries of children.
    std::deque<Value> childEntries_;
    std::vector<SceneChanges::KeptActor> kept_;
    std::set<GraftActor> removed_;
    /// The peers whose players are spawned anew.
    std::vector<std::uint64_t> owedPeers_;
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
        loaded.onDisk = nullptr;
        absent.log(world.logger, loaded.source);
        edits.forEach(&SceneEdit::adopt);
        edits.forEach(&SceneEdit::apply);
    }
    return status;
}

}  // namespace graft::host
