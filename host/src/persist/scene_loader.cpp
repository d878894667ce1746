#include "persist/scene_loader.hpp"

#include "persist/scene_drafts.hpp"

namespace graft::host {
namespace {

Status setResources(Dispatcher& world, const SceneValues::Recipe& resources) {
    std::ranges::copy(resources.parked,
                      std::back_inserter(world.prefabs().parkedEntries().resources()));
    for (const SceneValues::Part& part : resources.parts) {
        const Cell cell = world.storage().resource(part.type);
        if (cell && !assignValue(cell.schema(), cell.value(), part.value.data())) {
            return valueOperationFailed(cell.schema());
        }
    }
    return {};
}

Status setLayers(Dispatcher& world, const Scene& scene) {
    Status status;
    for (const auto& [name, presented] : scene.layers()) {
        status = status ? world.errors().status(world.layerKeeper().setPresented(name, presented))
                        : status;
    }
    return status;
}

}  // namespace

Reading::Warn warningsOf(const Dispatcher& world, const Scenes::Scene& scene) {
    const auto warn = [&world](std::string_view text) {
        world.environment().logger.write(LogLevel::warning, text);
    };
    return scene.strict ? Reading::Warn() : warn;
}

AbsentNames::Accept toleranceOf(const Scenes::Scene& scene) {
    return scene.strict ? AbsentNames::Accept::known : AbsentNames::Accept::likely;
}

void logAbsent(const Dispatcher& world, std::string_view source, const AbsentNames& absent) {
    constexpr std::size_t mostNamed = 20;
    std::vector<std::string> names(absent.met().begin(), absent.met().end());
    if (names.size() > mostNamed) {
        names.resize(mostNamed);
        names.emplace_back("and more");
    }
    if (!names.empty()) {
        world.environment().logger.write(
            LogLevel::warning,
            concat(source, ": parked until a plugin declares it: ", join(names, ", ")));
    }
}

Status instantiateScene(Dispatcher& world, Scenes::Scene loaded, AbsentNames absent) {
    const Result<Document> document = Document::parse(*loaded.text, loaded.source);
    if (!document) {
        return document.error();
    }
    Reading reading(*document, warningsOf(world, loaded));
    const Scene scene(reading);
    SceneValues values(world, scene, loaded.actors, absent, toleranceOf(loaded));
    SceneDrafts drafts(world, scene, values);
    for (const Node entry : scene.actors()) {
        loaded.actors.push_back(drafts.begin(entry));
    }
    drafts.fill();
    const SceneValues::Recipe resources = values.resources(SceneValues::Base::world);
    if (!reading.status()) {
        return reading.status();
    }
    logAbsent(world, loaded.source, absent);
    Status status = drafts.definePrefabs();
    status = status ? setResources(world, resources) : status;
    status = status ? setLayers(world, scene) : status;
    if (status) {
        const Node player = scene.root()["player"];
        loaded.unknown = reading.unknown();
        world.scenes().addScene(std::move(loaded), player.text().empty()
                                                       ? std::nullopt
                                                       : std::optional(Prefabs::Resolved{
                                                             values.archetypeOf(player),
                                                             world.prefabs().find(player.text())}));
        status = drafts.commit();
    }
    return status ? status : within(status.error(), document->source(), ": ");
}

}  // namespace graft::host
