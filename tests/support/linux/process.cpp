#include "support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

namespace graft::test {

Process::Process(Words command, const Words& environment) {
    command.insert(command.begin(), environment.begin(), environment.end());
    // No test is to open a window on the screen of whoever runs it.
    command.insert(command.begin(), {"env", "DISPLAY=", "WAYLAND_DISPLAY="});
    std::vector<char*> arguments(command.size() + 1);
    std::transform(command.begin(), command.end(), arguments.begin(),
                   [](std::string& word) { return word.data(); });

    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw std::runtime_error("cannot make a pipe");
    }
    input_ = ends[1];
    posix_spawn_file_actions_t actions{};
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    for (const auto& [descriptor, name] :
         {std::pair(STDOUT_FILENO, "output"), {STDERR_FILENO, "errors"}}) {
        posix_spawn_file_actions_addopen(&actions, descriptor, (files_ / name).c_str(),
                                         O_WRONLY | O_CREAT, 0600);
    }
    pid_t child = 0;
    const int error = ::posix_spawnp(&child, "env", &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    child_ = child;
    ::close(ends[0]);
    if (error != 0) {
        throw std::runtime_error("cannot start " + command.at(environment.size() + 3));
    }
}

void Process::write(std::string_view text) const {
    if (::write(static_cast<int>(input_), text.data(), text.size()) != std::ssize(text)) {
        throw std::runtime_error("cannot write to the process:\n" + errors());
    }
}

void Process::closeInput() {
    ::close(static_cast<int>(std::exchange(input_, -1)));
}

bool Process::hasEnded() const {
    siginfo_t end{};
    ::waitid(P_PID, static_cast<id_t>(child_), &end, WEXITED | WNOHANG | WNOWAIT);
    return end.si_pid != 0;
}

void Process::signal(int number) const {
    ::kill(static_cast<pid_t>(child_), number);
}

void Process::interrupt() const {
    signal(SIGINT);
}

void Process::kill() const {
    signal(SIGKILL);
}

int Process::wait() {
    int status = 0;
    ::waitpid(static_cast<pid_t>(std::exchange(child_, 0)), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

std::string temporariesIn(const fs::path& folder) {
    return "TMPDIR=" + folder.string();
}

}  // namespace graft::test
