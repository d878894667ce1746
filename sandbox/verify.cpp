#include "verify.hpp"

#include "folders.hpp"
#include "printing.hpp"
#include "system/stop_signal.hpp"

#include <graft/host/runtime.hpp>

namespace graft::sandbox {
namespace {

/// One of the two runs. Each has its own copies of the libraries, and so its own statics.
class Run {
public:
    Run(const VerifyOptions& options, host::LogLevel quietBelow, double probeLimit)
        : options_(&options),
          runtime_(withFolders(options, {.log =
                                             [quietBelow, print = host::standardErrorSink()](
                                                 const host::LogEntry& entry) {
                                                 if (entry.level >= quietBelow) {
                                                     print(entry);
                                                 }
                                             },
                                         .probeLimit = probeLimit})) {}

    host::Runtime& runtime() { return runtime_; }
    host::World& world() const { return *world_; }

    host::Status begin() {
        host::Status status = statusOf(runtime_.loadDirectories(options_->directories));

        world_ = &runtime_.createWorld({options_->seed});
        for (const std::filesystem::path& file : options_->scenes) {
            status = status ? world_->loadScene(file) : status;
        }
        if (status && runtime_.plugins().empty()) {
            return host::Error{GRAFT_ERROR_NOT_A_PLUGIN, noPluginsFound()};
        }
        for (const host::PluginStatus& plugin : runtime_.plugins()) {
            if (status && plugin.fault) {
                return host::Error{GRAFT_ERROR_FAULT, plugin.name + " has faulted"};
            }
        }
        return status;
    }

    host::Status reload(const std::vector<std::string>& plugins) {
        return plugins.empty() ? host::Status() : statusOf(runtime_.reload(plugins));
    }

    host::Status restore() const {
        const host::Result<std::string> save = world_->saveBytes(host::SaveFormat::snapshot);
        return save ? statusOf(world_->openBytes(*save, "the save")) : save.error();
    }

private:
    static host::Status statusOf(const host::Report& report) {
        if (!report.faults.empty()) {
            return host::Error{GRAFT_ERROR_FAULT, report.faults.front().plugin + " has faulted"};
        }
        return report ? host::Status() : host::Status(report.refusals.front());
    }

    const VerifyOptions* options_;
    host::Runtime runtime_;
    host::World* world_ = nullptr;
};

using Finding = host::Result<std::optional<host::Difference>>;

Finding runBoth(Run& steady, Run& reloaded, const std::vector<std::string>& plugins,
                const VerifyOptions& options) {
    Finding found = reloaded.world().differenceFrom(steady.world());
    while (found && !*found && steady.world().frame() < options.frames) {
        host::Status status = stopRequested()
                                  ? host::Error{GRAFT_ERROR_WRONG_PHASE, "it was interrupted"}
                                  : steady.world().step(options.dt);
        status = status ? reloaded.reload(plugins) : status;
        status = status && options.restore ? reloaded.restore() : status;
        status = status ? reloaded.world().step(options.dt) : status;
        found = status ? reloaded.world().differenceFrom(steady.world()) : status.error();
    }
    return found;
}

}  // namespace

ExitStatus verify(const VerifyOptions& options) {
    catchStopSignals();
    // The first run has probed the builds, and has said what there is to say of them.
    Run steady(options, host::LogLevel::warning, host::RuntimeOptions().probeLimit);
    Run reloaded(options, host::LogLevel::error, 0);
    host::Status status = steady.begin();
    status = status ? reloaded.begin() : status;
    if (!status) {
        printLine("cannot verify: ", status.error().message);
        return ExitStatus::failure;
    }
    std::vector<std::string> exact;
    for (const host::PluginStatus& plugin : reloaded.runtime().plugins()) {
        plugin.inexact ? printLine("left loaded, because it is inexact: ", plugin.name)
                       : exact.push_back(plugin.name);
    }
    const Finding found = runBoth(steady, reloaded, exact, options);
    const std::string frames = std::to_string(steady.world().frame());
    if (!found) {
        printLine("cannot verify frame " + frames + ": ", found.error().message);
    } else if (const std::optional<host::Difference>& difference = *found) {
        printLine(difference->frame == 0 ? "two runs differ before any reload, in "
                                         : "reloading changes the game in ",
                  summarise(*difference));
        printLine("",
                  "The first value is that of the run without reloads. Look for state outside "
                  "the World: a static, a Transient, the clock, the order of a hash map; or an "
                  "onLoad that changes it.");
    } else {
        printLine("reloading changes nothing in ",
                  frames + " frames of " + std::to_string(steady.world().count()) + " actors");
    }
    return found && !*found ? ExitStatus::fine : ExitStatus::failure;
}

}  // namespace graft::sandbox
