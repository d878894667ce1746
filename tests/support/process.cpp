#include "support/process.hpp"

#include "support/checks.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <utility>

namespace graft::test {

Process::Process(std::vector<std::string> command, const std::vector<std::string>& environment) {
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
    const int error = ::posix_spawnp(&pid_, "env", &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    ::close(ends[0]);
    if (error != 0) {
        throw std::runtime_error("cannot start " + command.at(environment.size() + 3));
    }
}

Process::~Process() {
    if (pid_ != 0) {
        signal(SIGKILL);
        wait();
    }
    if (input_ >= 0) {
        ::close(input_);
    }
}

void Process::write(std::string_view text) const {
    if (::write(input_, text.data(), text.size()) != std::ssize(text)) {
        throw std::runtime_error("cannot write to the process:\n" + errors());
    }
}

std::string Process::ask(const std::string& line) {
    write(line + "\n");
    const auto hasAnswered = [&] { return output().find('\n', answered_) != std::string::npos; };
    const auto hasEnded = [&] {
        siginfo_t end{};
        ::waitid(P_PID, static_cast<id_t>(pid_), &end, WEXITED | WNOHANG | WNOWAIT);
        return end.si_pid != 0;
    };
    if (!eventually([&] { return hasAnswered() || hasEnded(); }) || !hasAnswered()) {
        throw std::runtime_error("no answer to " + line + ":\n" + errors());
    }
    const std::string all = output();
    const std::size_t begin = std::exchange(answered_, all.find('\n', answered_) + 1);
    return all.substr(begin, answered_ - begin - 1);
}

void Process::signal(int number) const {
    ::kill(pid_, number);
}

int Process::wait() {
    int status = 0;
    ::waitpid(std::exchange(pid_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int Process::finish() {
    ::close(std::exchange(input_, -1));
    return wait();
}

std::string mustRun(std::vector<std::string> command) {
    Process process(std::move(command));
    if (process.finish() != 0) {
        throw std::runtime_error(process.output() + process.errors());
    }
    return process.output();
}

std::vector<std::string> sandbox(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), GRAFT_BINARY_DIR "/bin/graft-sandbox");
    return arguments;
}

std::string outcomeOf(std::vector<std::string> arguments) {
    Process process(sandbox(std::move(arguments)));
    const int status = process.finish();
    return "exit " + std::to_string(status) + "\n" + process.output() + process.errors();
}

}  // namespace graft::test
