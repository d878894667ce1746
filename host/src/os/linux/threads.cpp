// Where the other threads of the process are. The kernel gives the position of a waiting thread. A
// running thread is asked with a signal.
#include "base/text.hpp"
#include "os/files.hpp"
#include "os/linux/signals.hpp"
#include "os/process_memory.hpp"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

namespace graft::host {
namespace {

namespace fs = std::filesystem;

struct Position {
    std::uintptr_t instruction = 0;
    std::uintptr_t stackPointer = 0;
};

/// One thread is asked at a time.
struct PositionRequest {
    std::mutex mutex;
    /// The thread that is asked. It answers by making this zero.
    std::atomic<pid_t> thread = 0;
    std::atomic<std::uintptr_t> instruction = 0;
    std::atomic<std::uintptr_t> stackPointer = 0;
};

constinit PositionRequest positionRequest;

void onPositionRequest(int signal, siginfo_t* info, void* context) {
    if (info->si_code == SI_QUEUE && info->si_value.sival_ptr == &positionRequest) {
        if (positionRequest.thread == ::gettid()) {
            positionRequest.instruction = instructionOf(context);
            positionRequest.stackPointer = stackPointerOf(context);
            positionRequest.thread = 0;
        }
    } else {
        passOn(signal, info, context, SignalUser::threadSearch);
    }
}

/// SIGURG does nothing by default, so one that arrives late is harmless.
class PendingRequest {
public:
    explicit PendingRequest(pid_t thread) {
        positionRequest.thread = thread;
        siginfo_t info{};
        info.si_signo = SIGURG;
        info.si_code = SI_QUEUE;
        info.si_value.sival_ptr = &positionRequest;
        ::syscall(SYS_rt_tgsigqueueinfo, ::getpid(), thread, SIGURG, &info);
    }

    std::optional<Position> answer() const {
        return positionRequest.thread == 0 ? std::optional(Position{positionRequest.instruction,
                                                                    positionRequest.stackPointer})
                                           : std::nullopt;
    }

private:
    std::scoped_lock<std::mutex> lock_{positionRequest.mutex};
    SignalClaim claim_{SIGURG, onPositionRequest, SignalUser::threadSearch};
};

std::uintptr_t hexadecimalAt(std::string_view text, std::size_t at) {
    std::uintptr_t number = 0;
    text.remove_prefix(std::min(at, text.size()));
    std::from_chars(text.data(), text.data() + text.size(), number, 16);
    return number;
}

bool blocks(const fs::path& task, int signal) {
    constexpr std::string_view label = "SigBlk:\t";
    const std::string status = beginningOf(task / "status", 4096);
    const std::size_t at = status.find(label);
    return at != std::string::npos &&
           (hexadecimalAt(status, at + label.size()) >> static_cast<unsigned>(signal - 1) & 1U) !=
               0;
}

/// The line ends with the two registers, unless it is "running".
std::optional<Position> positionIfWaiting(const fs::path& task) {
    const std::string line = beginningOf(task / "syscall", 256);
    const std::size_t last = line.rfind(" 0x");
    if (last == std::string::npos) {
        return std::nullopt;
    }
    return Position{hexadecimalAt(line, last + 3),
                    hexadecimalAt(line, line.rfind(" 0x", last - 1) + 3)};
}

/// The C library gives the kernel an address inside its record of each thread, which lies just
/// above the thread's stack. It is zero before the thread has begun, and once it has ended.
std::uintptr_t robustListOf(pid_t thread) {
    std::uintptr_t head = 0;
    std::size_t size = 0;
    ::syscall(SYS_get_robust_list, thread, &head, &size);
    return head;
}

/// A new thread may be on its way to its function, through a library that hides which that is.
bool isStarting(const fs::path& task) {
    constexpr std::uint64_t enoughNanoseconds = 5'000'000;
    const std::string times = beginningOf(task / "schedstat", 64);
    const std::string state = beginningOf(task / "stat", 128);
    const auto computed = parseDecimal<std::uint64_t>(times.substr(0, times.find(' ')));
    return computed && *computed < enoughNanoseconds &&
           (state.find(") R ") != std::string::npos || state.find(") D ") != std::string::npos);
}

Position positionOf(const fs::path& task, pid_t thread) {
    using namespace std::chrono_literals;
    const auto latestStart = std::chrono::steady_clock::now() + 500ms;
    while (isStarting(task) && std::chrono::steady_clock::now() < latestStart) {
        std::this_thread::sleep_for(200us);
    }
    const auto deadline = std::chrono::steady_clock::now() + 500ms;
    std::optional<PendingRequest> pending;
    std::error_code ignored;
    while (fs::exists(task, ignored) && std::chrono::steady_clock::now() < deadline) {
        std::optional<Position> position = pending ? pending->answer() : std::nullopt;
        position = position ? position : positionIfWaiting(task);
        if (position) {
            return *position;
        }
        if (!pending && robustListOf(thread) != 0 && blocks(task, SIGURG)) {
            break;
        }
        if (!pending) {
            pending.emplace(thread);
        }
        std::this_thread::sleep_for(50us);
    }
    return {};
}

ThreadState stateOf(const fs::path& task, pid_t thread) {
    constexpr std::uintptr_t largestStack = std::uintptr_t{64} << 20U;
    // The main thread's record is elsewhere, and so is that of one that runs a fibre.
    constexpr std::uintptr_t usualDepth = std::uintptr_t{64} << 10U;
    constexpr std::size_t restOfRecord = 128;
    const Position position = positionOf(task, thread);
    const std::uintptr_t robustList = robustListOf(thread);
    const std::uintptr_t top = position.stackPointer;
    ThreadState state{.instruction = position.instruction, .stack = {}, .origins = {}};
    if (top != 0) {
        state.stack = {top, robustList - top < largestStack ? robustList : top + usualDepth};
    }
    if (robustList != 0) {
        state.handle = robustList - (robustListOf(0) - ::pthread_self());
        state.origins.resize(restOfRecord);
        readMemory(robustList, std::as_writable_bytes(std::span(state.origins)));
    }
    return state;
}

}  // namespace

std::vector<ThreadState> otherThreads() {
    std::vector<ThreadState> threads;
    for (const fs::path& task : entriesOf("/proc/self/task")) {
        const pid_t thread = parseDecimal<pid_t>(task.filename().native()).value_or(0);
        if (thread != ::gettid()) {
            threads.push_back(stateOf(task, thread));
        }
    }
    return threads;
}

// The kernel ends the process for a fault in a thread that blocks its signal.
bool canTrapAllThreads() {
#ifdef __aarch64__
    constexpr int trapSignal = SIGILL;
#else
    constexpr int trapSignal = SIGSEGV;
#endif
    return std::ranges::none_of(entriesOf("/proc/self/task"),
                                [](const fs::path& task) { return blocks(task, trapSignal); });
}

}  // namespace graft::host
