// Where the other threads of the process are. The kernel gives the position of a waiting thread. A
// running thread is asked with a signal, and so is any thread under an emulator.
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
    /// Only a thread that is asked gives these.
    std::uintptr_t linkRegister = 0;
    pthread_t handle = 0;
};

/// One thread is asked at a time.
struct PositionRequest {
    std::mutex mutex;
    /// The thread that is asked. It answers by making this zero.
    std::atomic<pid_t> thread = 0;
    std::atomic<std::uintptr_t> instruction = 0;
    std::atomic<std::uintptr_t> stackPointer = 0;
    std::atomic<std::uintptr_t> linkRegister = 0;
    std::atomic<pthread_t> handle = 0;
};

constinit PositionRequest positionRequest;

void onPositionRequest(int signal, siginfo_t* info, void* context) {
    if (info->si_code == SI_QUEUE && info->si_value.sival_ptr == &positionRequest) {
        if (positionRequest.thread == ::gettid()) {
            positionRequest.instruction = instructionOf(context);
            positionRequest.stackPointer = stackPointerOf(context);
#ifdef __aarch64__
            positionRequest.linkRegister = returnAddressOf(context);
#endif
            positionRequest.handle = ::pthread_self();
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
        if (positionRequest.thread != 0) {
            return std::nullopt;
        }
        return Position{positionRequest.instruction, positionRequest.stackPointer,
                        positionRequest.linkRegister, positionRequest.handle};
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

/// The kernel then gives the emulator's registers, and not the program's.
bool isUnderEmulator() {
    static const bool isEmulated = [] {
        constexpr std::uintptr_t near = std::uintptr_t{1} << 20U;
        const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
        const std::optional<Position> own = positionIfWaiting("/proc/thread-self");
        return own && here - own->stackPointer > near;
    }();
    return isEmulated;
}

/// The kernel does not give the link register. That is all that leads to the caller of `syscall`,
/// which the C++ library's headers use to wait for a futex. Such a wait outlasts a signal.
bool hidesCaller([[maybe_unused]] const fs::path& task, [[maybe_unused]] const Position& waiting) {
#ifdef __aarch64__
    constexpr std::uintptr_t sizeOfFunction = 64;
    return waiting.instruction - reinterpret_cast<std::uintptr_t>(&::syscall) < sizeOfFunction &&
           beginningOf(task / "syscall", 8).starts_with(concat(SYS_futex, " "));
#else
    return false;
#endif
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
    Position known;
    std::error_code ignored;
    while (fs::exists(task, ignored) && std::chrono::steady_clock::now() < deadline) {
        if (const std::optional<Position> answer = pending ? pending->answer() : std::nullopt) {
            return *answer;
        }
        const std::optional<Position> waiting = positionIfWaiting(task);
        if (waiting && !isUnderEmulator()) {
            known = *waiting;
            if (!hidesCaller(task, known)) {
                break;
            }
        }
        // A thread blocks all signals as it begins.
        if (!pending && (waiting || robustListOf(thread) != 0) && blocks(task, SIGURG)) {
            break;
        }
        if (!pending) {
            pending.emplace(thread);
        }
        std::this_thread::sleep_for(50us);
    }
    return known;
}

ThreadState stateOf(const fs::path& task, pid_t thread) {
    constexpr std::uintptr_t largestStack = std::uintptr_t{64} << 20U;
    // The main thread's record is elsewhere, and so is that of one that runs a fibre.
    constexpr std::uintptr_t usualDepth = std::uintptr_t{64} << 10U;
    constexpr std::size_t restOfRecord = 128;
    const Position position = positionOf(task, thread);
    // An emulator keeps no robust lists. The handle leads to the same record, and to its header.
    constexpr std::uintptr_t leastHeader = 24 * wordSize;
    const std::uintptr_t ownList = robustListOf(0);
    const std::uintptr_t offset = ownList != 0 ? ownList - ::pthread_self() : leastHeader;
    const std::uintptr_t record =
        ownList == 0 && position.handle != 0 ? position.handle + offset : robustListOf(thread);
    const std::uintptr_t top = position.stackPointer;
    ThreadState state{.instruction = position.instruction,
                      .stack = {},
                      .linkRegister = position.linkRegister,
                      .origins = {}};
    if (top != 0) {
        state.stack = {top, record - top < largestStack ? record : top + usualDepth};
    }
    if (record != 0) {
        state.handle = record - offset;
        state.origins.resize(restOfRecord);
        readMemory(record, std::as_writable_bytes(std::span(state.origins)));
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
