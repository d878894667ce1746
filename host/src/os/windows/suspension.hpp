#pragma once

#include "os/windows/system.hpp"

namespace graft::host {

/// Suspends another thread while it exists. There is one at a time in the process, since two
/// threads that suspend each other at once both stop for good.
class Suspension {
public:
    explicit Suspension(HANDLE thread) : thread_(thread) {
        ::AcquireSRWLockExclusive(&turn());
        if (::SuspendThread(thread) == static_cast<DWORD>(-1)) {
            thread_ = nullptr;
        }
    }
    Suspension(const Suspension&) = delete;
    Suspension& operator=(const Suspension&) = delete;
    ~Suspension() {
        if (thread_ != nullptr) {
            ::ResumeThread(thread_);
        }
        ::ReleaseSRWLockExclusive(&turn());
    }

    /// Only once this has returned true has the thread really stopped.
    bool readRegisters(CONTEXT& registers) const {
        return thread_ != nullptr && ::GetThreadContext(thread_, &registers) != FALSE;
    }

private:
    static SRWLOCK& turn() {
        static SRWLOCK lock{};
        return lock;
    }

    HANDLE thread_;
};

}  // namespace graft::host
