// What happens when a plugin throws, crashes or hangs.
#pragma once
#include <graft/hide_macros.h>

#include <graft/host/log.hpp>
#include <graft/host/value.hpp>

#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

namespace graft::host {

/// What the rest of the game does once a plugin is suspended.
enum class FaultPolicy {
    goOn,
    pause,  ///< From the next frame, every World is paused for as long as a plugin is suspended.
    abort   ///< The process ends with `std::abort`, once the fault is logged.
};

struct FaultOptions {
    FaultPolicy policy = FaultPolicy::goOn;
    /// Whether crashes are caught, and faults get backtraces. The guard installs signal handlers,
    /// which pass on whatever is not a plugin's. Exceptions are caught either way.
    bool guard = true;
    /// The seconds after which one call into a plugin counts as an endless loop or a deadlock. Zero
    /// means never. It needs the guard, and does nothing under a debugger.
    double watchdog = 0;
    /// A higher limit for a call that keeps creating actors, as one that loads a level does.
    double watchdogWhileSpawning = 0;
    /// Gets the warning of a call that has used a quarter of its limit. That call is still running,
    /// so the warning comes on the watchdog's own thread. Empty means standard error.
    LogSink warn{};
    /// Once this is true, a call that is under way gets 2.2 more seconds, and a
    /// later one five, also with no `watchdog`. A signal handler may set it. It needs the
    /// guard, and must outlive the Runtime.
    const std::atomic<bool>* interrupt = nullptr;
};

/// An exception, a crash or a hang in a plugin.
struct Fault {
    enum class Kind : std::uint8_t {
        exception,
        badAccess,
        arithmetic,
        illegalInstruction,
        abort,
        stackOverflow,
        timeout
    };

    struct Frame {
        std::string function;
        /// Empty and zero without debug information.
        std::string file;
        unsigned line = 0;
        /// The name of the library's file.
        std::string library;

        bool operator==(const Frame&) const = default;
    };

    Kind kind = Kind::exception;
    std::string plugin;
    /// A hook or the like, such as "update", "onLoad" or "the destructor".
    std::string callback;
    /// The component, if there is one.
    std::string type{};
    /// Its name or handle. Empty if there is none, and for a tick, which runs a tile at a time.
    std::string actor{};
    /// What was thrown, or such as "bad access at address 0x10".
    std::string cause{};
    /// From the place of the fault, out to the callback.
    std::vector<Frame> backtrace{};
};

/// The fault as data, as the console prints it.
Value toValue(const Fault& fault);

/// One line for a person, without the backtrace.
std::string summarise(const Fault& fault);
/// Such as "at takeHit (src/game.cpp:31)".
std::string summarise(const Fault::Frame& frame);

}  // namespace graft::host

#include <graft/restore_macros.h>
