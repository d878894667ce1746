#include "modules/check.hpp"
#include "modules/loader.hpp"
#include "runtime/contents.hpp"
#include "runtime/history.hpp"
#include "runtime/outputs.hpp"
#include "runtime/scene_files.hpp"
#include "runtime/threads.hpp"
#include "runtime/world_calls.hpp"

#include <graft/host/runtime.hpp>

#include <list>

namespace graft::host {

namespace {

/// It is not logged, since the log belongs to the game thread too.
Report wrongThread() {
    return refusedFor(notOnGameThread());
}

/// What a Runtime for earlier builds has in common with this one.
RuntimeOptions inheritedFrom(const RuntimeOptions& options) {
    return {.temporaryDirectory = options.temporaryDirectory, .faults = options.faults};
}

}  // namespace

RuntimeOptions forShipping(RuntimeOptions options) {
    options.faults.guard = false;
    options.probeLimit = 0;
    options.inPlace = true;
    return options;
}

class Runtime::State {
public:
    using Request = std::function<Report(Loader&)>;

    explicit State(RuntimeOptions options)
        : host_{&installation_,
                &outputs_,
                [this] { runDeferred(); },
                [this](const std::set<std::string>& names) { return loader_.isLacking(names); },
                [this](const std::set<std::string>& names) { supply(names); },
                inheritedFrom(options),
                options.standardDirectory},
          maker_(std::move(options.temporaryDirectory), options.probeLimit, options.inPlace),
          threadPool_(options.executor == nullptr ? makeThreadPool(options.workers) : nullptr),
          environment_{Logger(options.log ? std::move(options.log) : standardErrorSink()),
                       options.memory != nullptr ? options.memory : std::pmr::new_delete_resource(),
                       options.executor != nullptr ? options.executor : threadPool_.get(),
                       options.profiler, Faults(options.faults)},
          loader_(installation_, maker_, options.standardDirectory) {
        for (const std::filesystem::path& folder : options.assetDirectories) {
            environment_.assets.addFolder(folder);
        }
    }

    bool onGameThread() const { return environment_.gate.onGameThread(); }

    /// Runs a request now if plugins can be changed, and otherwise after the frame.
    template <class Call>
    Report submit(Call request) {
        const HostSide hostSide;
        if (!onGameThread()) {
            return wrongThread();
        }
        if (!installation_.isBusy()) {
            return carryOut(request);
        }
        deferred_.emplace_back(std::move(request));
        Report report;
        report.outcome = Report::Outcome::deferred;
        return report;
    }

    void runDeferred() {
        if (!installation_.isBusy()) {
            for (const Request& request : std::exchange(deferred_, {})) {
                carryOut(request);
            }
        }
    }

private:
    friend class Runtime;

    /// After its commit, a transaction throws nothing.
    template <class Call>
    Report carryOut(const Call& request) {
        try {
            return request(loader_);
        } catch (const std::bad_alloc&) {
            return loader_.refuse({GRAFT_ERROR_OUT_OF_MEMORY, "memory ran out"});
        }
    }

    void supply(const std::set<std::string>& names) {
        submit([names](Loader& loader) { return loader.supply(names); });
    }

    /// No input repeats it, so each World's history takes a last look before it, and jumps.
    Report resume(std::string_view plugin) {
        Module* const module = installation_.find(plugin);
        if (module == nullptr || !module->build().isSuspended()) {
            return loader_.resume(plugin);
        }
        for (const World& world : worlds_) {
            if (Journal* journal = WorldHome::of(world).world().journal()) {
                journal->beforeInput();
            }
            WorldHome::of(world).history().detach();
        }
        Report report = carryOut([&](Loader& loader) { return loader.resume(plugin); });
        for (const World& world : worlds_) {
            WorldHome::of(world).history().attach(true);
        }
        return report;
    }

    /// Of builds and assets, either of which a refused scene may have been waiting for.
    std::uint64_t countChanges() const {
        return installation_.countBuilds() + environment_.assets.revision();
    }

    World& addWorld() {
        return worlds_.emplace_back(std::make_unique<WorldHome>(host_, installation_.addWorld()));
    }

    void endWorld(std::list<World>::iterator world) {
        WorldHome& home = WorldHome::of(*world);
        if (const Status status = home.history().stopRecording(); !status) {
            home.log(LogLevel::error, status.error().message);
        }
        home.history().detach();
        installation_.endWorld(home.world());
        worlds_.erase(world);
    }

