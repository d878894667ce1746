#include "scene/scene_files.hpp"

#include "os/backup.hpp"
#include "os/durable_file.hpp"
#include "os/overwrite.hpp"
#include "scene/scene_drafts.hpp"
#include "scene/scene_version.hpp"
#include "value/json_parser.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>
#include <set>

namespace graft::host {
namespace {

Result<SceneText> textOf(const std::filesystem::path& file) {
    Result<std::string> bytes = readLastWhole(file, Document::mostBytes);
    return bytes ? Result<SceneText>(std::make_shared<const std::string>(std::move(*bytes)))
                 : bytes.error();
}

const std::string& textOnDisk(const Scenes::Scene& scene) {
    return scene.onDisk ? *scene.onDisk : *scene.text;
}

/// An editor knows nothing of the players.
void addPlayersChildren(const Scenes::Scene& scene, std::vector<SceneChild>& children) {
    std::set<GraftActor> ofPlayers;
    for (const auto& [peer, player] : scene.players) {
        ofPlayers.insert(player);
    }
    for (const SceneChild& child : scene.children) {
        if (ofPlayers.contains(child.parent) && ofPlayers.insert(child.actor).second) {
            children.push_back(child);
        }
    }
}

Error entriesWithoutActors() {
    return failure(GRAFT_ERROR_INVALID_ARGUMENT, "each entry of the scene needs an actor");
}

}  // namespace

bool SceneFiles::askForPlugins(const Status& status, std::string_view text) const {
    if (status || (status.error().code != GRAFT_ERROR_UNKNOWN_TYPE &&
                   status.error().code != GRAFT_ERROR_UNKNOWN_ARCHETYPE)) {
        return false;
    }
    const std::set<std::string> prefixes = prefixesIn(text);
    std::set<std::string> names;
    for (const auto& plugin : plugins_->unloadedStandard()) {
        if (std::ranges::any_of(prefixes, [&](const std::string& prefix) {
                return isTypoOf(prefix, plugin.first);
            })) {
            names.insert(plugin.first);
        }
    }
    plugins_->loadStandard(names);
    return !names.empty();
}

void SceneFiles::follow(Scenes::SceneId id, bool codeChanged) const {
    Scenes::Scene* scene = world_.scenes.findScene(id);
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
    const bool hasNewStamp = std::exchange(scene->stamp, stamp) != stamp;
    scene->refused = false;
    if (file && file->bytes == textOnDisk(*scene) && (!mayFitNow || scene->unknown.empty())) {
        return;
    }
    const SceneText text = std::make_shared<const std::string>(file ? std::move(file->bytes) : "");
    const Status status = file ? inputs_.change(id, *text) : file.error();
    if (!status) {
        scene->refused = true;  // Only `validate` has run, which may not unload it.
        if (hasNewStamp && !askForPlugins(status, *text)) {
            world_.logger.write(LogLevel::error, concat("refused: ", status.error().message));
        }
    }
}

AbsentNames SceneFiles::absentNames() const {
    // A running frame or callback may hold on to the catalog's entries.
    return {*plugins_, !invoker_->inFrame() && !invoker_->inCallback()};
}

Status SceneFiles::add(Scenes::Scene loaded, std::span<const Scenes::SceneId> replaced) const {
    if (!loaded.file.empty()) {
        invoker_->environment().assets.addFolder(loaded.file.parent_path());
    }
    const Result<Document> document = Document::parse(*loaded.text, loaded.source, "actors");
    if (!document) {
        return document.error();
    }
    AbsentNames names = absentNames();
    SceneVersion version(world_, *document, loaded, Applied::no, {}, names);
    SceneDrafts drafts(world_, version);
    version.actors.reserve(version.scene.entryCount());
    for (std::size_t index = 0; index < version.scene.entryCount(); ++index) {
        version.actors.push_back(drafts.begin(index));
    }
    drafts.fill();
    SceneValues::Recipe resources = version.values.resources(SceneValues::Base::world);
    if (!version.reading.status()) {
        return version.reading.status();
    }
    if (!replaced.empty()) {
        if (const Status complete = drafts.checkComplete(); !complete) {
            return within(complete.error(), document->source(), ": ");
        }
        world_.scenes.unload(replaced);
        resources = version.values.resources(SceneValues::Base::world);  // Hooks have run.
    }
    names.log(world_.logger, loaded.source);
    Status status = drafts.definePrefabs();
    status = status ? drafts.setResources(resources) : status;
    status = status ? drafts.setLayers() : status;
    if (status) {
        loaded.actors = std::move(version.actors);
        loaded.children = version.values.references().children();
        loaded.persistent = version.scene.root()["persistent"].flag();
        loaded.unknown = version.reading.unknown();
        const Scenes::SceneId id =
            world_.scenes.addScene(std::move(loaded), version.values.player());
        status =
            withRollback([&] { return drafts.commit(); }, [&] { world_.scenes.forgetScene(id); });
    }
    return status ? status : within(status.error(), document->source(), ": ");
}

Status SceneFiles::check(const Scenes::Scene& loaded, const std::string& text,
                         const std::vector<GraftActor>& actors,
                         const KnownChildren& children) const {
    const Result<Document> document = Document::parse(text, loaded.source, "actors");
    if (!document) {
        return document.error();
    }
    AbsentNames names = absentNames();
    SceneVersion version(world_, *document, loaded, Applied::no, actors, names);
    if (!version.reading.status() || !version.hasActorForEachEntry()) {
        return version.reading.status() ? entriesWithoutActors() : version.reading.status();
    }
    version.addChildren(children);
    version.values.prefabs();
    version.values.resources(SceneValues::Base::defaults);
    for (std::size_t index = 0; index < version.scene.entryCount(); ++index) {
        const Node entry = version.scene.entry(index);
        if (!version.values.trees().isTree(entry)) {
            version.values.actor(entry);
            continue;
        }
        const SceneTree tree = version.values.trees().ofEntry(entry);
        const std::vector<GraftActor> members = children.actorsOf(tree, actors[index]);
        for (PlaceInTree place{&tree, members}; place.index < members.size(); ++place.index) {
            version.values.actor(place);
        }
    }
    return version.reading.status();
}

Result<Instance> SceneFiles::authoredValue(const Document& document, const Scenes::Scene& scene,
                                           GraftActor actor, const Value& entry,
                                           TypeIndex type) const {
    AbsentNames names = absentNames();
    SceneVersion version(world_, document, {}, Applied::yes, scene.actors, names);
    if (!version.hasActorForEachEntry()) {
        return entriesWithoutActors();
    }
    const Node given = version.scene.root().at(entry);
    if (scene.children.empty()) {
        return version.values.valueOf(given, type);
    }
    const KnownChildren children(scene.children);
    version.addChildren(children);
    GraftActor root = actor;
    for (auto child = scene.children.rbegin(); child != scene.children.rend(); ++child) {
        root = child->actor == root ? child->parent : root;
    }
    const auto index =
        static_cast<std::size_t>(std::ranges::find(scene.actors, root) - scene.actors.begin());
    if (index == scene.actors.size()) {
        return version.values.valueOf(given, type);
    }
    const SceneTree tree = version.values.trees().ofEntry(version.scene.entry(index));
    const std::vector<GraftActor> members = children.actorsOf(tree, root);
    const auto member =
        static_cast<std::size_t>(std::ranges::find(members, actor) - members.begin());
    return version.values.valueOf(
        given, type, member < members.size() ? PlaceInTree{&tree, members, member} : PlaceInTree{});
}

Status SceneFiles::change(Scenes::SceneId id, const SceneText& text) const {
    return editScene(world_, id, text, absentNames());
}

Status SceneFiles::load(Scenes::Scene scene) const {
    scene.name = invoker_->environment().assets.nameFor(pathFromUtf8(scene.source));
    const Status status = inputs_.add(scene);
    return askForPlugins(status, *scene.text) ? inputs_.add(scene) : status;
}

Status SceneFiles::loadFile(const std::filesystem::path& file, bool strict) const {
    const std::optional<FileStamp> stamp = stampOf(file);
    const Result<SceneText> text = textOf(file);
    if (!text) {
        return text.error();
    }
    // A pipe cannot be read again.
    return load({.source = utf8Of(file),
                 .text = *text,
                 .strict = strict,
                 .file = stamp ? absolutePathOf(file) : "",
                 .stamp = stamp});
}

Status SceneFiles::reload(std::string_view source, std::optional<std::string_view> text) const {
    const std::vector<Scenes::SceneId> ids = world_.scenes.scenesFrom(source);
    Status status = ids.empty() ? errors_->status(world_.scenes.unknownScene(source)) : Status();
    for (auto id = ids.begin(); status && id != ids.end(); ++id) {
        const Scenes::Scene* scene = world_.scenes.findScene(*id);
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
        status = next ? inputs_.change(*id, **next) : next.error();
        status = next && askForPlugins(status, **next) ? inputs_.change(*id, **next) : status;
    }
    return status;
}

Status SceneFiles::save(std::string_view source, const SceneText& text,
                        const std::vector<GraftActor>& actors,
                        std::vector<SceneChild> children) const {
    const std::vector<Scenes::SceneId> ids = world_.scenes.scenesFrom(source);
    const Scenes::Scene* scene = ids.size() == 1 ? world_.scenes.findScene(ids.front()) : nullptr;
    if (scene == nullptr || scene->file.empty() || !scene->text) {
        return failure(GRAFT_ERROR_UNKNOWN_SCENE, source,
                       " is not loaded from a file, or more than once");
    }
    if (const Result<SceneText> now = textOf(scene->file); now && **now != textOnDisk(*scene)) {
        return failure(GRAFT_ERROR_WRONG_PHASE, source,
                       " has edits that have not been applied, and would lose them");
    }
    Status status = check(*scene, *text, actors, KnownChildren(children));
    if (status && losesComments(textOnDisk(*scene), *text)) {
        const Result<std::filesystem::path> backup = writeBackup(scene->file, textOnDisk(*scene));
        status = backup ? Status() : backup.error();
    }
    status = status ? writeDurably(scene->file, *text) : status;
    invoker_->environment().assets.refresh();  // Gameplay may load it again at once.
    addPlayersChildren(*scene, children);
    return status ? inputs_.adopt(ids.front(), *text, actors, children) : status;
}

void SceneFiles::followAll(bool codeChanged) const {
    // By id, since a hook may load or unload scenes.
    const auto& scenes = world_.scenes.all();
    for (Scenes::SceneId id = 0; scenes.upper_bound(id) != scenes.end();) {
        id = scenes.upper_bound(id)->first;
        follow(id, codeChanged);
    }
}

}  // namespace graft::host
