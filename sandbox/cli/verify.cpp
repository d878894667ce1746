#include "cli/verify.hpp"

#include "cli/folders.hpp"
#include "cli/hangs.hpp"
#include "cli/printing.hpp"
#include "system/stop_signal.hpp"

#include <graft/host/runtime.hpp>

#include <map>

namespace graft::sandbox {
namespace {

/// Each run begins with no slots, and leaves the player's alone.
class SlotsInMemory final : public host::SaveSlots {
public:
    bool has(std::string_view slot) override { return slots_.contains(std::string(slot)); }
    host::Result<std::string> read(std::string_view slot) override {
        return slots_.at(std::string(slot));
    }
    host::Status write(std::string_view slot, std::string_view bytes) override {
        slots_[std::string(slot)] = bytes;
        return {};
    }

private:
    std::map<std::string, std::string> slots_;
};

host::RuntimeOptions optionsOfRun(const VerifyOptions& options, host::LogLevel quietBelow,
                                  double probeLimit, host::SaveSlots& slots) {
    host::RuntimeOptions runtime =
        withFolders(options, {.probeLimit = probeLimit, .saveSlots = &slots});
    runtime.faults = withWatchdog(options);
    runtime.log = [quietBelow, print = host::standardErrorSink()](const host::LogEntry& entry) {
        if (entry.level >= quietBelow) {
            print(entry);
        }
    };
    return runtime;
}

/// One of the two runs. Each has its own copies of the libraries, and so its own statics.
class Run {
public:
    Run(const VerifyOptions& options, host::LogLevel quietBelow, double probeLimit)
        : options_(&options), runtime_(optionsOfRun(options, quietBelow, probeLimit, slots_)) {}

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

    /// Its frames are counted here, since opening a slot sets the World's count back.
    std::uint64_t frames() const { return frames_; }
    bool isOver() const { return hasQuit_ || frames_ >= options_->frames; }
    bool hasQuit() const { return hasQuit_; }

    host::Status step() {
        ++frames_;
        host::Status status = world_->step(options_->dt);
        hasQuit_ = world_->takeFlowEvents().wantsToQuit;
        return status;
    }

    host::Status reload(const std::vector<std::string>& plugins) {
        return plugins.empty() ? host::Status() : statusOf(runtime_.reload(plugins));
    }

    /// Opens a save of `source`, which may be this run.
    host::Status openSaveOf(const Run& source) const {
        const host::Result<std::string> save = source.world().saveBytes(host::SaveFormat::snapshot);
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
    SlotsInMemory slots_;
    host::Runtime runtime_;
    host::World* world_ = nullptr;
    std::uint64_t frames_ = 0;
    bool hasQuit_ = false;
};

/// What the second run goes through before every frame.
struct FrameActions {
    std::vector<std::string> reloads{};
    bool restore = false;
    bool shuffle = false;
};

/// Compares pairs of runs, each from the start, and prints what it finds.
class Verifier {
public:
    explicit Verifier(const VerifyOptions& options) : options_(&options) {}

    bool verify() {
        if (!runWithoutReloads()) {
            return false;
        }
        // Plugins are reloaded alone and together. Reloading all at once hides a mismatch between
        // two of them, and some state is lost only when all its holders are reloaded.
        bool same = true;
        for (const std::string& plugin : exact_) {
            same = check({{plugin}}, "reloading " + plugin + " alone") && same;
        }
        if (same && (exact_.size() != 1 || options_->restore)) {
            same = checkTogether();
        }
        if (same) {
            printLine("reloading changes nothing in ", extent_);
        } else if (hasDiffered_) {
            printLine(
                "",
                "The first value is that of the run without reloads. Look for state outside "
                "the World: a static, a Transient, the clock, the capacity of a container; or an "
                "onLoad that changes it.");
        }
        return same && (!options_->shuffle || checkShuffled());
    }

private:
    using Finding = host::Result<std::optional<host::Difference>>;

