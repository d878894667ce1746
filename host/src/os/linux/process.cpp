#include "os/linux/process.hpp"

#include "os/files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

namespace graft::host {

struct Process::State {
    ~State() {
        if (endsWithOwner && id != 0) {
            ::kill(-id, SIGKILL);
            reap();
        }
    }

    int reap() {
        int status = 0;
        while (::waitpid(id, &status, 0) < 0 && errno == EINTR) {
        }
        id = 0;
        return status;
    }

    ProcessPipe output;
    pid_t id = 0;
    bool endsWithOwner = false;
};

namespace {

std::vector<char*> nullTerminated(const std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(),
                           [](const std::string& word) { return const_cast<char*>(word.data()); });
    return pointers;
}

/// The process gets `files` as its descriptors from 1 on. Returns an error number. It does not
/// fork, which would cost a large game a third of a second.
int spawnInOwnGroup(const ProcessOptions& options, const Isolation* isolation,
                    const std::vector<Descriptor>& files, pid_t& id) {
    const std::vector<char*> arguments = nullTerminated(options.arguments);
    std::vector<char*> environment;
    std::vector<int> open;
    if (isolation != nullptr) {
        environment = nullTerminated(isolation->environment);
        for (const std::filesystem::path& entry : entriesOf("/proc/self/fd")) {
            open.push_back(parseDecimal<int>(entry.filename().native()).value_or(0));
        }
    }

    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t signals;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawnattr_init(&attributes);
    ::sigemptyset(&signals);
    ::posix_spawnattr_setsigmask(&attributes, &signals);
    if (isolation == nullptr) {
        ::sigfillset(&signals);
    }
    ::posix_spawnattr_setsigdefault(&attributes, &signals);
    // In a group of its own, Ctrl-C does not reach it, and a kill reaches what it has started.
    ::posix_spawnattr_setflags(
        &attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int error =
        options.input
            ? ::posix_spawn_file_actions_adddup2(&actions, static_cast<int>(*options.input), 0)
            : ::posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    for (std::size_t i = 0; i < files.size() && error == 0; ++i) {
        error = ::posix_spawn_file_actions_adddup2(&actions, files[i].number(),
                                                   static_cast<int>(i) + 1);
    }
    for (const int number : open) {
        if (number > std::ssize(files)) {
            ::posix_spawn_file_actions_addclose(&actions, number);
        }
    }
    if (error == 0 && !options.folder.empty()) {
        error = ::posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());
    }
    if (error == 0) {
        error = ::posix_spawn(&id, options.program.c_str(), &actions, &attributes, arguments.data(),
                              isolation != nullptr ? environment.data() : environ);
    }
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    return error;
}

}  // namespace

ProcessPipe::ProcessPipe() {
    std::array<int, 2> ends{-1, -1};
    if (::pipe2(ends.data(), O_CLOEXEC) == 0) {
        readEnd = Descriptor(ends[0]);
        writeEnd = Descriptor(ends[1]);
    }
}

void ProcessPipe::read(std::string& text) const {
    if (int size = 0; ::ioctl(readEnd.number(), FIONREAD, &size) == 0 && size > 0) {
        std::string more(static_cast<std::size_t>(size), '\0');
        const ssize_t count = ::read(readEnd.number(), more.data(), more.size());
        text.append(more, 0, static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    }
}

Result<Process> startProcess(const ProcessOptions& options, const Isolation* isolation) {
    const auto state = std::make_shared<Process::State>();
    const Descriptor output = std::move(state->output.writeEnd);
    if (!output) {
        return systemFailure("make a channel to", "another process");
    }
    std::vector<int> files = isolation != nullptr ? isolation->files : std::vector<int>();
    files.insert(files.begin(), 2, output.number());
    // Above all the numbers that they get, so that none is overwritten before its turn.
    const int unused = static_cast<int>(files.size()) + 1;
    std::vector<Descriptor> copies;
    for (const int file : files) {
        if (!copies.emplace_back(::fcntl(file, F_DUPFD_CLOEXEC, unused))) {
            return systemFailure("pass a file to", "another process");
        }
    }
    if (const int error = spawnInOwnGroup(options, isolation, copies, state->id); error != 0) {
        errno = error;
        return systemFailure("start", options.program);
    }
    state->endsWithOwner = isolation != nullptr;
    if (isolation == nullptr) {
        constexpr int niceness = 5;
        ::setpriority(PRIO_PGRP, static_cast<id_t>(state->id), niceness);
    }
    return Process(state);
}

Result<Process> Process::start(const ProcessOptions& options) {
    return startProcess(options, nullptr);
}

// The process is left for `finish`, so that its number stays taken until its group has been killed.
bool Process::hasEnded() const {
    siginfo_t info{};
    return ::waitid(P_PID, static_cast<id_t>(state_->id), &info, WEXITED | WNOHANG | WNOWAIT) !=
               0 ||
           info.si_pid != 0;
}

void Process::read(std::string& output) {
    pollfd request{state_->output.readEnd.number(), POLLIN, 0};
    if (::poll(&request, 1, 20) > 0 && request.revents == POLLHUP) {
        ::poll(nullptr, 0, 1);  // The pipe is closed, so the end is near.
    }
    state_->output.read(output);
}

void Process::stop(bool force) {
    if (state_->id != 0) {  // Zero would mean the caller's own group.
        ::kill(-state_->id, force ? SIGKILL : SIGTERM);
    }
}

std::string Process::finish(std::string& output) {
    while (!hasEnded()) {
        read(output);
    }
    const int status = state_->reap();
    state_->output.read(output);
    return WIFSIGNALED(status) ? concat("signal ", WTERMSIG(status))
                               : concat("exit status ", WEXITSTATUS(status));
}

}  // namespace graft::host
