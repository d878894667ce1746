#include "runtime/scene_files.hpp"

#include "persist/json_parser.hpp"
#include "persist/scene_edit.hpp"
#include "persist/scene_loader.hpp"
#include "persist/scene_needs.hpp"
#include "platform/backup.hpp"
#include "platform/durable_file.hpp"
#include "runtime/world_home.hpp"

#include <graft/host/paths.hpp>

namespace graft::host {
namespace {

Result<SceneText> textOf(const std::filesystem::path& file) {
    Result<std::string> bytes = readFile(file, Document::mostBytes);
    return bytes ? Result<SceneText>(std::make_shared<const std::string>(std::move(*bytes)))
                 : bytes.error();
}

/// The standard plugins that are yet to be loaded.
std::set<std::string> lackingPlugins(const WorldHome::Host& host) {
    const Result<std::vector<std::filesystem::path>> files = listLibraries(host.standardDirectory);
    std::set<std::string> names;
    for (std::size_t i = 0; files && i < files->size(); ++i) {
        if (const std::string name = utf8Of((*files)[i].stem()); host.isLacking({name})) {
            names.insert(name);
        }
    }
    return names;
}

/// Asks for the standard plugins that the text names or nearly names, if it was refused for lack of
/// something.
bool askForPlugins(const WorldHome& home, const Status& status, std::string_view text) {
    if (status || (status.error().code != GRAFT_ERROR_UNKNOWN_TYPE &&
                   status.error().code != GRAFT_ERROR_UNKNOWN_ARCHETYPE)) {
        return false;
    }
    const std::set<std::string> prefixes = prefixesIn(text);
    std::set<std::string> names = lackingPlugins(home.host());
    std::erase_if(names, [&](const std::string& name) {
        return std::ranges::none_of(
            prefixes, [&](const std::string& prefix) { return isSlipOf(prefix, name); });
    });
    home.host().supply(names);
    return !names.empty();
}

/// Gives the outcome of `apply()`, which gets a second try if plugins have been loaded for it.
template <class Apply>
Status withPlugins(const WorldHome& home, std::string_view text, Apply apply) {
    const Status status = apply();
    return askForPlugins(home, status, text) ? apply() : status;
}

void follow(const WorldHome& home, Scenes::SceneId id, bool codeChanged) {
    Dispatcher& world = home.world();
    Scenes::Scene* scene = world.scenes().findScene(id);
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
    const SceneText text = std::make_shared<const std::string>(file ? std::move(file->bytes) : "");
    const Status status = file ? changeScene(home, id, text) : file.error();
    if (!status) {
        scene->refused = true;  // Only `validate` has run, which may not unload it.
        if (isNews && !askForPlugins(home, status, *text)) {
            world.environment().logger.write(LogLevel::error,
                                             concat("refused: ", status.error().message));
        }
    }
}

}  // namespace

AbsentNames absentNamesOf(const WorldHome& home) {
    // A running frame or callback may hold on to the catalog's entries.
    return {home.host().installation->catalog(), [&home] { return lackingPlugins(home.host()); },
            !home.world().inFrame() && !home.world().invoker().inCallback()};
}

Status addScene(const WorldHome& home, const Scenes::Scene& scene) {
    Dispatcher& world = home.world();
    if (!scene.file.empty()) {
        world.environment().assets.addFolder(scene.file.parent_path());
    }
    const auto describe = [&] {
        return Value::List{"loadScene", scene.source, *scene.text, scene.strict,
                           utf8Of(scene.file)};
    };
    return journaled(world.journal(), describe,
                     [&] { return instantiateScene(world, scene, absentNamesOf(home)); });
}

Status changeScene(const WorldHome& home, Scenes::SceneId id, const SceneText& text) {
    Dispatcher& world = home.world();
    // A recording's snapshots have no texts, so the old one goes along, and those of the scenes
    // that may use its prefabs.
    const auto describe = [&] {
        Value::List others;
        for (const auto& [other, scene] : world.scenes().all()) {
            if (other != id && scene.text) {
                others.emplace_back(Value::Object{{"id", other}, {"text", *scene.text}});
            }
        }
        return Value::List{"reloadScene", id, *world.scenes().findScene(id)->text, *text, others};
    };
    return journaled(world.journal(), describe,
                     [&] { return editScene(world, id, text, absentNamesOf(home)); });
}

Status loadScene(const WorldHome& home, const Scenes::Scene& scene) {
    return withPlugins(home, *scene.text, [&] { return addScene(home, scene); });
}

Status loadSceneFile(const WorldHome& home, const std::filesystem::path& file,
                     SceneOptions options) {
    const std::optional<FileStamp> stamp = stampOf(file);
    const Result<SceneText> text = textOf(file);
    if (!text) {
        return text.error();
    }
    // A pipe cannot be read again.
    return loadScene(home, {.source = utf8Of(file),
                            .text = *text,
                            .strict = options.strict,
                            .file = stamp ? std::filesystem::absolute(file) : "",
                            .stamp = stamp});
}

Status reloadScenes(const WorldHome& home, std::string_view source,
                    std::optional<std::string_view> text) {
    Dispatcher& world = home.world();
    const std::vector<Scenes::SceneId> ids = world.scenes().scenesFrom(source);
    Status status =
        ids.empty() ? world.errors().status(world.scenes().unknownScene(source)) : Status();
    for (auto id = ids.begin(); status && id != ids.end(); ++id) {
        const Scenes::Scene* scene = world.scenes().findScene(*id);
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
        status = next ? withPlugins(home, **next, [&] { return changeScene(home, *id, *next); })
                      : next.error();
    }
    return status;
}

Status adoptScene(Dispatcher& world, Scenes::SceneId id, const SceneText& text,
                  const std::vector<GraftActor>& actors) {
    const auto describe = [&] {
        Value::List handles(actors.size());
        std::ranges::transform(actors, handles.begin(),
                               [](GraftActor actor) { return Value::Handle{actor}; });
        return Value::List{"saveScene", id, *text, handles};
    };
    return journaled(world.journal(), describe, [&]() -> Status {
        Scenes::Scene* scene = world.scenes().findScene(id);
        if (scene == nullptr) {
            return failure(GRAFT_ERROR_UNKNOWN_SCENE, "the scene is not loaded");
        }
        scene->text = text;
        scene->actors = actors;
        return {};
    });
}

Status saveSceneFile(const WorldHome& home, std::string_view source, const SceneText& text,
                     const std::vector<GraftActor>& actors) {
    Dispatcher& world = home.world();
    const std::vector<Scenes::SceneId> ids = world.scenes().scenesFrom(source);
    const Scenes::Scene* scene = ids.size() == 1 ? world.scenes().findScene(ids.front()) : nullptr;
    if (scene == nullptr || scene->file.empty() || !scene->text) {
        return failure(GRAFT_ERROR_UNKNOWN_SCENE, source,
                       " is not loaded from a file, or more than once");
    }
    if (const Result<SceneText> now = textOf(scene->file); now && **now != *scene->text) {
        return failure(GRAFT_ERROR_WRONG_PHASE, source,
                       " has edits that have not been applied, and would lose them");
    }
    Status status = checkScene(world, *scene, *text, actors, absentNamesOf(home));
    if (status && hasComments(*scene->text)) {
        const Result<std::filesystem::path> backup = writeBackup(scene->file, *scene->text);
        status = backup ? Status() : backup.error();
    }
    status = status ? writeDurably(scene->file, *text) : status;
    return status ? adoptScene(world, ids.front(), text, actors) : status;
}

void followSceneFiles(const WorldHome& home, bool codeChanged) {
    Dispatcher& world = home.world();
    // By id, since a hook may load or unload scenes.
    for (Scenes::SceneId id = world.scenes().sceneAfter(0); id != 0;
         id = world.scenes().sceneAfter(id)) {
        follow(home, id, codeChanged);
    }
}

}  // namespace graft::host