    /// Only this run probes the builds and prints warnings, which the others would repeat.
    bool runWithoutReloads() {
        Run first(*options_, host::LogLevel::warning, host::RuntimeOptions().probeLimit);
        if (const host::Status status = first.begin(); !status) {
            printLine("cannot verify: ", status.error().message);
            return false;
        }
        while (!stopRequested() && !first.isOver()) {
            if (const host::Status status = first.step(); !status) {
                printLine("cannot verify frame " + std::to_string(first.world().frame()) + ": ",
                          status.error().message);
                return false;
            }
        }
        for (const host::PluginStatus& plugin : first.runtime().plugins()) {
            plugin.inexact ? printLine("left loaded, because it is inexact: ", plugin.name)
                           : exact_.push_back(plugin.name);
        }
        return true;
    }

    Finding compare(const FrameActions& actions) {
        Run baseline(*options_, host::LogLevel::error, 0);
        Run reloaded(*options_, host::LogLevel::error, 0);
        host::Status status = baseline.begin();
        status = status ? reloaded.begin() : status;
        Finding found = status ? reloaded.world().differenceFrom(baseline.world()) : status.error();
        while (found && !*found && !baseline.isOver()) {
            status = stopRequested() ? host::Error{GRAFT_ERROR_WRONG_PHASE, "it was interrupted"}
                                     : disturb(actions, baseline, reloaded);
            status = status ? baseline.step() : status;
            status = status ? reloaded.step() : status;
            found = status ? reloaded.world().differenceFrom(baseline.world()) : status.error();
        }
        frame_ = std::to_string(baseline.frames());
        extent_ = frame_ + " frames of " + std::to_string(baseline.world().count()) + " actors" +
                  (baseline.hasQuit() ? ", after which the game has quit" : "");
        return found;
    }

    static host::Status disturb(const FrameActions& actions, const Run& baseline, Run& second) {
        if (!actions.shuffle) {
            const host::Status status = second.reload(actions.reloads);
            return status && actions.restore ? second.openSaveOf(second) : status;
        }
        // Each frame begins from one state, so that a difference is found where it arises. Both
        // runs open it, so that they lose the same Transients.
        host::Status status = second.openSaveOf(baseline);
        status = status ? baseline.openSaveOf(baseline) : status;
        return status ? second.world().shuffleOrders(baseline.world().frame()) : status;
    }

    bool checkShuffled() {
        const Finding found = compare({.shuffle = true});
        if (!found) {
            printLine("cannot verify frame " + frame_ + ", while shuffling: ",
                      found.error().message);
        } else if (*found) {
            printLine("an order that is not promised changes the game in ", summarise(**found));
            printLine(
                "",
                "The first value is that of the usual order. Look for a hook that reads what "
                "another actor's hook writes in the same phase, that takes the first result of "
                "a query, or that draws random numbers which other actors draw too.");
        } else {
            printLine("shuffling changes nothing in ", extent_);
        }
        return found && !*found;
    }

    bool checkTogether() {
        const std::string together = "reloading all plugins together";
        const Finding found = compare({exact_, options_->restore});
        if (found && *found && options_->restore && exact_.size() > 1 &&
            !check({exact_}, together)) {
            return false;
        }
        return reportFinding(found, options_->restore ? "saving and opening the World" : together);
    }

    bool check(const FrameActions& actions, const std::string& cause) {
        return !isOver_ && reportFinding(compare(actions), cause);
    }

    bool reportFinding(const Finding& found, const std::string& cause) {
        if (!found) {
            printLine("cannot verify frame " + frame_ + ", while " + cause + ": ",
                      found.error().message);
            isOver_ = true;
        } else if (*found && (std::exchange(hasDiffered_, true) || isRepeatable())) {
            printLine("reloading changes the game in ", summarise(**found));
            printLine("  the cause: ", cause);
        }
        return found && !*found;
    }

    /// A game that differs from itself would have every plugin blamed.
    bool isRepeatable() {
        const Finding found = compare({});
        isOver_ = found && *found;
        if (isOver_) {
            printLine("two runs differ before any reload, in ", summarise(**found));
        }
        return !isOver_;
    }

    const VerifyOptions* options_;
    std::vector<std::string> exact_;
    /// How far the latest pair of runs has come.
    std::string frame_;
    std::string extent_;
    bool hasDiffered_ = false;
    /// Further runs would give no information.
    bool isOver_ = false;
};

}  // namespace

ExitStatus verify(const VerifyOptions& options) {
    beginDataOutput();
    catchStopSignals();
    return Verifier(options).verify() ? ExitStatus::success : ExitStatus::failure;
}

}  // namespace graft::sandbox
