#include "api/call_checks.hpp"
#include "os/unloading.hpp"
#include "reload/check.hpp"
#include "reload/code_store.hpp"
#include "reload/loader.hpp"
#include "save/output_files.hpp"

#include <graft/host/runtime.hpp>

#include <list>

namespace graft::host {
namespace {

/// The options of a silent Runtime that runs this one's earlier builds.
RuntimeOptions replayOptionsFor(const RuntimeOptions& options) {
    RuntimeOptions replay{.temporaryDirectory = options.temporaryDirectory,
                          .faults = options.faults,
                          .scriptLimits = options.scriptLimits};
    replay.log = [](const LogEntry& /*entry*/) {};
    replay.workers = 1;
    replay.probeLimit = 0;
    return replay;
}

}  // namespace

RuntimeOptions forShipping(RuntimeOptions options) {
    options.faults.guard = false;
    options.probeLimit = 0;
    options.inPlace = true;
    return options;
}

class Runtime::State : SearchStop {
public:
    using Request = std::function<Report(Loader&)>;

    explicit State(RuntimeOptions options)
        : host_{&environment_,
                &plugins_,
                &outputs_,
                pluginSource(),
                [this] { runDeferred(); },
                replayOptionsFor(options),
                [this](const Module& lender) { return borrow(lender); },
                [this] { return addPassingWorld(); },
                options.saveDirectory.empty() ? "" : absolutePathOf(options.saveDirectory),
                options.saveSlots,
                &observers_},
          reader_(options.temporaryDirectory, options.probeLimit, options.inPlace),
          threadPool_(options.executor == nullptr ? makeThreadPool(options.workers) : nullptr),
          environment_{Logger(observed(options.log ? std::move(options.log) : standardErrorSink())),
                       options.memory != nullptr ? options.memory : &defaultMemory(),
                       options.executor != nullptr ? options.executor : threadPool_.get(),
                       options.profiler, Faults(options.faults)},
          discovery_(plugins_, reader_, options.standardDirectory) {
        environment_.scriptLimits = options.scriptLimits;
        environment_.beforeLink = [this] {
            for (const World& world : worlds_) {
                WorldImpl::of(world).history().beforeLink();
            }
        };
        environment_.onReport = [this](const Report& report) {
            for (RuntimeObserver* observer : observers_) {
                observer->onReport(report);
            }
        };
        for (const std::filesystem::path& folder : options.assetDirectories) {
            environment_.assets.addFolder(folder);
        }
    }

    bool onGameThread() const { return environment_.gate.onGameThread(); }

    /// Runs a request now if plugins can be changed, and otherwise after the frame.
    template <class Body>
    Report submit(Body request) {
        const HostSide hostSide;
        if (!onGameThread()) {
            return refusedFor(notOnGameThread());  // Not logged: the log is the game thread's too.
        }
        if (!plugins_.isBusy()) {
            return runRequest(request);
        }
        deferred_.emplace_back(std::move(request));
        Report report;
        report.outcome = Report::Outcome::deferred;
        return report;
    }

    void runDeferred() {
        if (!plugins_.isBusy()) {
            for (const Request& request : std::exchange(deferred_, {})) {
                runRequest(request);
            }
        }
    }

private:
    friend class Runtime;

    LogSink observed(LogSink sink) {
        return [this, sink = std::move(sink)](const LogEntry& entry) {
            sink(entry);
            for (RuntimeObserver* observer : observers_) {
                observer->onLog(entry);
            }
        };
    }

    /// After its commit, a transaction throws nothing.
    template <class Body>
    Report runRequest(const Body& request) {
        Report report;
        try {
            report = request(loader_);
        } catch (const std::bad_alloc&) {
            report = loader_.refuse(outOfMemory());
        }
        codeStore_.finishRetiring();  // For builds that were opened and then refused.
        return report;
    }

    PluginSource pluginSource() {
        return {[this]() -> Catalog& { return plugins_.catalog(); },
                [this] { return discovery_.unloadedStandardPlugins(); },
                [this](const std::set<std::string>& names) {
                    submit([names](Loader& loader) { return loader.loadStandard(names); });
                }};
    }

