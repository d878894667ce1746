#include "cli/attach.hpp"

#include "cli/console.hpp"
#include "cli/pacer.hpp"
#include "ui/window.hpp"

#include <graft/host/paths.hpp>

#include <thread>

namespace graft::sandbox {
namespace {

/// Logs when the game goes, and when it is found again.
class ConnectionLog {
public:
    ConnectionLog(const tools::Channel& channel, std::string path, host::LogSink log)
        : channel_(&channel), path_(std::move(path)), log_(std::move(log)) {}

    /// Returns whether there is a game.
    bool follow() {
        const unsigned connection = channel_->connection();
        // The first look for a game takes a moment.
        constexpr std::chrono::milliseconds moment(500);
        const bool isMissing =
            connection == 0 && (hasHadGame_ || Pacer::Clock::now() > began_ + moment);
        if (isMissing && !std::exchange(hasWarned_, true)) {
            log_({host::LogLevel::warning, "graft", channel_->problem() + "; waiting for it"});
        } else if (connection != 0 && std::exchange(hasWarned_, false)) {
            log_({host::LogLevel::info, "graft", "attached to " + path_});
        }
        hasHadGame_ = hasHadGame_ || connection != 0;
        return connection != 0;
    }

    /// For a script that starts the game and the client together.
    host::Status awaitGame() {
        constexpr std::chrono::seconds patience(5);
        for (; !follow(); std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
            if (stopRequested() || Pacer::Clock::now() > began_ + patience) {
                return host::Error{GRAFT_ERROR_IO, channel_->problem()};
            }
        }
        return {};
    }

private:
    const tools::Channel* channel_;
    std::string path_;
    host::LogSink log_;
    Pacer::Clock::time_point began_ = Pacer::Clock::now();
    bool hasHadGame_ = false;
    bool hasWarned_ = false;
};

host::Result<std::unique_ptr<Display>> openAttachedWindow(const AttachOptions& options,
                                                          Placement placement,
                                                          const host::LogSink& log) {
    host::Result<std::unique_ptr<tools::Channel>> channel = tools::attach(options.path);
    if (!channel) {
        return channel.error();
    }
    return openWindow(std::move(*channel), {.options = options.window,
                                            .placement = placement,
                                            .log = log,
                                            .marksControls = options.console});
}

/// Null if none is needed. With no display it turns `headless` on, if that leaves something to do.
host::Result<std::unique_ptr<Display>> openAnyWindow(AttachOptions& options,
                                                     const host::LogSink& log) {
    if (!options.headless) {
        host::Result<std::unique_ptr<Display>> window =
            openAttachedWindow(options, Placement::onScreen, log);
        if (window) {
            return window;
        }
        if (!options.console && !options.window.screenshot) {
            return host::Error{window.error().code, "there can be no window, since " +
                                                        window.error().message +
                                                        "; `--headless --console` needs none"};
        }
        log({host::LogLevel::info, "graft", "running headless, since " + window.error().message});
        options.headless = true;
    }
    return options.window.screenshot ? openAttachedWindow(options, Placement::offScreen, log)
                                     : std::unique_ptr<Display>();
}

host::Status runAttached(AttachOptions options, const host::LogSink& log) {
    host::Result<std::unique_ptr<tools::Channel>> channel = tools::attach(options.path);
    if (!channel) {
        return channel.error();
    }
    const host::Result<std::unique_ptr<Display>> display = openAnyWindow(options, log);
    if (!display) {
        return display.error();
    }
    ConnectionLog connection(**channel, host::utf8Of(options.path), log);
    // A window says that it waits, and so waits for as long as it takes.
    if (host::Status found = options.headless ? connection.awaitGame() : host::Status(); !found) {
        return found;
    }

    Console console(std::move(*channel), display->get());
    const std::chrono::milliseconds timeout(options.headless ? 20 : 0);
    for (Pacer pacer(Pacer::drawingInterval); !stopRequested();) {
        connection.follow();
        if ((options.console ? !console.pump(timeout) : options.headless) ||
            (!options.headless && !(*display)->refresh())) {
            break;
        }
        if (!options.headless) {
            pacer.wait([](Pacer::Clock::time_point time) { std::this_thread::sleep_until(time); });
        }
    }

    const AskGame ask = [&](const std::string& line) { return console.ask(line); };
    host::Status status = options.window.screenshot
                              ? writeScreenshot(**display, ask, *options.window.screenshot)
                              : host::Status();
    if (options.console && !stopRequested()) {
        (void)ask("detach");
    }
    return status;
}

}  // namespace

ExitStatus attach(const AttachOptions& options) {
    catchStopSignals();
    const host::LogSink log = host::standardErrorSink();
    const host::Status status = runAttached(options, log);
    if (!status) {
        log({host::LogLevel::error, "graft", status.error().message});
    }
    return status ? ExitStatus::success : ExitStatus::failure;
}

}  // namespace graft::sandbox
