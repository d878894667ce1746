#include "persist/scene_edit.hpp"

#include "persist/by_name.hpp"
#include "persist/edited_fields.hpp"
#include "persist/scene_drafts.hpp"
#include "persist/scene_loader.hpp"
#include "persist/scene_matching.hpp"
#include "schema/encode.hpp"

#include <algorithm>
#include <set>

namespace graft::host {
namespace {

using Part = SceneValues::Part;
using Recipe = SceneValues::Recipe;

/// The scene as one of its texts has it.
struct Edition {
    Edition(Dispatcher& world, Reading pass, std::vector<GraftActor> handles)
        : reading(std::move(pass)), actors(std::move(handles)), values(world, scene, actors) {}

    Reading reading;
    Scene scene{reading};
    std::vector<GraftActor> actors;
    SceneValues values;
};

/// First `plan`, which can fail and changes nothing. Then `apply`.
class SceneEdit {
public:
    SceneEdit(Dispatcher& world, Edition& before, Edition& after, std::string source)
        : world_(&world),
          before_(&before),
          after_(&after),
          source_(std::move(source)),
          drafts_(world, after.scene, after.values) {}

    void plan() {
        const std::vector<std::optional<std::size_t>> matches =
            matchEntries(before_->scene, after_->scene);
        doomed_.insert(before_->actors.begin(), before_->actors.end());
        std::vector<std::pair<std::size_t, std::size_t>> pairs;
        for (std::size_t index = 0; index < matches.size(); ++index) {
            const Node entry = after_->scene.actors()[index];
            const bool stays =
                matches[index] && before_->values.archetypeOf(
                                      before_->scene.actors()[*matches[index]]["archetype"]) ==
                                      after_->values.archetypeOf(entry["archetype"]);
            after_->actors.push_back(stays ? before_->actors[*matches[index]]
                                           : drafts_.begin(entry));
            if (stays) {
                doomed_.erase(after_->actors.back());
                pairs.emplace_back(*matches[index], index);
            }
        }
        drafts_.fill();
        for (const auto& [from, to] : pairs) {
            const Node old = before_->scene.actors()[from];
            const Node next = after_->scene.actors()[to];
            kept_.push_back({after_->actors[to], old, next, before_->values.actor(old),
                             after_->values.actor(next)});
        }
        oldResources_.parts = before_->values.resources(SceneValues::Base::defaults);
        resources_.parts = after_->values.resources(SceneValues::Base::defaults);
        drafts_.validate();
        for (auto kept = kept_.begin(); after_->reading.status() && kept != kept_.end(); ++kept) {
            validate(*kept);
        }
    }

    void apply() {
        warnUnless(drafts_.definePrefabs());
        editResources();
        editLayers();
        const std::size_t added = after_->actors.size() - kept_.size();
        warnUnless(drafts_.commit());
        std::size_t edited = 0;
        for (const Kept& kept : kept_) {
            const std::size_t changesBefore = changes_;
            editActor(kept);
            edited += changes_ != changesBefore ? 1U : 0U;
        }
        for (const std::function<Status()>& change : secondTries_) {
            warnUnless(change());
        }
        world_->teardown().destroyAll({doomed_.begin(), doomed_.end()});
        world_->environment().logger.write(
            LogLevel::info, concat("applied ", source_, ": ", edited, " edited, ", added,
                                   " added, ", doomed_.size(), " removed"));
    }

private:
    struct Kept {
        GraftActor actor;
        Node oldEntry;
        Node entry;
        Recipe old;
        Recipe next;
    };

    const Catalog& catalog() const { return world_->storage().catalog(); }

    void warnUnless(const Status& status) const {
        if (!status) {
            world_->environment().logger.write(LogLevel::warning,
                                               concat(source_, ": ", status.error().message));
        }
    }

    /// Counts a change that was asked for.
    void note(const Status& status) {
        ++changes_;
        warnUnless(status);
    }

    /// A value may be refused for the sake of another that the edit has not reached yet.
    Status tryTwice(const std::function<Status()>& change) {
        Status status = change();
        if (!status && (status.error().code == GRAFT_ERROR_BAD_VALUE ||
                        status.error().code == GRAFT_ERROR_AWAKE_FAILED)) {
            secondTries_.push_back(change);
            return {};
        }
        return status;
    }