    /// See OutputFiles::FindRole.
    std::string roleOf(const std::filesystem::path& file) const {
        for (const World& world : worlds_) {
            WorldImpl& impl = WorldImpl::of(world);
            for (const auto& [id, scene] : impl.contents().scenes.all()) {
                if (isSameFile(scene.file, file)) {
                    return "a scene that is loaded";
                }
            }
            if (isSameFile(impl.history().replayedFile(), file)) {
                return "the recording that is replayed";
            }
            if (isSameFile(impl.history().recordedFile(), file)) {
                return "the recording that is being written";
            }
        }
        for (const PluginStatus& plugin : plugins_.statuses()) {
            if (isSameFile(plugin.file, file)) {
                return concat("the plugin ", plugin.name);
            }
        }
        const std::string_view asset = environment_.assets.nameOf(file);
        return asset.empty() ? "" : concat("the asset ", asset);
    }

    /// A replay cannot repeat a resume, so each history treats it as a jump.
    Report resume(std::string_view plugin) {
        Module* const module = plugins_.find(plugin);
        if (module == nullptr || !module->build().isSuspended()) {
            return loader_.resume(plugin);
        }
        for (const World& world : worlds_) {
            History& history = WorldImpl::of(world).history();
            if (history.isAttached()) {
                history.beforeInput();
            }
            history.detach();
        }
        Report report = runRequest([&](Loader& loader) { return loader.resume(plugin); });
        for (const World& world : worlds_) {
            WorldImpl::of(world).history().attach(true);
        }
        return report;
    }

    /// Counts new builds and changed assets. A refused scene may have been waiting for either.
    std::uint64_t countChanges() const {
        return plugins_.countBuilds() + environment_.assets.revision();
    }

    Report applyChanges() {
        constexpr std::size_t assetsAtOnce = 8;  // Each costs a few system calls.
        environment_.assets.refresh(watching_ ? assetsAtOnce : 0);
        Report report = loader_.applyWatched();
        const std::uint64_t changes = countChanges();
        const bool codeChanged = std::exchange(changesSeen_, changes) != changes;
        for (auto world = worlds_.begin(); watching_ && world != worlds_.end(); ++world) {
            const ScopedCount busy = environment_.gate.occupy();
            // A rewound World first has to replay the scene edits that it recorded.
            if (WorldImpl& impl = WorldImpl::of(*world); !impl.history().timeline().hasFuture()) {
                impl.sceneFiles().followAll(codeChanged);
            }
        }
        return report;
    }

    World& addWorld() { return worlds_.emplace_back(std::make_unique<WorldImpl>(host_)); }

    std::shared_ptr<World> addPassingWorld() {
        World& world = addWorld();
        WorldImpl::of(world).restorable().keepPluginsOut();
        return {&world,
                [this, place = std::prev(worlds_.end())](World* /*world*/) { endWorld(place); }};
    }

    Report borrow(const Module& lender) {
        std::vector<Result<std::unique_ptr<Module>>> modules;
        modules.emplace_back(Module::borrow(lender, environment_));
        return loader_.link(std::move(modules));
    }

    void endWorld(std::list<World>::iterator world) {
        for (RuntimeObserver* observer : observers_) {
            observer->onWorldEnding(*world);
        }
        WorldImpl& impl = WorldImpl::of(*world);
        if (const Status status = impl.history().stopRecording(); !status) {
            environment_.logger.write(LogLevel::error, status.error().message);
        }
        impl.history().detach();
        plugins_.endWorld(impl.world());
        worlds_.erase(world);
    }

    /// `what` begins the message, as in "an asset can be set".
    Status checkBetweenFrames(std::string_view what) const {
        if (!onGameThread()) {
            return notOnGameThread();
        }
        return plugins_.isBusy() ? failure(GRAFT_ERROR_WRONG_PHASE, what, " only between frames")
                                 : Status();
    }

