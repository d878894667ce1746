#include "os/process_memory.hpp"

#include "os/linux/process.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <csignal>

// A program that runs under a sanitizer has these, and another allocator.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] int __sanitizer_get_ownership(const volatile void* block);
extern "C" [[gnu::weak]] std::size_t __sanitizer_get_allocated_size(const volatile void* block);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace graft::host {
namespace {

void* libraryOf(const char* symbol) {
    Dl_info info{};
    ::dladdr(::dlsym(RTLD_DEFAULT, symbol), &info);
    return info.dli_fbase;
}

/// In glibc's heap the word before a block has the size with that word, and three flags. The first
/// flag says that the block before it is in use, and the second that it is a mapping of its own.
std::uintptr_t sizeByHeader(std::uintptr_t address, MemoryReader& memory) {
    constexpr std::uintptr_t alignment = 2 * wordSize;
    constexpr std::uintptr_t largest = std::uintptr_t{1} << 32U;
    const std::uintptr_t header = memory.wordAt(address - wordSize).value_or(0);
    const std::uintptr_t size = header & ~std::uintptr_t{7};
    if (address % alignment != 0 || size % alignment != 0 || size <= alignment || size > largest) {
        return 0;
    }
    if ((header & 2U) != 0) {
        return address % MemoryReader::pageSize == alignment ? size - alignment : 0;
    }
    const std::uintptr_t next = memory.wordAt(address - wordSize + size).value_or(0);
    return (next & 1U) != 0 && next < largest ? size - wordSize : 0;
}

/// The system refuses to write what cannot be read. A sanitizer must not see the call.
bool readThroughPipe(std::uintptr_t address, std::span<std::byte> into) {
    const ProcessPipe pipe;
    for (std::size_t done = 0; done < into.size(); done += PIPE_BUF) {
        const std::span part =
            into.subspan(done, std::min<std::size_t>(PIPE_BUF, into.size() - done));
        if (::syscall(SYS_write, pipe.writeEnd.number(), address + done, part.size()) !=
                std::ssize(part) ||
            ::read(pipe.readEnd.number(), part.data(), part.size()) != std::ssize(part)) {
            return false;
        }
    }
    return true;
}

}  // namespace

bool readMemory(std::uintptr_t address, std::span<std::byte> into) {
    const iovec local{into.data(), into.size()};
    const iovec remote{pointerTo(address), into.size()};
    const ssize_t count = ::process_vm_readv(::getpid(), &local, 1, &remote, 1, 0);
    // An emulator may lack that call, and a container may forbid it.
    return count < 0 && (errno == ENOSYS || errno == EPERM) ? readThroughPipe(address, into)
                                                            : count == std::ssize(into);
}

AddressRange HeapBlocks::blockAt(std::uintptr_t address, MemoryReader& memory) {
    constexpr std::uintptr_t usualSize = 256;
    static const bool usesGlibcHeap = libraryOf("malloc") == libraryOf("gnu_get_libc_version");
    std::uintptr_t size = usualSize;
    if (usesGlibcHeap) {
        size = sizeByHeader(address, memory);
    } else if (__sanitizer_get_ownership != nullptr) {
        const bool isBlock = __sanitizer_get_ownership(pointerTo(address)) != 0;
        size = isBlock ? __sanitizer_get_allocated_size(pointerTo(address)) : 0;
    }
    return {address, address + (size != 0 ? size : wordSize)};
}

std::vector<std::uintptr_t> signalHandlers() {
    std::vector<std::uintptr_t> handlers;
    for (int signal = 1; signal < NSIG; ++signal) {
        struct sigaction action {};
        ::sigaction(signal, nullptr, &action);
        handlers.push_back(reinterpret_cast<std::uintptr_t>(action.sa_sigaction));
    }
    return handlers;
}

std::shared_ptr<void> reserveAddresses(AddressRange range) {
    const std::size_t size = range.end - range.begin;
    void* const place = ::mmap(pointerTo(range.begin), size, PROT_NONE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (place == MAP_FAILED) {
        return nullptr;
    }
    const std::shared_ptr<void> reserved(place, [size](void* mapped) { ::munmap(mapped, size); });
    return place == pointerTo(range.begin) ? reserved : nullptr;
}

bool patchCode(std::uintptr_t address, std::span<const std::byte> bytes) {
    const auto size = static_cast<std::uintptr_t>(::getpagesize());
    void* const page = pointerTo(address / size * size);
    if (::mprotect(page, size, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) {
        return false;
    }
    std::copy(bytes.begin(), bytes.end(), pointerTo<std::byte>(address));
    __builtin___clear_cache(pointerTo<char>(address), pointerTo<char>(address + bytes.size()));
    ::mprotect(page, size, PROT_READ | PROT_EXEC);
    return true;
}

}  // namespace graft::host
