#include "os/unloading.hpp"

#include <array>

namespace graft::host {
namespace {

constinit std::atomic<unsigned> hostUsers = 0;

/// Each part of the host adds one, and there is room for several times as many.
constinit std::array<std::atomic<void (*)()>, 32> cleanUps{};
constinit std::atomic<std::size_t> cleanUpCount = 0;

struct Unloading {
    ~Unloading() {
        while (isInLibrary && hostUsers == 0 && cleanUpCount != 0) {
            cleanUps[--cleanUpCount].load()();
        }
    }

    bool isInLibrary = isHostInLibrary();
};

// The first static to be made is the last to be destroyed, so a Runtime may be a static too.
[[gnu::init_priority(101)]] const Unloading unloading;

}  // namespace

void atUnload(void (*cleanUp)()) noexcept {
    cleanUps.at(cleanUpCount++) = cleanUp;
}

HostInUse::HostInUse() {
    ++hostUsers;
}

HostInUse::~HostInUse() {
    --hostUsers;
}

}  // namespace graft::host
