#include "os/windows/signal_relay.hpp"

#include "os/unloading.hpp"
#include "os/windows/system.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>

namespace graft::host {
namespace {

constexpr std::size_t relayPage = 4096;

/// A jump to the address that begins the next page, and then a return.
constexpr std::array<unsigned char, 7> relayCode{0xFF, 0x25, 0xFA, 0x0F, 0x00, 0x00, 0xC3};

void setRelayTarget(std::byte* code, const void* target) {
    *reinterpret_cast<std::atomic<const void*>*>(code + relayPage) = target;
}

}  // namespace

SignalRelay::Handler SignalRelay::open(Handler handler) {
    code_ = static_cast<std::byte*>(
        ::VirtualAlloc(nullptr, 2 * relayPage, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE));
    if (code_ == nullptr) {
        return handler;
    }
    std::memcpy(code_, relayCode.data(), relayCode.size());
    setRelayTarget(code_, reinterpret_cast<const void*>(handler));
    if (DWORD before = 0; ::VirtualProtect(code_, relayPage, PAGE_EXECUTE_READ, &before) == FALSE) {
        close();
        return handler;
    }
    ::FlushInstructionCache(::GetCurrentProcess(), code_, relayCode.size());
    return reinterpret_cast<Handler>(code_);
}

void SignalRelay::close() {
    if (code_ != nullptr) {
        ::VirtualFree(code_, 0, MEM_RELEASE);
        code_ = nullptr;
    }
}

void SignalRelay::abandon(Handler previous) {
    if (code_ == nullptr) {
        keepHostLoaded();
        return;
    }
    const bool isFunction = previous != SIG_DFL && previous != SIG_IGN;
    setRelayTarget(
        code_, isFunction ? reinterpret_cast<const void*>(previous) : code_ + relayCode.size() - 1);
    code_ = nullptr;
}

}  // namespace graft::host
