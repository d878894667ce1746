#include "runtime/scene_files.hpp"

#include "persist/scene_edit.hpp"
#include "persist/scene_loader.hpp"

namespace graft::host {
namespace {

Result<SceneText> textOf(const std::filesystem::path& file) {
    Result<std::string> bytes = readFile(file, Document::mostBytes);
    return bytes ? Result<SceneText>(std::make_shared<const std::string>(std::move(*bytes)))
                 : bytes.error();
}

void follow(Dispatcher& world, Levels::SceneId id, bool codeChanged) {
    Levels::Scene* scene = world.levels().findScene(id);
    const std::optional<FileStamp> stamp =
        scene != nullptr && !scene->file.empty() ? stampOf(scene->file) : std::nullopt;
    const bool mayFitNow = stamp && codeChanged && (scene->refused || !scene->unknown.empty());
    if (!stamp || (stamp == scene->stamp && !mayFitNow)) {
        return;
    }
    Result<FinishedFile> file = readFinishedFile(scene->file, Document::mostBytes);
    if (!file && file.error().code == GRAFT_ERROR_INCOMPLETE_FILE) {
        return;
    }
    const bool isNews = std::exchange(scene->stamp, stamp) != stamp;
    scene->refused = false;
    if (file && file->bytes == *scene->text && (!mayFitNow || scene->unknown.empty())) {
        return;
    }
    const Status status =
        file ? changeScene(world, id, std::make_shared<const std::string>(std::move(file->bytes)))
             : file.error();
    if (!status) {
        scene->refused = true;  // No hook has run, so the scene is still there.
        if (isNews) {
            world.environment().logger.write(LogLevel::error,
                                             concat("refused: ", status.error().message));
        }
    }
}

}  // namespace

Status addScene(Dispatcher& world, const Levels::Scene& scene) {
    const auto describe = [&] {
        return Value::List{"loadScene", scene.source, *scene.text, scene.strict,
                           scene.file.string()};
    };
    return journaled(world.journal(), describe, [&] { return instantiateScene(world, scene); });
}

Status changeScene(Dispatcher& world, Levels::SceneId id, const SceneText& text) {
    // A recording's snapshots have no texts, so the old one goes along.
    const auto describe = [&] {
        return Value::List{"editScene", id, *world.levels().findScene(id)->text, *text};
    };
    return journaled(world.journal(), describe, [&] { return editScene(world, id, text); });
}

Status loadSceneFile(Dispatcher& world, const std::filesystem::path& file, SceneOptions options) {
    const std::optional<FileStamp> stamp = stampOf(file);
    const Result<SceneText> text = textOf(file);
    if (!text) {
        return text.error();
    }
    // A pipe cannot be read again.
    return addScene(world, {.source = file.string(),
                            .text = *text,
                            .strict = options.strict,
                            .file = stamp ? std::filesystem::absolute(file) : "",
                            .stamp = stamp});
}

Status reloadScenes(Dispatcher& world, std::string_view source,
                    std::optional<std::string_view> text) {
    const std::vector<Levels::SceneId> ids = world.levels().scenesFrom(source);
    Status status =
        ids.empty() ? world.errors().status(world.levels().unknownScene(source)) : Status();
    for (auto id = ids.begin(); status && id != ids.end(); ++id) {
        const Levels::Scene* scene = world.levels().findScene(*id);
        if (scene == nullptr) {
            continue;
        }
        if (!scene->text || (!text && scene->file.empty())) {
            return failure(GRAFT_ERROR_UNSUPPORTED, source,
                           scene->text ? " did not come from a file"
                                       : " came with a save, which does not keep its text");
        }
        const Result<SceneText> next =
            text ? std::make_shared<const std::string>(*text) : textOf(scene->file);
        status = next ? changeScene(world, *id, *next) : next.error();
    }
    return status;
}

void followSceneFiles(Dispatcher& world, bool codeChanged) {
    // By id, since a hook may load or unload scenes.
    for (Levels::SceneId id = world.levels().sceneAfter(0); id != 0;
         id = world.levels().sceneAfter(id)) {
        follow(world, id, codeChanged);
    }
}

}  // namespace graft::host
