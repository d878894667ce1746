// Which thread may call a Runtime, and when. The C++ API leaves calls that cannot fail unchecked.
#pragma once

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
    /// On any thread, which becomes the game thread.
    adopting
};

class CallGate {
public:
    /// Lasts for one call of the API. It fails unless the call is allowed.
    class Call {
    public:
        Call(CallGate& gate, Access access);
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
    std::atomic<std::thread::id> gameThread_ = std::this_thread::get_id();
    /// How many calls the game thread is in.
    std::atomic<unsigned> depth_ = 0;
    /// The depth at which no frame is running.
    unsigned restingDepth_ = 0;
};

}  // namespace graft::c
