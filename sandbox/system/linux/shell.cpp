#include "system/shell.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <thread>

namespace graft::sandbox {
namespace {

/// In a process group of its own. Gives an error number.
int startShell(std::string command, const std::filesystem::path& folder, int output, pid_t& child) {
    posix_spawn_file_actions_t actions{};
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!folder.empty()) {
        posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    }
    posix_spawnattr_t attributes{};
    posix_spawnattr_init(&attributes);
    sigset_t signals{};
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(
        &attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    std::string shell = "sh";
    std::string flag = "-c";
    const std::array<char*, 4> arguments{shell.data(), flag.data(), command.data(), nullptr};
    const int error =
        posix_spawn(&child, "/bin/sh", &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/// Whether there was anything to read within the time.
bool readSome(int input, int milliseconds, std::string& output) {
    pollfd watched{input, POLLIN, 0};
    std::array<char, 1U << 14U> buffer{};
    const bool ready = ::poll(&watched, 1, milliseconds) > 0;
    const ssize_t count = ready ? ::read(input, buffer.data(), buffer.size()) : 0;
    if (count > 0) {
        output.append(buffer.data(), std::min(static_cast<std::size_t>(count),
                                              ShellResult::mostOutput - output.size()));
    } else if (ready) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));  // It is closed.
    }
    return count > 0;
}

}  // namespace

ShellResult runShell(const std::string& command, const std::filesystem::path& folder,
                     const std::atomic<bool>& cancelled) {
    std::array<int, 2> ends{-1, -1};
    pid_t child = 0;
    const int error =
        ::pipe2(ends.data(), O_CLOEXEC) == 0 ? startShell(command, folder, ends[1], child) : errno;
    ::close(ends[1]);
    if (error != 0) {
        ::close(ends[0]);
        return {"it could not be started: " + std::generic_category().message(error), {}};
    }
    constexpr int niceness = 5;  // The game comes first.
    ::setpriority(PRIO_PGRP, static_cast<id_t>(child), niceness);

    // It goes by the process and not the pipe, which a compiler's server may keep open.
    ShellResult result;
    auto deadline = std::chrono::steady_clock::time_point::max();
    int status = 0;
    while (::waitpid(child, &status, WNOHANG) == 0) {
        const auto now = std::chrono::steady_clock::now();
        if (cancelled && deadline == std::chrono::steady_clock::time_point::max()) {
            ::kill(-child, SIGTERM);
            deadline = now + std::chrono::seconds(2);
        } else if (now > deadline) {
            ::kill(-child, SIGKILL);
        }
        readSome(ends[0], 20, result.output);
    }
    for (int reads = 0; reads < 8 && readSome(ends[0], 0, result.output); ++reads) {
    }
    ::close(ends[0]);
    if (status != 0) {
        result.failure = WIFEXITED(status) ? "exit status " + std::to_string(WEXITSTATUS(status))
                                           : "signal " + std::to_string(WTERMSIG(status));
    }
    return result;
}

std::string quotedForShell(std::string_view word) {
    constexpr std::string_view plain =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./";
    if (word.find_first_not_of(plain) == std::string_view::npos) {
        return std::string(word);
    }
    std::string text = "'";
    for (const char letter : word) {
        text += letter == '\'' ? "'\\''" : std::string(1, letter);
    }
    return text + "'";
}

void offerToShell(const char* variable, const std::filesystem::path& value) {
    ::setenv(variable, value.c_str(),
             0);  // NOLINT(concurrency-mt-unsafe): there is no other thread
}

}  // namespace graft::sandbox
