#pragma once

#include "lifecycle/scenes.hpp"
#include "scene/scene_values.hpp"

namespace graft::host {

/// A text that has been applied may name what a reload has taken away since, so its mistakes are
/// ignored.
enum class Applied { no, yes };

/// One text of a scene, parsed. `handles` are the actors of its entries, as far as they are known.
struct SceneVersion {
    SceneVersion(const SceneSubsystems& world, const Document& document,
                 const Scenes::Scene& loaded, Applied applied, std::vector<GraftActor> handles,
                 AbsentNames& absent)
        : reading(applied == Applied::yes
                      ? Reading::lenient(document, loaded.unknown)
                      : Reading(document, loaded.strict ? Reading::Warn() : warnIn(world.logger))),
          actors(std::move(handles)),
          values(world, scene, actors, absent,
                 applied == Applied::yes ? AbsentNames::Accept::all
                 : loaded.strict         ? AbsentNames::Accept::known
                                         : AbsentNames::Accept::likely) {}

    static Reading::Warn warnIn(const Logger& logger) {
        return [&logger](std::string_view text) { logger.write(LogLevel::warning, text); };
    }
    bool hasActorForEachEntry() const { return scene.entryCount() == actors.size(); }
    /// For a text whose actors exist: lets references find the children of its entries.
    void addChildren(const KnownChildren& known) {
        for (std::size_t index = 0; hasActorForEachEntry() && index < actors.size(); ++index) {
            if (const Node entry = scene.entry(index); values.trees().isTree(entry)) {
                const SceneTree tree = values.trees().ofEntry(entry);
                values.trees().count(entry, tree);
                values.references().add(entry, tree, known.actorsOf(tree, actors[index]));
            }
        }
    }

    std::string_view playerName() const { return scene.root()["player"].text(); }
    Node playerEntry() const { return scene.root().at(player); }

    Reading reading;
    Scene scene{reading};
    std::vector<GraftActor> actors;
    SceneValues values;
    /// The entry that the player would have.
    Value player = Value::Object{{"archetype", std::string(playerName())}};
};

}  // namespace graft::host
