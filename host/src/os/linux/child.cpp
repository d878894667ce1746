#include "os/child.hpp"

#include "os/files.hpp"
#include "os/linux/child_launch.hpp"
#include "os/linux/process.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <vector>

namespace graft::host {
namespace {

constexpr const char* taskVariable = "GRAFT_PROBE_TASK";
constexpr int parentChannel = 3;
/// A file in memory. Both processes share its position, which the child moves as it takes the task.
constexpr int taskFile = 4;
static_assert(ChildLaunch::firstFile == taskFile + 1);

std::string inheritedValue(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr ? value : "";
}

/// An empty entry would mean the working folder.
std::string loaderEntry(const char* variable, std::vector<std::string> parts) {
    std::erase(parts, "");
    return concat(variable, "=", join(parts, ":"));
}

/// Of two entries with one name, a program reads the first, and the loader the last.
std::vector<std::string> childEnvironment(const ChildLaunch& launch) {
    std::vector<std::string> entries{concat(taskVariable, "=1"),
                                     concat("LD_PRELOAD=", inheritedValue("LD_PRELOAD")),
                                     concat("LD_LIBRARY_PATH=", inheritedValue("LD_LIBRARY_PATH"))};
    if (!launch.preloads.empty()) {
        // g++'s AddressSanitizer ends a program in which another library comes before it.
        entries.push_back(loaderEntry(
            "ASAN_OPTIONS", {inheritedValue("ASAN_OPTIONS"), "verify_asan_link_order=0"}));
    }
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
        entries.emplace_back(*entry);
    }
    entries.push_back(
        loaderEntry("LD_PRELOAD", {inheritedValue("LD_PRELOAD"), join(launch.preloads, ":")}));
    entries.push_back(loaderEntry("LD_LIBRARY_PATH",
                                  {join(launch.folders, ":"), inheritedValue("LD_LIBRARY_PATH")}));
    return entries;
}

/// So that programs which the child starts do not get what was meant for its own loader.
void dropLoaderEntries() {
    for (const char* variable : {"LD_PRELOAD", "LD_LIBRARY_PATH"}) {
        const std::string first = inheritedValue(variable);
        ::unsetenv(variable);
        if (!first.empty()) {
            ::setenv(variable, first.c_str(), 1);
        }
    }
}

ChildResult runLaunch(const ChildLaunch& launch, std::vector<std::string> environment,
                      const std::string& task, std::chrono::duration<double> limit,
                      const std::atomic<bool>& cancelled) {
    const ProcessPipe channel;
    const Descriptor text(::memfd_create("graft-task", MFD_CLOEXEC));
    if (!channel.readEnd || !text ||
        ::pwrite(text.number(), task.data(), task.size(), 0) != std::ssize(task)) {
        return {.whyNotStarted = systemFailure("make a channel to", "another process").message};
    }
    Isolation isolation{std::move(environment), {channel.writeEnd.number(), text.number()}};
    std::ranges::transform(launch.files, std::back_inserter(isolation.files), &Descriptor::number);
    ProcessOptions options{"/proc/self/exe", {"graft-probe", launch.program}};
    std::erase(options.arguments, "");
    Result<Process> child = startProcess(options, &isolation);
    if (!child) {
        return {.whyNotStarted = child.error().message};
    }
    const auto check = [&](std::string& messages) {
        channel.read(messages);
        return ::lseek(text.number(), 0, SEEK_CUR) > 0 ? ChildStage::working : ChildStage::starting;
    };
    return awaitChild(*child, check, limit, cancelled);
}

/// The loader skips a preload that it cannot load, and the program's `main` would run. So it is
/// first asked to list what it loads, which runs no code.
std::optional<ChildResult> failureToPreloadHost(const ChildLaunch& launch,
                                                std::chrono::duration<double> limit,
                                                const std::atomic<bool>& cancelled) {
    std::vector<std::string> environment = childEnvironment(launch);
    environment.emplace_back("LD_TRACE_LOADED_OBJECTS=1");
    ChildResult listing = runLaunch(launch, std::move(environment), "", limit, cancelled);
    const std::string& name = launch.preloads.front();
    if (listing.printed.find(concat("\t", name, " (0x")) != std::string::npos) {
        return std::nullopt;
    }
    if (const std::size_t at = listing.printed.find(concat("'", name, "'"));
        at != std::string::npos) {
        listing.whyNotStarted =
            concat("the system's loader refuses the host's library: ",
                   listing.printed.substr(at, listing.printed.find('\n', at) - at));
    }
    return listing;
}

}  // namespace

ChildResult runChild(const std::string& task, std::chrono::duration<double> limit,
                     const std::atomic<bool>& cancelled) {
    const Result<ChildLaunch> launch = planChildLaunch();
    if (!launch) {
        return {.whyNotStarted = launch.error().message};
    }
    if (!launch->preloads.empty()) {
        if (std::optional<ChildResult> failed = failureToPreloadHost(*launch, limit, cancelled)) {
            return std::move(*failed);
        }
    }
    return runLaunch(*launch, childEnvironment(*launch), task, limit, cancelled);
}

void serveIfChild(void (*serve)(const std::string& task)) {
    // A program with raised privileges must not load what its caller names.
    if (::secure_getenv(taskVariable) == nullptr) {
        return;
    }
    ::unsetenv(taskVariable);
    dropLoaderEntries();
    const rlimit noCore{};
    ::setrlimit(RLIMIT_CORE, &noCore);
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    const Result<std::string> task = readFile(concat("/proc/self/fd/", taskFile), SIZE_MAX / 2);
    if (task && ::lseek(taskFile, 1, SEEK_SET) == 1) {
        serve(*task);
    }
    std::_Exit(task ? 0 : 1);
}

void sendToParent(std::string_view text) {
    writeAllOf(parentChannel, text);
}

}  // namespace graft::host
