#include "support/this_process.hpp"

#include "support/scratch.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <sstream>

namespace graft::test {

std::set<std::string> mappedUnder(const fs::path& folder) {
    std::set<std::string> files;
    std::istringstream maps(readText("/proc/self/maps"));
    for (std::string line; std::getline(maps, line);) {
        if (const std::size_t at = line.find(utf8Of(folder)); at != std::string::npos) {
            files.insert(line.substr(at));
        }
    }
    return files;
}

bool hasChildProcess() {
    siginfo_t end{};
    return ::waitid(P_ALL, 0, &end, WEXITED | WNOHANG | WNOWAIT) == 0;
}

std::size_t countThreads() {
    return static_cast<std::size_t>(std::distance(fs::directory_iterator("/proc/self/task"), {}));
}

std::optional<std::size_t> countDirectoryWatches() {
    return std::count_if(fs::directory_iterator("/proc/self/fd"), {}, [](const fs::path& link) {
        std::error_code closed;
        return fs::read_symlink(link, closed) == "anon_inode:inotify";
    });
}

}  // namespace graft::test