    /// Gives a new World, if the report of `fill(World&)` says that it has been filled.
    template <class Fill>
    Result<World*> restoreWorld(Fill fill) {
        const HostSide hostSide;
        if (const Status status = checkBetweenFrames("a World can be restored"); !status) {
            return status.error();
        }
        World& world = addWorld();
        WorldImpl::of(world).restorable().keepPluginsOut();
        const Report report = fill(world);
        if (!report) {
            endWorld(std::prev(worlds_.end()));
            return Error(report.refusals.front());
        }
        return &world;
    }

    HostInUse hostInUse_;
    std::vector<RuntimeObserver*> observers_;
    WorldHost host_;
    PluginReader reader_;
    std::unique_ptr<Executor> threadPool_;
    Environment environment_;
    CodeStore codeStore_{environment_};
    RunningPlugins plugins_{environment_, reader_, codeStore_};
    Discovery discovery_;
    Loader loader_{plugins_, discovery_};
    std::vector<Request> deferred_;
    std::list<World> worlds_;
    OutputFiles outputs_{[this](const std::filesystem::path& file) { return roleOf(file); }};
    bool watching_ = false;
    /// `countChanges` when the scene files were last looked at.
    std::uint64_t changesSeen_ = 0;
};

Runtime::Runtime(RuntimeOptions options) : state_(std::make_unique<State>(std::move(options))) {}

Runtime::~Runtime() {
    state_->environment_.gate.adopt();
    // First, so that teardown hooks can still reach everything.
    while (!state_->worlds_.empty()) {
        state_->endWorld(std::prev(state_->worlds_.end()));
    }
    for (RuntimeObserver* observer : std::exchange(state_->observers_, {})) {
        observer->onRuntimeEnding();
    }
}

Status Runtime::adoptThread() {
    if (state_->environment_.gate.isBusy()) {
        return failure(GRAFT_ERROR_WRONG_PHASE, "the game thread can change only between frames");
    }
    state_->environment_.gate.adopt();
    return {};
}

Status Runtime::setProfiler(Profiler* profiler) {
    Status status = state_->checkBetweenFrames("the profiler can change");
    if (status) {
        state_->environment_.profiler = profiler;
    }
    return status;
}

Status Runtime::checkBetweenFrames(std::string_view what) const {
    return state_->checkBetweenFrames(what);
}

Profiler* Runtime::profiler() const {
    return state_->environment_.profiler;
}

void Runtime::addObserver(RuntimeObserver& observer) {
    state_->observers_.push_back(&observer);
}

void Runtime::removeObserver(RuntimeObserver& observer) {
    std::erase(state_->observers_, &observer);
}

void Runtime::log(const LogEntry& entry) {
    state_->environment_.logger.named(std::string(entry.source)).write(entry.level, entry.text);
}

World& Runtime::createWorld(WorldOptions options) {
    World& world = state_->addWorld();
    WorldImpl::of(world).restorable().start(options.seed);
    return world;
}

Result<World*> Runtime::openWorld(const std::filesystem::path& save, Force force) {
    return state_->restoreWorld([&](World& world) { return world.open(save, force); });
}

Result<World*> Runtime::openWorld(std::string_view bytes, std::string_view source, Force force) {
    return state_->restoreWorld(
        [&](World& world) { return world.openBytes(bytes, source, force); });
}

Result<World*> Runtime::openRecordedWorld(const std::filesystem::path& recording, Force force) {
    return state_->restoreWorld(
        [&](World& world) { return world.openRecording(recording, force); });
}

Result<World*> Runtime::copyWorld(World& original) {
    return state_->restoreWorld([&](World& copy) {
        const Result<Checkpoint> state = WorldImpl::of(original).restorable().snapshot();
        return state ? WorldImpl::of(copy).restorable().restore(*state, Loss::refuse, nullptr)
                     : refusedFor(state.error());
    });
}

Status Runtime::endWorld(World& world) {
    if (!state_->onGameThread()) {
        return notOnGameThread();
    }
    const auto found =
        std::ranges::find_if(state_->worlds_, [&](const World& each) { return &each == &world; });
    if (found == state_->worlds_.end()) {
        return failure(GRAFT_ERROR_INVALID_ARGUMENT, "the World is not one of this Runtime's");
    }
    if (state_->plugins_.isBusy()) {
        return failure(GRAFT_ERROR_WRONG_PHASE, "a World cannot be ended from a callback");
    }
    state_->endWorld(found);
    return {};
}

Report Runtime::loadDirectories(const std::vector<std::filesystem::path>& directories) {
    return state_->submit([this, directories](Loader& loader) {
        for (const std::filesystem::path& folder : directories) {
            state_->environment_.assets.addFolder(folder, true);
        }
        return loader.loadDirectories(directories);
    });
}

Report Runtime::load(std::string_view plugin, Force force) {
    return state_->submit([name = std::string(plugin), force](Loader& loader) {
        return loader.load(name, lossUnder(force));
    });
}

Report Runtime::link(const GraftPlugin& plugin) {
    return link(std::span(&plugin, 1));
}

Report Runtime::link(std::span<const GraftPlugin> plugins) {
    if (!state_->onGameThread()) {
        return refusedFor(notOnGameThread());
    }
    // They are described now, since what they refer to need not last until the end of the frame.
    auto modules = std::make_shared<std::vector<Result<std::unique_ptr<Module>>>>();
    for (const GraftPlugin& plugin : plugins) {
        modules->push_back(Module::link(plugin, state_->environment_));
    }
    return state_->submit([modules](Loader& loader) { return loader.link(std::move(*modules)); });
}

Report Runtime::reload(const std::vector<std::string>& plugins, Force force) {
    return state_->submit([this, plugins, force](Loader& loader) {
        state_->environment_.assets.refresh(plugins.empty() ? SIZE_MAX : 0);
        return loader.reload(plugins, lossUnder(force));
    });
}

Report Runtime::unload(std::string_view plugin, Cascade cascade) {
    return state_->submit([name = std::string(plugin), cascade](Loader& loader) {
        return loader.unload(name, cascade == Cascade::yes);
    });
}

Report Runtime::resume(std::string_view plugin) {
    return state_->submit(
        [this, name = std::string(plugin)](Loader& /*loader*/) { return state_->resume(name); });
}

Status Runtime::setAsset(std::string_view name, std::string bytes) {
    const Status status = state_->checkBetweenFrames("an asset can be set");
    return status ? state_->environment_.assets.set(name, std::move(bytes)) : status;
}

Result<std::filesystem::path> Runtime::findAsset(std::string_view name) const {
    return state_->environment_.assets.find(name);
}

void Runtime::watch() {
    state_->discovery_.startWatching();
    state_->watching_ = true;
    state_->changesSeen_ = state_->countChanges();
}

void Runtime::holdLibraries(bool holds) {
    state_->discovery_.holdLibraries(holds);
}

Report Runtime::applyChanges() {
    return state_->submit([this](Loader& /*loader*/) { return state_->applyChanges(); });
}

const Report& Runtime::lastReport() const {
    return state_->loader_.lastReport();
}

std::vector<PluginStatus> Runtime::plugins() const {
    return state_->plugins_.statuses();
}

Result<PluginContents> Runtime::inspect(const std::filesystem::path& file) {
    if (!state_->onGameThread()) {
        return notOnGameThread();
    }
    const HostSide hostSide;
    Result<PluginContents> contents =
        inspectPlugin(file, state_->reader_, state_->codeStore_, state_->environment_);
    state_->codeStore_.finishRetiring();
    return contents;
}

Report Runtime::check(const std::filesystem::path& before, const std::filesystem::path& after) {
    const HostSide hostSide;
    if (!state_->onGameThread()) {
        return refusedFor(notOnGameThread());
    }
    Report report =
        checkReload(before, after, state_->reader_, state_->codeStore_, state_->environment_);
    state_->codeStore_.finishRetiring();
    return report;
}

}  // namespace graft::host
