#include "holdings.hpp"

#include <algorithm>

namespace graft::test {

Holdings holdingsOf(const Process& process, const fs::path& temporaries) {
    const std::string status = readText(process.folder() / "status");
    return {std::stol(status.substr(status.find("RssAnon:") + 8)),
            std::ranges::count(readText(process.folder() / "maps"), '\n'),
            std::distance(fs::directory_iterator(process.folder() / "fd"), {}),
            std::distance(fs::recursive_directory_iterator(temporaries), {})};
}

bool staysFlat(const char* what, std::ptrdiff_t early, std::ptrdiff_t late, double room) {
    const bool flat = static_cast<double>(late) <= static_cast<double>(early) * (1 + room);
    std::cout << what << (flat ? ": flat, " : ": GROWING, ") << early << " and then " << late
              << "\n";
    return flat;
}

void endInGoodOrder(Process& process, const fs::path& temporaries) {
    if (process.finish() > 1 || !fs::is_empty(temporaries)) {
        throw std::runtime_error("the sandbox did not end in good order");
    }
}

}  // namespace graft::test
