#include "build/builder.hpp"

#include "system/file_times.hpp"
#include "system/shell.hpp"

#include <graft/host/paths.hpp>

#include <array>
#include <iomanip>
#include <sstream>

namespace graft::tools {
namespace {

using namespace std::chrono_literals;

double inSeconds(std::chrono::steady_clock::duration time) {
    return std::chrono::duration<double>(time).count();
}

std::string formatSeconds(double seconds) {
    std::ostringstream text;
    text << std::fixed << std::setprecision(2) << seconds << " s";
    return text.str();
}

/// The time since the file was written, or zero if that write cannot be the save just noticed. Time
/// spent waiting for the previous build does not count.
std::chrono::nanoseconds ageOf(const std::filesystem::path& file, FileClock::time_point built) {
    const std::optional<FileClock::time_point> written = timeOfWrite(file);
    const std::chrono::nanoseconds age =
        written ? FileClock::now() - std::max(*written, built) : 0ns;
    return age > 0s && age < 1s ? age : 0ns;
}

/// Build tools compare file times. A source that was saved during its compilation, or moved here,
/// looks older than the output of its previous text.
void makeNewerThan(FileClock::time_point built, const std::filesystem::path& file) {
    if (const std::optional<FileClock::time_point> written = timeOfWrite(file);
        written && *written <= built) {
        touch(file);
    }
}

}  // namespace

bool prepare(const std::string& command, const std::filesystem::path& folder,
             const host::LogSink& log, const std::atomic<bool>& cancelled) {
    log({host::LogLevel::info, "build", "preparing: " + command});
    const ShellResult result = runShell(command, folder, cancelled);
    if (!result.failure.empty()) {
        // All of it, since there is no window yet to show what a list of errors leaves out.
        std::istringstream lines(withoutColours(result.output));
        for (std::string line; std::getline(lines, line);) {
            log({host::LogLevel::info, "build", line});
        }
        log({host::LogLevel::error, "build", "preparing failed (" + result.failure + ")"});
    }
    return result.failure.empty();
}

const char* nameOf(Builder::State state) {
    return std::array{"idle", "building", "succeeded", "failed"}.at(
        static_cast<std::size_t>(state));
}

Builder::Builder(BuildOptions options, host::LogSink log)
    : options_(std::move(options)), log_(std::move(log)) {}

Builder::~Builder() {
    stopping_ = true;
    if (thread_.joinable()) {
        thread_.join();
    }
}

host::Status Builder::start() {
    for (const std::filesystem::path& folder : options_.outputs) {
        watch_.ignore(folder);
    }
    for (const std::filesystem::path& folder : options_.sources) {
        if (host::Status status = watch_.add(folder); !status) {
            return status;
        }
    }
    thread_ = std::thread([this] { run(); });
    return {};
}

void Builder::run() {
    FileClock::time_point built = FileClock::now();
    while (!stopping_) {
        const std::vector<std::filesystem::path> changed = watch_.wait(50ms);
        if (!requested_.exchange(false) && changed.empty()) {
            continue;
        }
        Event event{
            changed.empty() ? "on request" : "for " + host::utf8Of(changed.front().filename()),
            Clock::now() - (changed.empty() ? 0ns : ageOf(changed.front(), built)), Clock::now()};
        for (const std::filesystem::path& file : changed) {
            makeNewerThan(built, file);
        }
        publish(event);
        isUpToDate_ = false;
        const ShellResult result = runShell(options_.command, options_.folder, stopping_);
        isUpToDate_ = result.failure.empty();
        event.ended = Clock::now();
        watch_.forgetMoves();
        built = FileClock::now();
        event.failure = result.failure;
        event.output = withoutColours(result.output);
        event.errors = result.failure.empty() ? std::vector<Diagnostic>() : errorsIn(event.output);
        publish(event);
    }
}

void Builder::publish(const Event& event) {
    const std::scoped_lock guard(mutex_);
    events_.push_back(event);
}

void Builder::follow(const host::Report& report) {
    std::unique_lock guard(mutex_);
    std::vector<Event> all = std::exchange(events_, {});
    guard.unlock();
    for (Event& event : all) {
        handle(std::move(event));
    }
    if (report.outcome == host::Report::Outcome::applied) {
        applied_ = Clock::now();
    }
    // The build's last plugin may still be in the probe.
    if (latest_ && latest_->ended &&
        Clock::now() > std::max(*latest_->ended, applied_.value_or(*latest_->ended)) + 500ms) {
        logTimes();
    }
}

void Builder::handle(Event event) {
    if (!event.ended) {
        log_({host::LogLevel::info, "build", "building " + event.cause});
        progress_.state = State::building;
        latest_.reset();
        applied_.reset();
        return;
    }
    progress_ = {event.failure.empty() ? State::succeeded : State::failed,
                 progress_.builds + 1,
                 std::move(event.output),
                 std::move(event.errors),
                 inSeconds(*event.ended - event.began),
                 {}};
    if (event.failure.empty()) {
        latest_ = std::move(event);
        return;
    }
    for (const Diagnostic& error : progress_.errors) {
        log_({host::LogLevel::error, "build", error.text()});
    }
    log_({host::LogLevel::error, "build", "failed (" + event.failure + "); the old code plays on"});
}

void Builder::logTimes() {
    const Event event = *std::exchange(latest_, std::nullopt);
    std::string text = "built in " + formatSeconds(progress_.buildSeconds);
    if (applied_) {
        progress_.graftSeconds =
            inSeconds(event.began - event.saved + std::max(*applied_, *event.ended) - *event.ended);
        text += "; noticing the save and reloading took " + formatSeconds(*progress_.graftSeconds);
    }
    log_({host::LogLevel::info, "build", text});
}

}  // namespace graft::tools
