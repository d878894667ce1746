#include "os/linux/signal_relay.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdint>

// This is only copied, to a page that is followed by one with a RelayRow for each signal.
#ifdef __aarch64__
asm(R"(
    .pushsection .rodata
    .p2align 2
    .globl graftRelay, graftRelayRaise, graftRelayIgnore, graftRelayEnd
    .hidden graftRelay, graftRelayRaise, graftRelayIgnore, graftRelayEnd
graftRelay:
1:  adr x9, 1b + 65536
    add x9, x9, w0, uxtw #4
    ldar x16, [x9]              // Branch protection lets a jump through x16 enter a function.
    ldr x10, [x9, #8]
    cbz x10, 2f
    mov x10, x0
    mov x11, x1
    mov x12, x2
    stp xzr, xzr, [sp, #-32]!   // rt_sigaction(signal, four words of zero, null, 8)
    stp xzr, xzr, [sp, #16]
    mov x1, sp
    mov x2, #0
    mov x3, #8
    mov x8, #134
    svc #0
    add sp, sp, #32
    mov x0, x10
    mov x1, x11
    mov x2, x12
2:  br x16
graftRelayRaise:
    mov w1, w0                  // tkill(gettid(), signal)
    mov x8, #178
    svc #0
    mov x8, #130
    svc #0
graftRelayIgnore:
    ret
graftRelayEnd:
    .popsection
)");
#else
asm(R"(
    .pushsection .rodata
    .globl graftRelay, graftRelayRaise, graftRelayIgnore, graftRelayEnd
    .hidden graftRelay, graftRelayRaise, graftRelayIgnore, graftRelayEnd
graftRelay:
1:  endbr64
    movl %edi, %eax
    shll $4, %eax
    leaq 1b+4096(%rip), %rcx
    addq %rax, %rcx
    cmpq $0, 8(%rcx)
    jne 2f
    jmpq *(%rcx)
2:  pushq (%rcx)
    pushq %rsi
    pushq %rdx
    xorl %edx, %edx             # rt_sigaction(signal, four words of zero, null, 8)
    pushq %rdx
    pushq %rdx
    pushq %rdx
    pushq %rdx
    movq %rsp, %rsi
    movl $8, %r10d
    movl $13, %eax
    syscall
    addq $32, %rsp
    popq %rdx
    popq %rsi
    popq %rax
    jmpq *%rax
graftRelayRaise:
    endbr64
    movl %edi, %esi             # tkill(gettid(), signal)
    movl $186, %eax
    syscall
    movl %eax, %edi
    movl $200, %eax
    syscall
graftRelayIgnore:
    endbr64
    retq
graftRelayEnd:
    .popsection
)");
#endif

extern "C" {
[[gnu::visibility("hidden")]] extern const std::byte graftRelay[], graftRelayRaise[],
    graftRelayIgnore[], graftRelayEnd[];
}

namespace graft::host {
namespace {

/// The largest that a kernel for the processor may have.
#ifdef __aarch64__
constexpr std::size_t relayPage = 65536;
#else
constexpr std::size_t relayPage = 4096;
#endif

struct RelayRow {
    std::atomic<const void*> target;
    /// Not zero if the signal first gets its default action back.
    std::atomic<std::uintptr_t> resets;
};

static_assert(sizeof(RelayRow) == 16 && NSIG * sizeof(RelayRow) <= relayPage);

std::size_t offsetInRelay(const std::byte* label) {
    return reinterpret_cast<std::uintptr_t>(label) - reinterpret_cast<std::uintptr_t>(graftRelay);
}

}  // namespace

bool SignalRelay::open() {
    if (code_ != nullptr) {
        return true;
    }
    void* const memory =
        ::mmap(nullptr, 2 * relayPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        return false;
    }
    code_ = static_cast<std::byte*>(memory);
    std::copy_n(graftRelay, offsetInRelay(graftRelayEnd), code_);
    char* const copied = static_cast<char*>(memory);
    __builtin___clear_cache(copied, copied + offsetInRelay(graftRelayEnd));
    if (::mprotect(code_, relayPage, PROT_READ | PROT_EXEC) != 0) {
        close();
    }
    return code_ != nullptr;
}

void SignalRelay::close() {
    if (code_ != nullptr) {
        ::munmap(code_, 2 * relayPage);
        code_ = nullptr;
    }
}

SignalRelay::Handler SignalRelay::entry() const {
    return reinterpret_cast<Handler>(code_);
}

void SignalRelay::leadTo(int signal, Handler handler) const {
    setRow(signal, reinterpret_cast<const void*>(handler), false);
}

void SignalRelay::leadTo(int signal, const struct sigaction& action) const {
    if (code_ == nullptr) {
        return;
    }
    if (action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN) {
        setRow(signal, reinterpret_cast<const void*>(action.sa_sigaction),
               (static_cast<unsigned>(action.sa_flags) & SA_RESETHAND) != 0);
    } else if (signal == SIGURG || (action.sa_handler == SIG_IGN && signal == SIGABRT)) {
        setRow(signal, code_ + offsetInRelay(graftRelayIgnore), false);
    } else {  // The fault of an instruction cannot be ignored.
        setRow(signal, code_ + offsetInRelay(graftRelayRaise), true);
    }
}

void SignalRelay::setRow(int signal, const void* target, bool resets) const {
    if (code_ != nullptr) {
        RelayRow& row = reinterpret_cast<RelayRow*>(code_ + relayPage)[signal];
        row.resets = resets ? 1 : 0;
        row.target = target;
    }
}

}  // namespace graft::host
