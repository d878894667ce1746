#include "system/shell.hpp"

#include <graft/tools/error_cause.hpp>

#include <algorithm>
#include <chrono>

namespace graft::tools {

ShellResult runShellProcess(const host::ProcessOptions& shell, const std::atomic<bool>& cancelled) {
    using Clock = std::chrono::steady_clock;
    host::Result<host::Process> process = host::Process::start(shell);
    if (!process) {
        return {"it could not be started: " + causeOf(process.error()), {}};
    }
    std::string output;
    Clock::time_point deadline = Clock::time_point::max();
    // Waits for the process and not for the pipe, which a compiler's server may keep open.
    while (!process->hasEnded()) {
        if (cancelled && deadline == Clock::time_point::max()) {
            process->stop(false);
            deadline = Clock::now() + std::chrono::seconds(2);
        } else if (Clock::now() > deadline) {
            process->stop(true);
        }
        process->read(output);
        output.resize(std::min(output.size(), ShellResult::mostOutput));
    }
    const std::string ending = process->finish(output);
    return {ending != "exit status 0" ? ending : "", output.substr(0, ShellResult::mostOutput)};
}

}  // namespace graft::tools
