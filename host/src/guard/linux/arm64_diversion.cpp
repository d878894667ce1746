// Diverts a return on ARM64. There the return address has no fixed place, and code that was built
// with branch protection signs it with the caller's stack pointer.
#ifdef __aarch64__

#include "guard/guarded_call.hpp"
#include "os/process_memory.hpp"

#include <ucontext.h>

#include <cerrno>

namespace graft::host {
namespace {

enum class SigningKey { a, b };

/// A processor that cannot sign skips these instructions.
std::uintptr_t signWith(SigningKey key, std::uintptr_t address, std::uintptr_t stackPointer) {
    register std::uintptr_t result asm("x17") = address;
    register const std::uintptr_t modifier asm("x16") = stackPointer;
    if (key == SigningKey::a) {
        asm("hint 8" : "+r"(result) : "r"(modifier));  // pacia1716
    } else {
        asm("hint 10" : "+r"(result) : "r"(modifier));  // pacib1716
    }
    return result;
}

/// One signature in about a hundred is zero, and a word then does not show whether it is signed.
/// So the substitute has such a signature just if `address` has.
std::uintptr_t substituteFor(std::uintptr_t address, std::uintptr_t stackPointer) {
    const auto looksUnsigned = [&](std::uintptr_t each) {
        return signWith(SigningKey::a, each, stackPointer) == each;
    };
    constexpr std::uintptr_t instructionSize = 4;
    std::uintptr_t substitute = divertedReturns.begin;
    while (looksUnsigned(substitute) != looksUnsigned(address) &&
           divertedReturns.holds(substitute + instructionSize)) {
        substitute += instructionSize;
    }
    return substitute;
}

struct Replacement {
    /// The new address is signed as the old one was.
    template <class Word>
    [[gnu::no_sanitize_address]] void applyTo(Word& word) const {
        if (withoutSignature(word) != from) {
            return;
        }
        const bool hasKeyA = word == signWith(SigningKey::a, from, frameEnd);
        word = word == from ? to : signWith(hasKeyA ? SigningKey::a : SigningKey::b, to, frameEnd);
    }

    /// After an overflow, the lowest part of a frame is not mapped.
    void applyDownTo(std::uintptr_t lowest) const {
        const int interruptedErrno = errno;
        std::array<std::byte, 1> byte{};
        for (std::uintptr_t above = frameEnd; above > lowest; above -= wordSize) {
            if (above % MemoryReader::pageSize == 0 && !readMemory(above - wordSize, byte)) {
                break;
            }
            applyTo(*pointerTo<std::uintptr_t>(above - wordSize));
        }
        errno = interruptedErrno;
    }

    std::uintptr_t from;
    std::uintptr_t to;
    std::uintptr_t frameEnd;
};

constexpr std::size_t linkRegister = 30;

}  // namespace

void GuardedCall::divert(ReturnSlot slot) {
    divertedFrom = slot.address;
    diverted = pointerTo<std::uintptr_t>(slot.frameEnd);
    isDiverted = true;
    const Replacement replacement{slot.address, substituteFor(slot.address, slot.frameEnd),
                                  slot.frameEnd};
    replacement.applyDownTo(slot.frameBegin);
    if (slot.registers != nullptr) {
        replacement.applyTo(
            static_cast<ucontext_t*>(slot.registers)->uc_mcontext.regs[linkRegister]);
    }
}

void GuardedCall::undoDiversion(void* registers) {
    if (!isDiverted.exchange(false)) {
        return;
    }
    const auto frameEnd = reinterpret_cast<std::uintptr_t>(diverted);
    const Replacement replacement{substituteFor(divertedFrom, frameEnd), divertedFrom, frameEnd};
    // The frames of a call further in may have a diversion of their own.
    const GuardedCall* inner = *innermost;
    while (inner != this && inner->outer != this) {
        inner = inner->outer;
    }
    if (inner != this) {
        replacement.applyDownTo(reinterpret_cast<std::uintptr_t>(inner->jumpPoint));
    } else if (registers != nullptr) {
        mcontext_t& interrupted = static_cast<ucontext_t*>(registers)->uc_mcontext;
        replacement.applyDownTo(interrupted.sp);
        replacement.applyTo(interrupted.regs[linkRegister]);
        replacement.applyTo(interrupted.pc);
    } else {
        replacement.applyDownTo(reinterpret_cast<std::uintptr_t>(__builtin_dwarf_cfa()));
    }
}

}  // namespace graft::host

#endif
