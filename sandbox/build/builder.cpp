#include "builder.hpp"

#include "system/file_times.hpp"
#include "system/shell.hpp"
#include "system/stop_signal.hpp"

#include <graft/host/paths.hpp>

#include <array>
#include <iomanip>
#include <sstream>

namespace graft::sandbox {
namespace {

using namespace std::chrono_literals;

double inSeconds(std::chrono::steady_clock::duration time) {
    return std::chrono::duration<double>(time).count();
}

std::string spelledSeconds(double seconds) {
    std::ostringstream text;
    text << std::fixed << std::setprecision(2) << seconds << " s";
    return text.str();
}

/// How long ago it was written, as far as that can be the save that has just been noticed. Waiting
/// for the build before it does not count.
std::chrono::nanoseconds ageOf(const std::filesystem::path& file, FileClock::time_point built) {
    const std::optional<FileClock::time_point> written = timeOfWrite(file);
    const std::chrono::nanoseconds age =
        written ? FileClock::now() - std::max(*written, built) : 0ns;
    return age > 0s && age < 1s ? age : 0ns;
}

/// Build tools go by the times of files. To them a source that was saved while it was being
/// compiled, or that was moved here, is older than what was made of the text before it.
void makeNewerThan(FileClock::time_point built, const std::filesystem::path& file) {
    if (const std::optional<FileClock::time_point> written = timeOfWrite(file);
        written && *written <= built) {
        touch(file);
    }
}

}  // namespace

bool prepare(const BuildOptions& options, const host::LogSink& log) {
    log({host::LogLevel::info, "build", "preparing: " + options.preparation});
    const ShellResult result =
        runShell(options.preparation, options.preparationFolder, stopRequested());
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

host::Status Builder::start(const std::vector<std::filesystem::path>& outputs) {
    for (const std::filesystem::path& folder : outputs) {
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
        News news{
            changed.empty() ? "on request" : "for " + host::utf8Of(changed.front().filename()),
            Clock::now() - (changed.empty() ? 0ns : ageOf(changed.front(), built)), Clock::now()};
        for (const std::filesystem::path& file : changed) {
            makeNewerThan(built, file);
        }
        publish(news);
        const ShellResult result = runShell(options_.command, options_.folder, stopping_);
        news.ended = Clock::now();
        watch_.forgetMoves();
        built = FileClock::now();
        news.failure = result.failure;
        news.output = withoutColours(result.output);
        news.errors = result.failure.empty() ? std::vector<Diagnostic>() : errorsIn(news.output);
        publish(news);
    }
}

void Builder::publish(const News& news) {
    const std::scoped_lock guard(mutex_);
    news_.push_back(news);
}

void Builder::follow(const host::Report& report) {
    std::unique_lock guard(mutex_);
    std::vector<News> all = std::exchange(news_, {});
    guard.unlock();
    for (News& news : all) {
        take(std::move(news));
    }
    if (report.outcome == host::Report::Outcome::applied) {
        applied_ = Clock::now();
    }
    // Its last plugin may still be in the probe.
    if (latest_ && latest_->ended &&
        Clock::now() > std::max(*latest_->ended, applied_.value_or(*latest_->ended)) + 500ms) {
        tellOfEffect();
    }
}

void Builder::take(News news) {
    if (!news.ended) {
        log_({host::LogLevel::info, "build", "building " + news.cause});
        progress_.state = State::building;
        latest_.reset();
        applied_.reset();
        return;
    }
    progress_ = {news.failure.empty() ? State::succeeded : State::failed,
                 progress_.builds + 1,
                 std::move(news.output),
                 std::move(news.errors),
                 inSeconds(*news.ended - news.began),
                 {}};
    if (news.failure.empty()) {
        latest_ = std::move(news);
        return;
    }
    for (const Diagnostic& error : progress_.errors) {
        log_({host::LogLevel::error, "build", error.text()});
    }
    log_({host::LogLevel::error, "build", "failed (" + news.failure + "); the old code plays on"});
}

void Builder::tellOfEffect() {
    const News news = *std::exchange(latest_, std::nullopt);
    std::string text = "built in " + spelledSeconds(progress_.buildSeconds);
    if (applied_) {
        progress_.graftSeconds =
            inSeconds(news.began - news.saved + std::max(*applied_, *news.ended) - *news.ended);
        text += "; noticing the save and reloading took " + spelledSeconds(*progress_.graftSeconds);
    }
    log_({host::LogLevel::info, "build", text});
}

}  // namespace graft::sandbox
