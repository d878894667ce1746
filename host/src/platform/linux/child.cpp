#include "platform/child.hpp"

#include "platform/linux/descriptor.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdlib>
#include <vector>

namespace graft::host {
namespace {

constexpr const char* taskVariable = "GRAFT_PROBE_TASK";
constexpr int parentChannel = 3;

/// The shared library that the host is linked into. Empty if it is in the executable.
std::string hostLibrary() {
    Dl_info info{};
    void* map = nullptr;
    const bool found =
        ::dladdr1(reinterpret_cast<void*>(&hostLibrary), &info, &map, RTLD_DL_LINKMAP) != 0;
    return found ? static_cast<const link_map*>(map)->l_name : "";
}

std::vector<std::string> childEnvironment(const std::string& task, const std::string& preload) {
    // Of two entries with one name, a program reads the first, and the loader the last.
    std::vector<std::string> entries{concat(taskVariable, "=", task)};
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
        entries.emplace_back(*entry);
    }
    if (!preload.empty()) {
        const char* others = std::getenv("LD_PRELOAD");
        entries.push_back(concat("LD_PRELOAD=", others != nullptr ? others : "", " ", preload));
    }
    return entries;
}

/// Gives zero if it cannot. A program that loads the host as a library might never load it in the
/// child, and run its `main` there; so that library rides on a program that does nothing.
pid_t spawnChild(const std::string& task, const Descriptor& output, const Descriptor& channel) {
    const std::string library = hostLibrary();
    std::vector<std::string> entries = childEnvironment(task, library);
    std::vector<char*> environment(entries.size() + 1);
    for (std::size_t i = 0; i < entries.size(); ++i) {
        environment[i] = entries[i].data();
    }
    std::string name = "graft-probe";
    const std::array<char*, 2> arguments{name.data(), nullptr};

    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t none;
    ::posix_spawn_file_actions_init(&files);
    ::posix_spawnattr_init(&attributes);
    ::sigemptyset(&none);
    pid_t child = 0;
    // In a group of its own, Ctrl-C does not reach it, and a kill reaches what it has started.
    const bool started =
        ::posix_spawn_file_actions_adddup2(&files, output.number(), STDOUT_FILENO) == 0 &&
        ::posix_spawn_file_actions_adddup2(&files, output.number(), STDERR_FILENO) == 0 &&
        ::posix_spawn_file_actions_adddup2(&files, channel.number(), parentChannel) == 0 &&
        ::posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0) == 0 &&
        ::posix_spawn_file_actions_addclosefrom_np(&files, parentChannel + 1) == 0 &&
        ::posix_spawnattr_setsigmask(&attributes, &none) == 0 &&
        ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK) ==
            0 &&
        ::posix_spawn(&child, library.empty() ? "/proc/self/exe" : "/bin/true", &files, &attributes,
                      arguments.data(), environment.data()) == 0;
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&files);
    return started ? child : 0;
}

/// A pipe from the child, of which only the end is kept.
class Inlet {
public:
    Inlet() {
        std::array<int, 2> ends{-1, -1};
        if (::pipe2(ends.data(), O_CLOEXEC) == 0) {
            ours_ = Descriptor(ends[0]);
            theirs_ = Descriptor(ends[1]);
            ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
        }
        text_.reserve(2 * mostKept);
    }

    const Descriptor& theirs() const { return theirs_; }
    void closeTheirs() { theirs_ = Descriptor(); }
    bool isOpen() const { return static_cast<bool>(ours_); }
    pollfd request() const { return {ours_.number(), POLLIN, 0}; }
    std::string take() { return std::move(text_); }

    /// Returns whether there was anything. It does not allocate.
    bool read() {
        std::array<char, mostKept> buffer{};
        const ssize_t size = isOpen() ? ::read(ours_.number(), buffer.data(), buffer.size()) : 0;
        if (size == 0) {
            ours_ = Descriptor();
        }
        text_.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
        text_.erase(0, text_.size() - std::min(text_.size(), mostKept));
        return size > 0;
    }

private:
    static constexpr std::size_t mostKept = 4096;

    Descriptor ours_;
    Descriptor theirs_;
    std::string text_;
};

/// It is left for `waitpid`, so that its number stays taken until its group has been killed.
bool hasEnded(pid_t child) {
    siginfo_t info{};
    return ::waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
}

}  // namespace

ChildResult runChild(const std::string& task, std::chrono::duration<double> limit,
                     const std::atomic<bool>& cancelled) {
    // A program with raised privileges ignores the task, so its child would run `main`.
    if (::getauxval(AT_SECURE) != 0) {
        return {};
    }
    Inlet printed;
    Inlet told;
    const pid_t child = spawnChild(task, printed.theirs(), told.theirs());
    if (child == 0) {
        return {};
    }
    printed.closeTheirs();
    told.closeTheirs();
    const auto start = std::chrono::steady_clock::now();
    bool timedOut = false;
    while (!hasEnded(child) && !timedOut) {
        std::array sources{printed.request(), told.request()};
        ::poll(sources.data(), sources.size(), told.isOpen() ? 20 : 1);
        printed.read();
        told.read();
        timedOut = cancelled || std::chrono::steady_clock::now() - start > limit;
    }
    timedOut = timedOut && !hasEnded(child);
    ::kill(-child, SIGKILL);
    int status = 0;
    while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    // A full pipe holds sixteen reads.
    for (int reads = 0; reads < 32 && (printed.read() || told.read());) {
        ++reads;
    }
    return {told.take(), printed.take(), timedOut,
            WIFSIGNALED(status) ? concat("signal ", WTERMSIG(status))
                                : concat("exit status ", WEXITSTATUS(status))};
}

std::optional<std::string> takeChildTask() {
    // A program with raised privileges must not load what its caller names.
    const char* value = ::secure_getenv(taskVariable);
    if (value == nullptr) {
        return std::nullopt;
    }
    std::string task = value;
    ::unsetenv(taskVariable);
    const rlimit noCore{};
    ::setrlimit(RLIMIT_CORE, &noCore);
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    return task;
}

void tellParent(std::string_view text) {
    while (::write(parentChannel, text.data(), text.size()) < 0 && errno == EINTR) {
    }
}

}  // namespace graft::host
