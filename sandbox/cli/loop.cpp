#include "cli/loop.hpp"

#include "cli/printing.hpp"
#include "console/console.hpp"
#include "game/display.hpp"
#include "system/stop_signal.hpp"

#include <algorithm>
#include <thread>

namespace graft::sandbox {
namespace {

using WallClock = std::chrono::steady_clock;

/// Keeps turns in step with the wall clock. After a stall it goes on, and does not race to catch
/// up.
class Pacer {
public:
    explicit Pacer(double dt)
        : interval_(
              std::chrono::duration_cast<WallClock::duration>(std::chrono::duration<double>(dt))) {}

    void wait() {
        constexpr std::chrono::milliseconds longestSleep(50);
        due_ = std::max(due_ + interval_, WallClock::now());
        while (WallClock::now() < due_ && !stopRequested()) {
            std::this_thread::sleep_until(std::min(due_, WallClock::now() + longestSleep));
        }
    }

private:
    WallClock::duration interval_;
    WallClock::time_point due_ = WallClock::now();
};

/// Logs why a frame could not run. A fault has been logged, and the game goes on.
bool endsTheGame(const host::Status& frame, const host::LogSink& log) {
    const bool ends = !frame && frame.error().code != GRAFT_ERROR_FAULT &&
                      frame.error().code != GRAFT_ERROR_EXCEPTION;
    if (ends) {
        log({host::LogLevel::error, "graft", frame.error().message});
    }
    return ends;
}

}  // namespace

bool playHeadless(Game& game, StatusLine& status, const host::LogSink& log) {
    const RunOptions& options = game.options();
    const auto isOver = [&](std::uint64_t frames) {
        return game.hasQuit() ||
               (options.frames ? frames == *options.frames : options.replay && !game.isReplaying());
    };
    Pacer pacer(options.dt);
    bool faultless = true;
    for (std::uint64_t frames = 0; !stopRequested() && !isOver(frames); ++frames) {
        faultless = game.applyChanges().faults.empty() && faultless;
        const host::Status frame = game.advance();
        faultless = frame && faultless;
        if (endsTheGame(frame, log)) {
            break;
        }
        status.update(game.runtime(), game.world());
        if (!options.frames && !options.replay) {
            pacer.wait();
        }
    }
    status.finish(game.runtime(), game.world());
    return faultless && !game.hasDiverged();
}

bool playInWindow(Game& game, const host::LogSink& log) try {
    constexpr double drawingInterval = 1.0 / 60;
    /// A game that needs longer for a turn slows down, so that the window stays responsive.
    constexpr std::chrono::milliseconds longestTurn(50);
    const double dt = game.options().dt;
    Display& display = *game.tools().display;
    NonBlockingConsole console;
    Pacer pacer(drawingInterval);
    bool faultless = true;
    double backlog = 0;
    for (WallClock::time_point before = WallClock::now();
         !stopRequested() && (!game.options().console || console.answer(game, dataOutput()));
         pacer.wait()) {
        faultless = game.applyChanges().faults.empty() && faultless;
        const WallClock::time_point now = WallClock::now();
        backlog += std::chrono::duration<double>(now - std::exchange(before, now)).count();
        backlog = game.isHeld() ? 0 : std::min(backlog, dt + 0.1);
        // A frame may run a little early, so that jitter does not give one turn two and the next
        // none.
        for (; !game.isHeld() && backlog > dt * 0.6 && WallClock::now() - now < longestTurn;
             backlog -= dt) {
            display.feedInput();
            const bool wasReplaying = game.isReplaying();
            const host::Status frame = game.advance();
            faultless = frame && faultless;
            // The game is held at the end of a replay, since the user is not ready to take over.
            game.hold(endsTheGame(frame, log) || (wasReplaying && !game.isReplaying()));
            // Quitting ends Play, or else the run.
            if (game.hasQuit() && !game.stop()) {
                return faultless;
            }
        }
        if (!display.refresh()) {
            break;
        }
    }
    return faultless || game.options().console;
} catch (const std::bad_alloc&) {
    // An interrupted drawing cannot be resumed, but the World can still be saved.
    log({host::LogLevel::error, "graft", "memory ran out while the window was drawn"});
    return false;
}

}  // namespace graft::sandbox
