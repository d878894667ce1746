#pragma once

#include "support/scratch.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace graft::test {

/// An argument of a program. A path becomes UTF-8.
struct Word : std::string {
    Word(std::string text) : std::string(std::move(text)) {}
    Word(const char* text) : std::string(text) {}
    Word(const fs::path& path) : std::string(utf8Of(path)) {}
};
using Words = std::vector<Word>;

/// A running program. Its input is a pipe; its output and errors go to files that can be read at
/// any time. It is killed with this object.
class Process {
public:
    static constexpr int killed = 128 + 9;

    /// `environment` has entries such as "TMPDIR=/x", which take precedence over the inherited
    /// ones.
    explicit Process(Words command, const Words& environment = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    void write(std::string_view text) const;

    /// Writes a line, and waits for the next line of output.
    std::string ask(const std::string& line);

    /// As Ctrl-C does.
    void interrupt() const;
    void kill() const;
#ifndef _WIN32
    void signal(int number) const;
    /// What the system tells of it, under /proc.
    fs::path folder() const {
        return "/proc/" + std::to_string(child_);
    }
#endif

    /// Waits for the end. Gives the exit status, or `killed` or 128 plus another signal.
    int wait();
    /// The same after closing its input.
    int finish();

    std::string output() const {
        return readText(files_ / "output");
    }
    std::string errors() const {
        return readText(files_ / "errors");
    }

private:
    bool hasEnded() const;
    void closeInput();

    Scratch files_;
    /// The system's numbers or handles; zero and -1 for none.
    std::intptr_t child_ = 0;
    std::intptr_t input_ = -1;
    std::size_t answered_ = 0;
};

/// Runs a program to its end, and throws with all that it printed unless it succeeds.
std::string mustRun(Words command);

fs::path sandboxFile();

/// The command that runs the built sandbox.
Words sandbox(Words arguments);

/// Runs the sandbox to its end. Gives "exit N" as a line, and then all that it printed.
std::string outcomeOf(Words arguments);

/// For `Process`: the entry of the environment that moves the folder for temporary files.
std::string temporariesIn(const fs::path& folder);

/// For `Process`: has glibc overwrite what is freed. A library's uninitialised memory then has no
/// old pointer, which the search for what holds a build would follow.
constexpr const char* wipedHeap =
    "GLIBC_TUNABLES=glibc.malloc.perturb=165:glibc.malloc.tcache_count=0";

}  // namespace graft::test