    /// Those new values whose verdict cannot depend on the rest of the edit: they refer to no
    /// actor, and theirs keeps its components.
    void validate(const Kept& kept) const {
        const std::vector<TypeIndex> types = typesOf(kept.old, kept.next);
        if (!std::ranges::all_of(types, [&](TypeIndex type) {
                return gives(kept.old, type) == gives(kept.next, type);
            })) {
            return;
        }
        for (const Part& part : kept.next.parts) {
            const Type& type = catalog().type(part.type).prototype->type();
            const Node text = kept.entry["components"][type.name];
            const Value* old = kept.oldEntry["components"][type.name].value();
            if (text && (old == nullptr || *old != *text.value()) && has(kept.actor, part.type) &&
                std::ranges::none_of(type.fields, [](const Field& field) {
                    return field.type->kind == Kind::actor;
                })) {
                text.check(world_->invoker().validate(kept.actor, part.type, part.value.data()));
            }
        }
    }

    /// The types that either mentions.
    static std::vector<TypeIndex> typesOf(const Recipe& old, const Recipe& next) {
        std::vector<TypeIndex> types;
        for (const Recipe* recipe : {&next, &old}) {
            for (const Part& part : recipe->parts) {
                if (recipe == &next || next.find(part.type) == nullptr) {
                    types.push_back(part.type);
                }
            }
        }
        for (const Recipe* recipe : {&next, &old}) {
            std::ranges::copy_if(recipe->without, std::back_inserter(types),
                                 [&](TypeIndex type) { return !lists(types, type); });
        }
        return types;
    }

    static bool lists(const std::vector<TypeIndex>& types, TypeIndex type) {
        return std::ranges::count(types, type) != 0;
    }

    /// Whether an actor that is made from it has the component.
    bool gives(const Recipe& recipe, TypeIndex type) const {
        return (catalog().archetype(recipe.archetype).declares(type) ||
                recipe.find(type) != nullptr) &&
               !lists(recipe.without, type);
    }

    /// `texts` are the old and the new object that has it by its name.
    template <class Write>
    void editFields(Cell cell, const Recipe& old, const Recipe& next, std::array<Node, 2> texts,
                    Write write) {
        const TypeIndex type = cell.type();
        const Prototype& prototype = catalog().prototypeIn(next.archetype, type);
        const auto valueIn = [&](const Recipe& recipe) {
            const Part* part = recipe.find(type);
            return part != nullptr ? encode(prototype.type(), part->value.data())
                                   : prototype.defaults();
        };
        const Result<Value> before = valueIn(old);
        const Result<Value> after = valueIn(next);
        const Result<Value> live = encode(prototype.type(), cell.value());
        for (const Result<Value>* each : {&before, &after, &live}) {
            if (!*each) {
                note(each->error());
                return;
            }
        }
        const std::string& name = catalog().type(type).name;
        forEachEdited(
            prototype.type(), {&*before, texts[0][name].value()}, {&*after, texts[1][name].value()},
            *live, {},
            [&](const std::string& path, const Value& value) { note(write(name, path, value)); });
    }

    void editResources() {
        for (const TypeIndex type : typesOf(oldResources_, resources_)) {
            if (const Cell cell = world_->storage().resource(type)) {
                editFields(cell, oldResources_, resources_,
                           {before_->scene.root()["resources"], after_->scene.root()["resources"]},
                           [&](std::string_view name, std::string_view path, const Value& value) {
                               return writeResource(*world_, name, path, value);
                           });
            }
        }
    }

    void editLayers() {
        std::map<std::string_view, std::pair<bool, bool>> withheld;
        for (const auto& [name, presented] : before_->scene.layers()) {
            withheld[name].first = !presented;
        }
        for (const auto& [name, presented] : after_->scene.layers()) {
            withheld[name].second = !presented;
        }
        for (const auto& [name, both] : withheld) {
            if (both.first != both.second) {
                note(world_->errors().status(
                    world_->layerKeeper().setPresented(name, !both.second)));
            }
        }
    }

    bool has(GraftActor actor, TypeIndex type) const {
        return world_->storage().actors().isAlive(actor) && world_->storage().find(actor, type);
    }

    /// What the game has destroyed or removed stays so.
    void editActor(const Kept& kept) {
        const GraftActor actor = kept.actor;
        std::vector<TypeIndex> moving;
        for (const TypeIndex type : typesOf(kept.old, kept.next)) {
            const bool wanted = gives(kept.next, type);
            if (has(actor, type) && wanted) {
                editFields(world_->storage().find(actor, type), kept.old, kept.next,
                           {kept.oldEntry["components"], kept.entry["components"]},
                           [&](std::string_view name, std::string_view path, const Value& value) {
                               return tryTwice([=, this, field = std::string(path)] {
                                   return has(actor, type)
                                              ? writeComponent(*world_, actor, name, field, value)
                                              : Status();
                               });
                           });
            } else if (wanted ? !gives(kept.old, type) : has(actor, type)) {
                moving.push_back(type);
            }
        }
        addAndRemove(kept, std::move(moving));
        editSwitches(kept);
        editPlace(kept);
    }