    /// `what` begins the message, as in "an asset can be set".
    Status checkBetweenFrames(std::string_view what) const {
        if (!onGameThread()) {
            return notOnGameThread();
        }
        return installation_.isBusy()
                   ? failure(GRAFT_ERROR_WRONG_PHASE, what, " only between frames")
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
        WorldHome::of(world).world().residents().keepOut();
        const Report report = fill(world);
        if (!report) {
            endWorld(std::prev(worlds_.end()));
            return Error(report.refusals.front());
        }
        return &world;
    }

    WorldHome::Host host_;
    CandidateMaker maker_;
    std::unique_ptr<Executor> threadPool_;
    Environment environment_;
    Installation installation_{environment_, maker_};
    Loader loader_;
    std::vector<Request> deferred_;
    std::list<World> worlds_;
    Outputs outputs_{installation_, worlds_};
    bool watching_ = false;
    /// `countChanges` when the scene files were last looked at.
    std::uint64_t builds_ = 0;
};

Runtime::Runtime(RuntimeOptions options) : state_(std::make_unique<State>(std::move(options))) {}

Runtime::~Runtime() {
    state_->environment_.gate.adopt();
    // First, so that teardown hooks can still reach everything.
    while (!state_->worlds_.empty()) {
        state_->endWorld(std::prev(state_->worlds_.end()));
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

World& Runtime::createWorld(WorldOptions options) {
    World& world = state_->addWorld();
    WorldHome::of(world).world().random().seed(options.seed);
    WorldHome::of(world).world().activatePlugins();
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
        const Result<Checkpoint> state = WorldHome::of(original).capture();
        return state ? WorldHome::of(copy).restore(*state, Loss::refuse)
                     : refusedFor(state.error());
    });
}

Status Runtime::endWorld(World& world) {
    if (!state_->onGameThread()) {
        return notOnGameThread();
    }
    const auto found = std::find_if(state_->worlds_.begin(), state_->worlds_.end(),
                                    [&](const World& each) { return &each == &world; });
    if (found == state_->worlds_.end()) {
        return failure(GRAFT_ERROR_INVALID_ARGUMENT, "the World is not one of this Runtime's");
    }
    if (state_->installation_.isBusy()) {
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
        return wrongThread();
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

void Runtime::watch() {
    state_->loader_.watch();
    state_->watching_ = true;
    state_->builds_ = state_->countChanges();
}

Report Runtime::applyChanges() {
    return state_->submit([this](Loader& loader) {
        constexpr std::size_t assetsAtOnce = 8;  // Each costs a few system calls.
        state_->environment_.assets.refresh(state_->watching_ ? assetsAtOnce : 0);
        Report report = loader.applyWatched();
        const std::uint64_t builds = state_->countChanges();
        const bool codeChanged = std::exchange(state_->builds_, builds) != builds;
        for (auto world = state_->worlds_.begin();
             state_->watching_ && world != state_->worlds_.end(); ++world) {
            const Raised busy = state_->environment_.gate.occupy();
            // A World that has gone back is to get the edits of its own time first.
            if (WorldHome& home = WorldHome::of(*world); !home.history().timeline().hasFuture()) {
                followSceneFiles(home, codeChanged);
            }
        }
        return report;
    });
}

const Report& Runtime::lastReport() const {
    return state_->loader_.lastReport();
}

std::vector<PluginStatus> Runtime::plugins() const {
    return state_->installation_.statuses();
}

Result<PluginContents> Runtime::inspect(const std::filesystem::path& file) {
    if (!state_->onGameThread()) {
        return notOnGameThread();
    }
    const HostSide hostSide;
    const Result<CandidatePtr> candidate = state_->maker_.take(file);
    if (!candidate) {
        return candidate.error();
    }
    const Result<std::unique_ptr<Module>> module = Module::open(*candidate, state_->environment_);
    return module ? contentsOf((*module)->description()) : module.error();
}

Report Runtime::check(const std::filesystem::path& before, const std::filesystem::path& after) {
    const HostSide hostSide;
    return state_->onGameThread() ? checkReload(before, after, state_->maker_, state_->environment_)
                                  : wrongThread();
}

}  // namespace graft::host
