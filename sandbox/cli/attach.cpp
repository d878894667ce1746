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
        const std::optional<unsigned> before = std::exchange(connection_, connection);
        if (before != connection && connection == 0) {
            log_({host::LogLevel::warning, "graft", channel_->problem() + "; waiting for it"});
        } else if (before && before != connection) {
            log_({host::LogLevel::info, "graft", "attached to " + path_});
        }
        return connection != 0;
    }

    /// For a script that starts the game and the client together.
    host::Status awaitGame() {
        constexpr std::chrono::seconds patience(5);
        for (const Pacer::Clock::time_point end = Pacer::Clock::now() + patience; !follow();
             std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
            if (stopRequested() || Pacer::Clock::now() > end) {
                return host::Error{GRAFT_ERROR_IO, channel_->problem()};
            }
        }
        return {};
    }

private:
    const tools::Channel* channel_;
    std::string path_;
    host::LogSink log_;
    std::optional<unsigned> connection_;
};

/// Null if the options ask for none.
host::Result<std::unique_ptr<Display>> openAttachedWindow(const AttachOptions& options,
                                                          const host::LogSink& log) {
    if (options.headless && !options.window.screenshot) {
        return std::unique_ptr<Display>();
    }
    host::Result<std::unique_ptr<tools::Channel>> channel = tools::attach(options.path);
    if (!channel) {
        return channel.error();
    }
    host::Result<std::unique_ptr<Display>> window =
        openWindow(std::move(*channel),
                   {.options = options.window,
                    .placement = options.headless ? Placement::offScreen : Placement::onScreen,
                    .log = log,
                    .marksControls = options.console});
    if (!window) {
        return host::Error{window.error().code, "there can be no window, since " +
                                                    window.error().message +
                                                    "; `--headless --console` needs none"};
    }
    return window;
}

host::Status runAttached(const AttachOptions& options, const host::LogSink& log) {
    host::Result<std::unique_ptr<tools::Channel>> channel = tools::attach(options.path);
    if (!channel) {
        return channel.error();
    }
    ConnectionLog connection(**channel, host::utf8Of(options.path), log);
    // A window says that it waits, and so waits for as long as it takes.
    if (host::Status found = options.headless ? connection.awaitGame() : host::Status(); !found) {
        return found;
    }
    const host::Result<std::unique_ptr<Display>> display = openAttachedWindow(options, log);
    if (!display) {
        return display.error();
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
