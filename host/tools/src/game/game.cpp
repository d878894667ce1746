#include "game/game.hpp"

#include "scene/json_schema.hpp"
#include "scene/saving.hpp"

#include <graft/host/paths.hpp>

namespace graft::tools {

const GraftBudgetApi& budgetOf(host::World& world) {
    GraftWorld* const context = world.view().context();
    const void* table = nullptr;
    context->api->extension(context, idOf(GRAFT_BUDGET_EXTENSION), GRAFT_BUDGET_VERSION, &table);
    return *static_cast<const GraftBudgetApi*>(table);
}

Game::Game(host::World& world, Services& services) : services_(&services), edit_(&world) {
    scriptLimits_.structSize = sizeof(scriptLimits_);
    budgetOf(world).scriptLimits(world.view().context(), &scriptLimits_);
}

Game::~Game() {
    if (isPlay()) {
        (void)stop();
    }
    if (setup_.warnsOfUnsavedEdits && !editHasOpened_ && hasUnsavedEdits()) {
        edit_->view().log("the scene's edits were not saved", LogLevel::warning);
    }
}

void Game::begin(WorldSetup setup) {
    followOpening();
    setup_ = std::move(setup);
    playsCopy_ = setup_.play && setup_.play->start == PlayOptions::Start::copy;
    if (setup_.play && setup_.play->start == PlayOptions::Start::save && !opened_) {
        keepOpenedSave();
    }
    ++services_->worlds;
    ++services_->changes;
}

void Game::keepOpenedSave() {
    if (setup_.play) {
        opened_ = edit_->saveBytes(host::SaveFormat::snapshot);
    }
}

host::Status Game::keepHistory() {
    keepsHistory_ = setup_.history.frames != 0;
    host::Status status;
    for (host::World* world : {edit_, play_}) {
        if (status && keepsHistory_ && world != nullptr && !world->history().isKept) {
            status = world->keepHistory(setup_.history);
        }
    }
    return status;
}

void Game::warnUnless(const host::Status& status) const {
    if (!status) {
        world().view().log(status.error().message, LogLevel::warning);
    }
}

bool Game::isReplaying() const {
    const host::HistoryStatus history = world().history();
    return history.canReplay && !history.edited;
}

host::Report Game::reload(const std::vector<std::string>& plugins, host::Force force) {
    services_->followBuilder();
    host::Report report = runtime().reload(plugins, force);
    warnUnless(updateSchema());
    return report;
}

host::Report Game::applyChanges() {
    followOpening();
    host::Report report = services_->applyChanges();
    warnUnless(followScenes());
    warnUnless(updateSchema());
    return report;
}

host::Status Game::updateSchema() {
    if (!setup_.schema) {
        return {};
    }
    std::string plugins;
    for (const host::PluginStatus& plugin : runtime().plugins()) {
        if (plugin.state != host::PluginState::unloaded) {
            plugins.append(plugin.name)
                .append(" ")
                .append(std::to_string(plugin.generation))
                .append(" ");
        }
    }
    return std::exchange(schemaPlugins_, plugins) != plugins
               ? writeSceneSchema(world(), *setup_.schema)
               : host::Status();
}

host::Status Game::followScenes() {
    edits_.followScenes(*edit_);
    const host::Status status = restart_ ? restart_->followScenes(edits_) : host::Status();
    return status && follower_ ? follower_->follow(*edit_, edits_, *play_) : status;
}

bool Game::hasUnsavedEdits() const {
    const bool hasEdits = edits_.anyUnsaved(edit_->frame());
    if (!hasEdits && !hasUndone_) {
        return false;
    }
    const std::vector<host::Survey::SceneInfo> scenes = scenesWithFiles(*edit_);
    return hasEdits ? !scenes.empty() : std::ranges::any_of(scenes, isBehindItsFile);
}

host::Result<std::string> Game::undoOrRedo(bool forward) {
    if (isPlay()) {
        return host::Error{GRAFT_ERROR_WRONG_PHASE, "edits are undone in Edit; `stop` ends Play"};
    }
    host::Result<std::string> label = forward ? undo_.redo() : undo_.undo();
    hasUndone_ = hasUndone_ || label;
    for (const auto& [layer, presented] : peeks_) {
        warnUnless(edit_->setPresented(layer, presented));
    }
    return label;
}

host::Status Game::present(const std::string& layer, bool presented) {
    if (!isPlay()) {
        peeks_.erase(layer);
    }
    return world().setPresented(layer, presented);
}

host::Status Game::peek(const std::string& layer, bool presented) {
    host::Status status = world().setPresented(layer, presented);
    if (status && !isPlay()) {
        peeks_[layer] = presented;
    }
    return status;
}

void Game::followFlow() {
    const host::FlowEvents events = world().takeFlowEvents();
    followOpening();
    if (hasQuit_ = events.wantsToQuit; hasQuit_) {
        world().view().log("the game has quit");
    }
    flow_.wantsToQuit = flow_.wantsToQuit || hasQuit_;
}

host::Status Game::advance() try {
    constexpr std::size_t mostKept = 300;
    const auto start = std::chrono::steady_clock::now();
    host::Status status = runFrame();
    frameSeconds_.push_back(
        std::chrono::duration<float>(std::chrono::steady_clock::now() - start).count());
    if (frameSeconds_.size() > mostKept) {
        frameSeconds_.pop_front();
    }
    return status;
} catch (const std::bad_alloc&) {
    return host::Error{GRAFT_ERROR_OUT_OF_MEMORY, "memory ran out"};
}

host::Status Game::runFrame() {
    hasQuit_ = false;
    followOpening();
    if (!isReplaying()) {
        if (!isPlay()) {
            edits_.beginFrame(*edit_);
        }
        host::Status status = world().step(setup_.dt);
        followFlow();
        warnUnless(restart_ ? restart_->catchUp(*this) : host::Status());
        return status;
    }
    const host::Result<host::Replayed> replayed = replay(1);
    diverged_ = diverged_ || (replayed && replayed->difference);
    return replayed ? host::Status() : replayed.error();
}

void Game::jump(std::uint64_t framesAhead, const std::function<bool()>& move) {
    if (!isPlay()) {
        edits_.followJump(*edit_, framesAhead, move);
        return;
    }
    const bool wasEdited = play_->history().edited;
    const bool differs = move();
    if (restart_) {
        restart_->followJump(edits_, wasEdited || differs);
    }
}

host::Result<host::Rewound> Game::rewind(std::uint64_t frames, host::Force force) {
    host::Result<host::Rewound> rewound = host::Error();
    jump(0, [&] {
        rewound = world().rewind(frames, force);
        return false;
    });
    return rewound;
}

host::Result<host::Replayed> Game::replay(std::uint64_t frames) {
    host::Result<host::Replayed> replayed = host::Error();
    jump(frames, [&] {
        replayed = world().replay(frames);
        return replayed && replayed->difference;
    });
    return replayed;
}

host::Result<host::World*> Game::makePlayWorld() {
    if (playsCopy_) {
        return runtime().copyWorld(*edit_);
    }
    if (!opened_) {
        return &runtime().createWorld({setup_.play->seed});
    }
    // Edit has been through the same reloads, so a loss is one that the user has forced.
    return *opened_ ? runtime().openWorld(**opened_, "Edit's save", host::Force::yes)
                    : opened_->error();
}

host::Status Game::play() {
    if (play_ != nullptr || !setup_.play) {
        return host::Error{GRAFT_ERROR_WRONG_PHASE,
                           play_ != nullptr ? "this is Play already; `stop` ends it"
                                            : "this game has no Play: an engine has to allow it, "
                                              "and a recording cannot follow the game into Play"};
    }
    applyChanges();
    const host::Result<host::World*> made = makePlayWorld();
    if (!made) {
        return made.error();
    }
    play_ = *made;
    handles_.beginPlay();
    if (playsCopy_ || opened_) {
        for (const GraftActor actor : host::Survey(*play_).search()) {
            handles_.pair(actor, actor);
        }
    }
    host::Status status;
    if (!playsCopy_) {
        follower_.emplace(SceneFollower::Texts::leftToRestart);
        status =
            restart_.emplace(*edit_, *play_, handles_, setup_.scenes.strict).loadScenes(edits_);
    }
    if (!status) {
        const bool held = held_;
        warnUnless(stop());
        held_ = held;
        return host::Error{status.error().code, "Play cannot begin: " + status.error().message};
    }
    held_ = false;
    flow_ = {};
    status = restart_ ? restart_->catchUp(*this) : host::Status();
    warnUnless(status);
    const host::Status history = keepsHistory_ ? keepHistory() : host::Status();
    return history ? status : history;
}

host::Status Game::stop() {
    if (play_ == nullptr) {
        return host::Error{GRAFT_ERROR_WRONG_PHASE, "this is Edit; `play` begins Play"};
    }
    host::World& ending = *play_;
    leavePlay();
    return runtime().endWorld(ending);
}

void Game::leavePlay() {
    hold(true);
    restart_.reset();
    follower_.reset();
    handles_.endPlay();
    flow_ = {};
    playHasOpened_ = false;
    play_ = nullptr;
}

void Game::noteEnding(const host::World& world) {
    if (&world == play_) {
        leavePlay();
    } else if (const std::optional<Rescue> rescue =
                   &world == edit_ && setup_.warnsOfUnsavedEdits ? prepareRescue() : std::nullopt) {
        rescue->write(*edit_, "the World is ending");
        edits_ = {};
        hasUndone_ = false;
    }
}

std::optional<Rescue> Game::prepareRescue() {
    if (editHasOpened_) {
        return std::nullopt;
    }
    edits_.followScenes(*edit_);
    if (!hasUnsavedEdits()) {
        return std::nullopt;
    }
    return Rescue(*edit_, host::Survey(*edit_).scenes(), edits_.at(edit_->frame()));
}

void Game::noteOpening(const host::World& world) {
    if (&world == edit_) {
        rescue_ = prepareRescue();
    }
}

// Dragging a number in a game that rolls back in every frame leaves one file, with all such edits.
void Game::noteRolledBack(const host::World& world) {
    std::vector<Edit> undone =
        &world == edit_ ? edits_.takeFrom(world.frame()) : std::vector<Edit>();
    if (std::ranges::none_of(undone, &Edit::isForScene)) {
        return;
    }
    for (Edit& edit : undone) {
        rolledBack_.add(std::move(edit));
    }
    Edits all = edits_;
    for (Edit& edit : rolledBack_.at(UINT64_MAX)) {
        all.add(std::move(edit));
    }
    Rescue(*edit_, host::Survey(*edit_).scenes(), all.at(UINT64_MAX))
        .write(*edit_, "a rollback has undone an edit", &rolledBackCopies_);
}

void Game::noteOpened(const host::World& world) {
    editHasOpened_ = editHasOpened_ || &world == edit_;
    playHasOpened_ = playHasOpened_ || &world == play_;
    if (&world == edit_ && rescue_) {
        std::exchange(rescue_, std::nullopt)->write(*edit_, "a save was opened");
    }
}

// All handles mean other actors now.
void Game::followOpening() {
    if (!editHasOpened_ && !playHasOpened_) {
        return;
    }
    ++services_->worlds;
    ++services_->changes;
    flow_.hasOpened = true;
    if (isPlay()) {
        restart_.reset();
        follower_.emplace(SceneFollower::Texts::followed);
        handles_.beginPlay();
    }
    playHasOpened_ = false;
    if (std::exchange(editHasOpened_, false)) {
        edits_ = {};
        rolledBack_ = {};
        rolledBackCopies_.clear();
        undo_.clear();
        peeks_.clear();
        playsCopy_ = false;
        keepOpenedSave();
    }
}

host::Status Game::reloadScene(const std::string& source) {
    host::Status status = isPlay() ? edit_->reloadScene(source) : host::Status();
    const bool comesFromEdit = restart_ || (follower_ && SceneFollower::serves(*play_, source));
    if (!comesFromEdit || (!status && status.error().code == GRAFT_ERROR_UNKNOWN_SCENE)) {
        status = world().reloadScene(source);
    }
    return status ? followScenes() : status;
}

host::Status Game::unloadScene(const std::string& source) {
    std::string name = source;
    for (const host::Survey::SceneInfo& scene : host::Survey(*edit_).scenes()) {
        std::error_code error;
        if (restart_ &&
            std::filesystem::equivalent(scene.file, host::pathFromUtf8(source), error)) {
            name = scene.source;
        }
    }
    const host::Status status = world().unloadScene(name);
    return status ? followScenes() : status;
}

}  // namespace graft::tools
