// Running another program, such as a build. The engine's own work comes first, so it has a low
// priority. Ctrl-C does not reach it.
#pragma once
#include <graft/hide_macros.h>

#include <graft/host/result.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

namespace graft::host {

struct ProcessOptions {
    std::filesystem::path program;
    /// Its own name comes first. Windows gets them joined by spaces, with no quotes added.
    std::vector<std::string> arguments;
    /// Its working folder. Empty for that of the caller.
    std::filesystem::path folder{};
    /// A descriptor, or on Windows an inheritable handle. Without it, the input is empty.
    std::optional<std::intptr_t> input{};
};

/// Use it from one thread at a time. Destroying it leaves the program running.
class Process {
public:
    struct State;

    static Result<Process> start(const ProcessOptions& options);
    explicit Process(std::shared_ptr<State> state) : state_(std::move(state)) {}

    /// Programs that it has started may still run, and keep its output open.
    bool hasEnded() const;
    /// Waits up to 20 ms, and appends what it has written to standard output and error.
    void read(std::string& output);
    /// Ends it and all that it has started. Linux sends SIGKILL if `force` is set, or else SIGTERM.
    void stop(bool force);
    /// The last call. It waits for the end, appends the rest of the output, and gives the cause,
    /// such as "exit status 0" or "signal 9".
    std::string finish(std::string& output);

private:
    std::shared_ptr<State> state_;
};

}  // namespace graft::host

#include <graft/restore_macros.h>