    void editSwitches(const Kept& kept) {
        for (const bool on : {true, false}) {
            for (const TypeIndex type : (on ? kept.old : kept.next).disabled) {
                if (!lists((on ? kept.next : kept.old).disabled, type) && has(kept.actor, type)) {
                    note(outcomeFor(*world_, kept.actor,
                                    world_->activity().setEnabled(kept.actor, type, on)));
                }
            }
        }
    }

    /// In rounds, since one may require another.
    void addAndRemove(const Kept& kept, std::vector<TypeIndex> types) {
        Status refusal;
        const auto attempt = [&](TypeIndex type) {
            const Part* part = kept.next.find(type);
            const void* value = part != nullptr ? part->value.data() : nullptr;
            const Status status =
                tryTwice([=, this, actor = kept.actor, adds = gives(kept.next, type)] {
                    return outcomeFor(*world_, actor,
                                      adds ? world_->edits().add(actor, type, value)
                                           : world_->edits().remove(actor, type));
                });
            const bool waits = !status && (status.error().code == GRAFT_ERROR_MISSING_REQUIREMENT ||
                                           status.error().code == GRAFT_ERROR_STILL_REQUIRED);
            waits ? void(refusal = status) : note(status);
            return !waits;
        };
        while (!types.empty() && world_->storage().actors().isAlive(kept.actor)) {
            if (std::erase_if(types, attempt) == 0) {
                note(refusal);
                return;
            }
        }
    }

    void editPlace(const Kept& kept) {
        const auto edited = [&](std::string_view key) {
            return world_->storage().actors().isAlive(kept.actor) &&
                   kept.oldEntry[key].text() != kept.entry[key].text();
        };
        if (edited("archetype")) {
            world_->prefabs().tag(kept.actor,
                                  world_->prefabs().find(kept.entry["archetype"].text()));
        }
        if (edited("name")) {
            world_->storage().rename(kept.actor, kept.entry["name"].text());
            ++changes_;
        }
        if (edited("layer")) {
            note(world_->errors().status(
                world_->layerKeeper().move(kept.actor, kept.entry["layer"].text())));
        }
        const bool active = kept.entry["active"].flag(true);
        if (world_->storage().actors().isAlive(kept.actor) &&
            kept.oldEntry["active"].flag(true) != active) {
            note(outcomeFor(*world_, kept.actor, world_->activity().setActive(kept.actor, active)));
        }
    }

    Dispatcher* world_;
    Edition* before_;
    Edition* after_;
    std::string source_;
    SceneDrafts drafts_;
    std::vector<Kept> kept_;
    std::set<GraftActor> doomed_;
    std::vector<std::function<Status()>> secondTries_;
    Recipe oldResources_;
    Recipe resources_;
    std::size_t changes_ = 0;
};

}  // namespace

Status editScene(Dispatcher& world, Scenes::SceneId id, std::shared_ptr<const std::string> text) {
    Scenes::Scene& loaded = *world.scenes().findScene(id);
    const Result<Document> old = Document::parse(*loaded.text, loaded.source);
    const Result<Document> next = Document::parse(*text, loaded.source);
    if (!old || !next) {
        return next ? old.error() : next.error();
    }
    // The old text may name what a reload has taken away since.
    Edition before(world, Reading::forgiving(*old, loaded.unknown), loaded.actors);
    if (before.scene.actors().size() != loaded.actors.size()) {
        return failure(GRAFT_ERROR_DAMAGED, loaded.source,
                       ": its text does not have an entry for each of its actors");
    }
    Edition after(world, Reading(*next, warningsOf(world, loaded)), {});
    SceneEdit edit(world, before, after, loaded.source);
    edit.plan();
    if (after.reading.status()) {
        loaded.text = std::move(text);
        loaded.actors = after.actors;
        loaded.unknown = after.reading.unknown();
        edit.apply();
    }
    return after.reading.status();
}

Status checkScene(Dispatcher& world, const Scenes::Scene& loaded, const std::string& text,
                  const std::vector<GraftActor>& actors) {
    const Result<Document> document = Document::parse(text, loaded.source);
    if (!document) {
        return document.error();
    }
    Edition edition(world, Reading(*document, warningsOf(world, loaded)), actors);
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
