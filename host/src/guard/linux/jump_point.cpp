// The way into a plugin, and the jump back out of one that has faulted.
#include "guard/guarded_call.hpp"
#include "guard/linux/stack_extension.hpp"

#include <pthread.h>

#include <bit>
#include <cfenv>
#include <csetjmp>
#include <cstddef>
#include <functional>

#if defined(__SANITIZE_THREAD__)
#define GRAFT_THREAD_SANITIZER 1
#elif defined(__has_feature)
#define GRAFT_THREAD_SANITIZER __has_feature(thread_sanitizer)
#else
#define GRAFT_THREAD_SANITIZER 0
#endif

namespace graft::host {
namespace {

/// A handler begins with the default rounding and no flush-to-zero, and a jump keeps those.
GraftStatus finishJump() {
    const auto mode = std::bit_cast<femode_t>(guardedThread.floatingPointMode);
    ::fesetmode(&mode);
    releaseStackExtension();
    return GRAFT_ERROR_FAULT;
}

}  // namespace

#if GRAFT_THREAD_SANITIZER

// ThreadSanitizer has to see the jump. It also blocks all signals around a handler.
GraftStatus graftEnterPlugin(CallWord first, CallWord second, CallWord third, CallWord fourth,
                             AnyFunction function, GuardedCall* call) noexcept {
    sigjmp_buf jumpBuffer;
    call->jumpPoint = &jumpBuffer;
    if (sigsetjmp(jumpBuffer, 1) != 0) {
        *call->innermost = call->outer;
        return finishJump();
    }
    *call->innermost = call;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    const GraftStatus status =
        reinterpret_cast<GraftStatus (*)(CallWord, CallWord, CallWord, CallWord)>(function)(
            first, second, third, fourth);
    *call->innermost = call->outer;
    return status;
}

void GuardedCall::cutShort() const {
    restartTimers(incident.kind() == Fault::Kind::timeout ? outer : nullptr);
    siglongjmp(*static_cast<sigjmp_buf*>(jumpPoint), 1);
}

#else

static_assert(offsetof(GuardedCall, jumpPoint) == 0 && offsetof(GuardedCall, innermost) == 8 &&
              offsetof(GuardedCall, outer) == 16);

// `sigsetjmp` and the function around it would cost more than most hooks. The jump point here is
// only the stack pointer: the registers that a callee preserves lie above it, behind a gap that
// takes a small overrun of the plugin's last frame. The call is the thread's innermost only while
// this frame exists, so a walk of the stack finds one such frame for each call. It is `noexcept`:
// its table of call sites is empty, so an exception that reaches it ends in `std::terminate`, which
// is the plugin's fault.
asm(R"(
    .pushsection .text
    .p2align 4
    .globl graftEnterPlugin
    .hidden graftEnterPlugin
    .type graftEnterPlugin, @function
graftEnterPlugin:
    .cfi_startproc
    .cfi_personality 0x9b, .LgraftPersonality
    .cfi_lsda 0x1b, .LgraftNoCallSites
    sub $312, %rsp
    .cfi_adjust_cfa_offset 312
    mov %rbx, 264(%rsp)
    .cfi_rel_offset %rbx, 264
    mov %rbp, 272(%rsp)
    mov %r12, 280(%rsp)
    mov %r13, 288(%rsp)
    mov %r14, 296(%rsp)
    mov %r15, 304(%rsp)
    mov %r9, %rbx
    mov %rsp, 0(%rbx)
    mov 8(%rbx), %rax
    mov %rbx, (%rax)
    call *%r8
    mov 8(%rbx), %rdx
    mov 16(%rbx), %rcx
    mov %rcx, (%rdx)
    mov 264(%rsp), %rbx
    .cfi_restore %rbx
    add $312, %rsp
    .cfi_adjust_cfa_offset -312
    ret
    .cfi_endproc
    .size graftEnterPlugin, . - graftEnterPlugin

    .globl graftLeavePlugin
    .hidden graftLeavePlugin
    .type graftLeavePlugin, @function
graftLeavePlugin:
    .cfi_startproc
    .cfi_undefined %rip
    mov 8(%rdi), %rdx
    mov 16(%rdi), %rcx
    mov %rcx, (%rdx)
    mov 0(%rdi), %rsp
    mov 264(%rsp), %rbx
    mov 272(%rsp), %rbp
    mov 280(%rsp), %r12
    mov 288(%rsp), %r13
    mov 296(%rsp), %r14
    mov 304(%rsp), %r15
    add $312, %rsp
    jmp *%rsi
    .cfi_endproc
    .size graftLeavePlugin, . - graftLeavePlugin
    .popsection

    .pushsection .gcc_except_table, "a", @progbits
.LgraftNoCallSites:
    .byte 0xff, 0xff, 0x1, 0
    .popsection
    .pushsection .data.rel.ro, "aw", @progbits
    .p2align 3
.LgraftPersonality:
    .quad __gxx_personality_v0
    .popsection
)");

extern "C" {
/// Has the call's `graftEnterPlugin` return the result of `finish()`.
[[noreturn]] void graftLeavePlugin(const GuardedCall* call, GraftStatus (*finish)());

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
void _pthread_cleanup_push(_pthread_cleanup_buffer* buffer, void (*routine)(void*), void* argument);
void _pthread_cleanup_pop(_pthread_cleanup_buffer* buffer, int execute);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
}

namespace {

/// Does what glibc's `longjmp` does for its own frames below `jumpPoint`. That releases the lock
/// of a stream, for example, when a plugin has crashed in `printf`.
[[gnu::no_sanitize_address]] void runLibraryCleanups(const void* jumpPoint) {
    _pthread_cleanup_buffer top{};
    _pthread_cleanup_push(&top, nullptr, nullptr);
    _pthread_cleanup_pop(&top, 0);
    for (_pthread_cleanup_buffer* each = top.__prev;
         each != nullptr && std::less<>()(each, jumpPoint); each = each->__prev) {
        _pthread_cleanup_pop(each, 1);
    }
}

}  // namespace

void GuardedCall::cutShort() const {
    restartTimers(incident.kind() == Fault::Kind::timeout ? outer : nullptr);
    runLibraryCleanups(jumpPoint);
    graftLeavePlugin(this, finishJump);
}

#endif

}  // namespace graft::host
