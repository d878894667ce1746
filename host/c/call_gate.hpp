// Which thread may call a Runtime, and when. The C++ API leaves calls that cannot fail unchecked.
#pragma once

#include <graft/host/runtime.hpp>

#include <atomic>
#include <thread>

namespace graft::c {

/// The marks of graft/host.h.
enum class Access {
    gameThread,
    betweenFrames,
    outermost,
    read,
    readBetweenFrames,
    /// As `outermost`, but on any thread.
    adopting
};

class CallGate {
public:
    /// Before any call. A hook may also run beneath a typed view, which only the Runtime sees.
    void open(const host::Runtime& runtime) { runtime_ = &runtime; }

    void adoptThread() { gameThread_ = std::this_thread::get_id(); }

    /// Lasts for one call of the API. It fails unless the call is allowed.
    class Call {
    public:
        Call(CallGate& gate, Access access);
        /// For a callback on the game thread, which may have no call of the API around it.
        explicit Call(CallGate& gate) : entered_(&gate) { ++gate.depth_; }
        Call(const Call&) = delete;
        Call& operator=(const Call&) = delete;
        ~Call();

    private:
        /// Null on another thread.
        CallGate* entered_ = nullptr;
    };

    /// Lasts for the callback of a command, which is inside a call and yet between frames.
    class Command {
    public:
        explicit Command(CallGate& gate);
        Command(const Command&) = delete;
        Command& operator=(const Command&) = delete;
        ~Command();

    private:
        CallGate* gate_;
        unsigned outerDepth_;
    };

private:
    /// For the game thread.
    void checkPhase(Access access) const;

    const host::Runtime* runtime_ = nullptr;
    std::atomic<std::thread::id> gameThread_ = std::this_thread::get_id();
    /// How many calls the game thread is in.
    std::atomic<unsigned> depth_ = 0;
    /// The depth at which no frame is running.
    unsigned restingDepth_ = 0;
};

}  // namespace graft::c
