#include "support/this_process.hpp"

#include "support/scratch.hpp"

#include <sys/wait.h>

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

}  // namespace graft::test
