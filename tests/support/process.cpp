#include "support/process.hpp"

#include "support/checks.hpp"

#include <cstdlib>
#include <fstream>
#include <utility>

namespace graft::test {

Process::~Process() {
    if (child_ != 0) {
        kill();
        wait();
    }
    if (input_ != -1) {
        closeInput();
    }
}

std::string Process::ask(const std::string& line) {
    write(line + "\n");
    std::string answer;
    const auto hasAnswered = [&] {
        std::ifstream file(files_ / "output", std::ios::binary);
        file.seekg(static_cast<std::streamoff>(answered_));
        return std::getline(file, answer).good();
    };
    if (!eventually([&] { return hasAnswered() || hasEnded(); }) || !hasAnswered()) {
        throw std::runtime_error("no answer to " + line + ":\n" + errors());
    }
    answered_ += answer.size() + 1;
    return answer;
}

int Process::finish() {
    closeInput();
    return wait();
}

std::string mustRun(Words command) {
    Process process(std::move(command));
    if (process.finish() != 0) {
        throw std::runtime_error(process.output() + process.errors());
    }
    return process.output();
}

fs::path sandboxFile() {
    // Some of the window's tests run again on a sandbox with another Dear ImGui.
    const char* const other = std::getenv("GRAFT_TEST_SANDBOX");
    return inBuild("bin") / (other != nullptr ? other : "graft-sandbox" GRAFT_PROGRAM_SUFFIX);
}

Words sandbox(Words arguments) {
    arguments.insert(arguments.begin(), sandboxFile());
    return arguments;
}

std::string outcomeOf(Words arguments) {
    Process process(sandbox(std::move(arguments)));
    const int status = process.finish();
    return "exit " + std::to_string(status) + "\n" + process.output() + process.errors();
}

}  // namespace graft::test
