#pragma once

#include "build/diagnostics.hpp"
#include "build/source_watch.hpp"

#include <graft/host/log.hpp>
#include <graft/host/report.hpp>
#include <graft/tools/build.hpp>

#include <atomic>
#include <mutex>
#include <thread>

namespace graft::tools {

/// Runs the build command after each change of the sources. Builds run one at a time, on a thread
/// of their own.
class Builder {
public:
    enum class State { idle, building, succeeded, failed };

    /// Of the latest build.
    struct Progress {
        State state = State::idle;
        /// The number of finished builds.
        std::uint64_t builds = 0;
        /// These describe the last finished build.
        std::string output;
        std::vector<Diagnostic> errors;
        double buildSeconds = 0;
        /// The time from the save to the reload, without the build. Empty until the reload.
        std::optional<double> graftSeconds;
    };

    Builder(BuildOptions options, host::LogSink log);
    Builder(const Builder&) = delete;
    Builder& operator=(const Builder&) = delete;
    /// Ends a build that is running.
    ~Builder();

    host::Status start();

    /// Builds although nothing has changed.
    void request() { requested_ = true; }

    /// For the game thread, with the outcome of each `applyChanges`. It logs what is new.
    void follow(const host::Report& report);
    /// Whether no build is running, and the last one has not failed.
    bool isUpToDate() const { return isUpToDate_; }
    const Progress& progress() const { return progress_; }
    const std::string& command() const { return options_.command; }

private:
    using Clock = std::chrono::steady_clock;

    /// A build's beginning, or with `ended`, its end.
    struct Event {
        std::string cause;
        Clock::time_point saved;
        Clock::time_point began;
        std::optional<Clock::time_point> ended{};
        std::string failure{};
        std::string output{};
        std::vector<Diagnostic> errors{};
    };

    void run();
    void publish(const Event& event);
    void handle(Event event);
    void logTimes();

    BuildOptions options_;
    host::LogSink log_;
    SourceWatch watch_;
    std::atomic<bool> requested_ = false;
    std::atomic<bool> stopping_ = false;
    std::atomic<bool> isUpToDate_ = true;
    std::mutex mutex_;
    std::vector<Event> events_;
    std::thread thread_;

    // These are the game thread's.
    Progress progress_;
    /// The last successful build, until its times have been logged.
    std::optional<Event> latest_;
    std::optional<Clock::time_point> applied_;
};

const char* nameOf(Builder::State state);

}  // namespace graft::tools
