#include "persist/scene_edit.hpp"

#include "persist/by_name.hpp"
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

/// One struct, as a text of the scene makes it.
struct Wording {
    Wording part(const Field& field) const {
        return {value->find(field.name), text != nullptr ? text->find(field.name) : nullptr};
    }

    const Value* value;
    /// What its own entry spells out of it. Null if nothing.
    const Value* text;
};

/// Calls `write(path, value)` for each field that differs. It looks into nested structs, so that an
/// edit of one coordinate leaves the others to the game. The old text is read with today's
/// defaults, which the World may never have had, so a field that is spelled out anew is compared
/// with `live`.
template <class Write>
void forEachEdited(const Type& type, Wording before, Wording after, const Value& live,
                   const std::string& prefix, Write write) {
    for (const Field& field : type.fields) {
        const Wording old = before.part(field);
        const Wording next = after.part(field);
        const Value* now = live.find(field.name);
        if (old.value == nullptr || next.value == nullptr || now == nullptr) {
            continue;
        }
        if (const Type& inner = neutralOf(*field.type); inner.kind == Kind::structure) {
            forEachEdited(inner, old, next, *now, concat(prefix, field.name, "."), write);
        } else if (*old.value != *next.value ||
                   (old.text == nullptr && next.text != nullptr && *now != *next.value)) {
            write(prefix + field.name, *next.value);
        }
    }
}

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
        return types;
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
                note(world_->errors().status(world_->levels().setPresented(name, !both.second)));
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
            const bool declared = catalog().archetype(kept.next.archetype).declares(type);
            const bool wanted = declared || kept.next.find(type) != nullptr;
            if (has(actor, type) && wanted) {
                editFields(world_->storage().find(actor, type), kept.old, kept.next,
                           {kept.oldEntry["components"], kept.entry["components"]},
                           [&](std::string_view name, std::string_view path, const Value& value) {
                               return has(actor, type)
                                          ? writeComponent(*world_, actor, name, path, value)
                                          : Status();
                           });
            } else if (wanted ? !declared && kept.old.find(type) == nullptr : has(actor, type)) {
                moving.push_back(type);
            }
        }
        addAndRemove(kept, std::move(moving));
        editPlace(kept);
    }

    /// In rounds, since one may require another.
    void addAndRemove(const Kept& kept, std::vector<TypeIndex> types) {
        Status refusal;
        const auto attempt = [&](TypeIndex type) {
            const Part* part = kept.next.find(type);
            const Status status = outcomeFor(
                *world_, kept.actor,
                part != nullptr ? world_->edits().add(kept.actor, type, part->value.data())
                                : world_->edits().remove(kept.actor, type));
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
                world_->levels().moveToLayer(kept.actor, kept.entry["layer"].text())));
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
    Recipe oldResources_;
    Recipe resources_;
    std::size_t changes_ = 0;
};

}  // namespace

Status editScene(Dispatcher& world, Levels::SceneId id, std::shared_ptr<const std::string> text) {
    Levels::Scene& loaded = *world.levels().findScene(id);
    const Result<Document> old = Document::parse(*loaded.text, loaded.source);
    const Result<Document> next = Document::parse(*text, loaded.source);
    if (!old || !next) {
        return next ? old.error() : next.error();
    }
    // The old text may name what a reload has taken away since.
    Edition before(world, Reading::forgiving(*old, loaded.unknown), loaded.actors);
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

}  // namespace graft::host
