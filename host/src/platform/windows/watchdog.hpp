// Ends calls into plugins that run for too long. A thread of its own stops each thread that is in
// one for a moment, and counts that thread's processor time.
#pragma once

#include "platform/guard.hpp"
#include "platform/guarded_call.hpp"
#include "platform/windows/system.hpp"

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

namespace graft::host {

class Watchdog {
public:
    /// Puts this thread under the guard's watchdog, if it has one, for as long as this exists.
    class Ward {
    public:
        Ward(const Guard& guard, GuardedThread& thread);
        Ward(const Ward&) = delete;
        Ward& operator=(const Ward&) = delete;
        ~Ward();

    private:
        friend class Watchdog;

        /// Returns when to look again, or zero if it does not matter.
        double look();

        Watchdog* watchdog_ = nullptr;
        GuardedThread* thread_;
        DWORD threadId_ = 0;
        /// The thread's processor time at the last look.
        double seconds_ = 0;
        Ward* next_ = nullptr;
    };

    explicit Watchdog(double limit);
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;
    ~Watchdog();

private:
    void run(double limit);

    /// It is held during a look, so no ward ends meanwhile.
    std::mutex mutex_;
    std::condition_variable stopped_;
    bool stopping_ = false;
    Ward* wards_ = nullptr;
    std::thread thread_;
};

struct Traps::State {
    std::optional<Watchdog> watchdog;
};

}  // namespace graft::host
