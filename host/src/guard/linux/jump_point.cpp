// The way into a plugin, and the jump back out of one that has faulted.
#include "guard/guarded_call.hpp"
#include "guard/linux/stack_extension.hpp"

#include <pthread.h>

#include <cfenv>
#include <csetjmp>
#include <cstddef>
#include <cstring>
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

/// A jump keeps the floating-point mode of the handler. On x86-64 that is the default one, and on
/// ARM64 whatever the plugin has set.
GraftStatus finishJump() {
    femode_t mode{};
    std::memcpy(&mode, &guardedThread.floatingPointMode, sizeof(mode));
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
#ifdef __aarch64__
// Branch protection needs the hints: 25 and 29 sign and check the return address, and 34 lets a
// function be called through a pointer. A processor without it skips them.
asm(R"(
    .pushsection .text
    .p2align 4
    .globl graftEnterPlugin
    .hidden graftEnterPlugin
    .type graftEnterPlugin, %function
graftEnterPlugin:
    .cfi_startproc
    .cfi_personality 0x9b, .LgraftPersonality
    .cfi_lsda 0x1b, .LgraftNoCallSites
    hint 25
    .cfi_negate_ra_state
    sub sp, sp, #416
    .cfi_adjust_cfa_offset 416
    stp x19, x20, [sp, #256]
    .cfi_rel_offset x19, 256
    stp x21, x22, [sp, #272]
    stp x23, x24, [sp, #288]
    stp x25, x26, [sp, #304]
    stp x27, x28, [sp, #320]
    stp d8, d9, [sp, #336]
    stp d10, d11, [sp, #352]
    stp d12, d13, [sp, #368]
    stp d14, d15, [sp, #384]
    stp x29, x30, [sp, #400]
    .cfi_rel_offset x29, 400
    .cfi_rel_offset x30, 408
    add x29, sp, #400
    mov x19, x5
    mov x9, sp
    str x9, [x19]
    ldr x9, [x19, #8]
    str x19, [x9]
    blr x4
    ldp x9, x10, [x19, #8]
    str x10, [x9]
    ldr x19, [sp, #256]
    .cfi_restore x19
    ldp x29, x30, [sp, #400]
    .cfi_restore x29
    .cfi_restore x30
    add sp, sp, #416
    .cfi_adjust_cfa_offset -416
    hint 29
    .cfi_negate_ra_state
    ret
    .cfi_endproc
    .size graftEnterPlugin, . - graftEnterPlugin

    .globl graftLeavePlugin
    .hidden graftLeavePlugin
    .type graftLeavePlugin, %function
graftLeavePlugin:
    .cfi_startproc
    .cfi_undefined x30
    hint 34
    ldp x9, x10, [x0, #8]
    str x10, [x9]
    ldr x9, [x0]
    mov sp, x9
    ldp x19, x20, [sp, #256]
    ldp x21, x22, [sp, #272]
    ldp x23, x24, [sp, #288]
    ldp x25, x26, [sp, #304]
    ldp x27, x28, [sp, #320]
    ldp d8, d9, [sp, #336]
    ldp d10, d11, [sp, #352]
    ldp d12, d13, [sp, #368]
    ldp d14, d15, [sp, #384]
    ldp x29, x30, [sp, #400]
    add sp, sp, #416
    hint 29
    mov x16, x1
    br x16
    .cfi_endproc
    .size graftLeavePlugin, . - graftLeavePlugin
    .popsection
)");
#else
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
)");
#endif

asm(R"(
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
