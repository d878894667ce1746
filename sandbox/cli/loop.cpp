#include "cli/loop.hpp"

#include "cli/console.hpp"
#include "cli/pacer.hpp"

#include <algorithm>

namespace graft::sandbox {
namespace {

/// Logs why a frame could not run. A fault has been logged, and the game goes on.
bool endsTheGame(const host::Status& frame, host::Runtime& runtime) {
    const bool ends = !frame && frame.error().code != GRAFT_ERROR_FAULT &&
                      frame.error().code != GRAFT_ERROR_EXCEPTION;
    if (ends) {
        runtime.log({host::LogLevel::error, "graft", frame.error().message});
    }
    return ends;
}

void waitForTurn(Pacer& pacer, tools::Tools& tools) {
    pacer.wait([&](Pacer::Clock::time_point time) { tools.sleepUntil(time); });
}

}  // namespace

bool playHeadless(const Game& game, StatusLine& status) {
    const RunOptions& options = game.options;
    tools::Tools& tools = game.tools;
    const auto isOver = [&](std::uint64_t frames) {
        return tools.takeFlowEvents().wantsToQuit ||
               (options.frames ? frames == *options.frames
                               : options.replay && !tools.isReplaying() && !tools.isHeld());
    };
    Pacer pacer(options.dt);
    Pacer whileHeld(Pacer::drawingInterval);
    bool faultless = true;
    for (std::uint64_t frames = 0; !stopRequested() && !isOver(frames);) {
        faultless = tools.update().faults.empty() && faultless;
        if (tools.isHeld()) {
            waitForTurn(whileHeld, tools);
            continue;
        }
        const host::Status frame = tools.step(options.dt);
        ++frames;
        faultless = frame && faultless;
        if (endsTheGame(frame, game.runtime)) {
            break;
        }
        status.update(game.runtime, *tools.world());
        if (!options.frames && !options.replay) {
            waitForTurn(pacer, tools);
        }
    }
    status.finish(game.runtime, *tools.world());
    // A client may have edited the past, and meant the replay to differ.
    return faultless && !(options.replay && tools.hasDiverged());
}

void answerConsole(const Game& game) {
    const std::chrono::milliseconds forClients(game.options.listen ? 4 : 0);
    const std::chrono::milliseconds forInput(game.options.listen ? 0 : 1000);
    Console console(game.tools.connect());
    while (!stopRequested() && console.pump(forInput)) {
        game.tools.sleepUntil(Pacer::Clock::now() + forClients);
    }
    (void)console.ask("detach");  // A screenshot at the end shows the game as it was left.
}

bool playInWindow(const Game& game, Display& display) try {
    /// A game that needs longer for a turn slows down, so that the window stays responsive.
    constexpr std::chrono::milliseconds longestTurn(50);
    const double dt = game.options.dt;
    tools::Tools& tools = game.tools;
    Console console(tools.connect());
    Pacer pacer(Pacer::drawingInterval);
    bool faultless = true;
    double backlog = 0;
    for (Pacer::Clock::time_point before = Pacer::Clock::now();
         !stopRequested() && (!game.options.console || console.pump({}));
         waitForTurn(pacer, tools)) {
        faultless = tools.update().faults.empty() && faultless;
        const Pacer::Clock::time_point now = Pacer::Clock::now();
        backlog += std::chrono::duration<double>(now - std::exchange(before, now)).count();
        backlog = tools.isHeld() ? 0 : std::min(backlog, dt + 0.1);
        // A frame may run a little early, so that jitter does not give one turn two and the next
        // none.
        for (; !tools.isHeld() && backlog > dt * 0.6 && Pacer::Clock::now() - now < longestTurn;
             backlog -= dt) {
            display.feedInput();
            const bool wasReplaying = tools.isReplaying();
            const host::Status frame = tools.step(dt);
            faultless = frame && faultless;
            // The game is held at the end of a replay, since the user is not ready to take over.
            if (endsTheGame(frame, game.runtime) || (wasReplaying && !tools.isReplaying())) {
                (void)tools.run("hold true");
            }
            // Quitting ends Play, or else the run.
            if (tools.takeFlowEvents().wantsToQuit && !tools.run("stop")) {
                return faultless;
            }
        }
        if (!display.refresh()) {
            break;
        }
    }
    (void)console.ask("detach");
    return faultless || game.options.console;
} catch (const std::bad_alloc&) {
    // An interrupted drawing cannot be resumed, but the World can still be saved.
    game.runtime.log({host::LogLevel::error, "graft", "memory ran out while the window was drawn"});
    return false;
}

}  // namespace graft::sandbox
