#pragma once

#include "support/scratch.hpp"

#include <string>
#include <vector>

namespace graft::test {

/// A running program. Its input is a pipe; its output and errors go to files that can be read at
/// any time. It is killed with this object.
class Process {
public:
    /// `environment` has entries such as "TMPDIR=/x", which take precedence over the inherited
    /// ones.
    explicit Process(std::vector<std::string> command,
                     const std::vector<std::string>& environment = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    void write(std::string_view text) const;

    /// Writes a line, and waits for the next line of output.
    std::string ask(const std::string& line);

    void signal(int number) const;

    /// Waits for the end. Gives the exit status, or 128 plus the signal that killed it.
    int wait();
    /// The same after closing its input.
    int finish();

    std::string output() const { return readText(files_ / "output"); }
    std::string errors() const { return readText(files_ / "errors"); }

private:
    Scratch files_;
    int pid_ = 0;
    int input_ = -1;
    std::size_t answered_ = 0;
};

/// Runs a program to its end, and throws with all that it printed unless it succeeds.
std::string mustRun(std::vector<std::string> command);

/// The command that runs the built sandbox.
std::vector<std::string> sandbox(std::vector<std::string> arguments);

/// Runs the sandbox to its end. Gives "exit N" as a line, and then all that it printed.
std::string outcomeOf(std::vector<std::string> arguments);

}  // namespace graft::test
