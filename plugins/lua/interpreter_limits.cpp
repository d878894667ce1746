// The parts of the Interpreter that stop a call: by its instructions, its time and its memory.
#include "call_chains.hpp"
#include "interpreter.hpp"

#include <algorithm>

namespace graft::lua {
namespace {

/// Instructions are charged in batches of this size, however often the hook is called.
constexpr int instructionsACharge = 1000;
/// A chain of `__call` that fills a stack of this size takes some milliseconds.
constexpr std::size_t smallStack = 1U << 17U;

}  // namespace

void* Interpreter::allocate(void* self, void* block, std::size_t before, std::size_t after) {
    auto& interpreter = *static_cast<Interpreter*>(self);
    Heap& heap = interpreter.heap_;
    if (after == 0 && (block == nullptr || heap.keepAsSpare(block, before))) {
        return nullptr;
    }
    if (block == nullptr && interpreter.run_ != nullptr &&
        heap.bytes() + after <= interpreter.quota_.mostBytes()) {
        if (void* const spare = heap.takeSpare(after, interpreter.run_->caller.account)) {
            return spare;
        }
    }
    return interpreter.resize(block, before, after);
}

[[gnu::noinline]] void* Interpreter::resize(void* block, std::size_t before, std::size_t after) {
    const std::size_t had = block != nullptr ? before : 0;
    if (after > had && run_ != nullptr &&
        !mayAllocate(had, after, block == nullptr && before == LUA_TSTRING)) {
        wasRefused_ = true;
        return nullptr;
    }
    const std::size_t stack = heap_.stackBytes();
    void* const made =
        heap_.resize(block, before, after, run_ != nullptr ? run_->caller.account : nullptr);
    if (made == nullptr && after != 0) {
        wasRefused_ = false;
    }
    if (run_ != nullptr && heap_.stackBytes() > stack && mayHaveLongChains()) {
        areChainsCut_ = false;
        setHook();
    }
    return made;
}

// Beyond the limit, it only requests a check, whose error can name a line. At twice the limit, it
// refuses the allocation.
bool Interpreter::mayAllocate(std::size_t had, std::size_t bytes, bool isText) {
    constexpr std::size_t large = 1U << 16U;
    constexpr double bytesAnInstruction = 256;
    if (!isText) {
        expectCallChain(bytes);
    }
    const std::size_t total = heap_.bytes() - had + bytes;
    if (total > mostBytes() || bytes >= large) {
        if (total > 2 * mostBytes()) {
            return false;
        }
        spend(static_cast<double>(bytes) / bytesAnInstruction);
        if (total > mostBytes() || run_->budget < 0 || (isText && bytes >= Heap::longText)) {
            checkSoon();
        }
    }
    return true;
}

void* Interpreter::Scratch::do_allocate(std::size_t bytes, std::size_t alignment) {
    const auto fits = [&] {
        return interpreter_->heap_.bytes() + bytes_ + bytes <= 2 * interpreter_->mostBytes();
    };
    if (!fits() && (interpreter_->collect(), !fits())) {
        raise(interpreter_->state(), interpreter_->memoryIsRefused());
    }
    void* const block = std::pmr::new_delete_resource()->allocate(bytes, alignment);
    bytes_ += bytes;
    return block;
}

void Interpreter::Scratch::do_deallocate(void* block, std::size_t bytes, std::size_t alignment) {
    bytes_ -= bytes;
    std::pmr::new_delete_resource()->deallocate(block, bytes, alignment);
}

std::size_t Interpreter::mostBytes() const {
    const std::size_t limit = quota_.mostBytes();
    return overfull_ ? limit + limit / 4 : limit;
}

std::string Interpreter::memoryIsRefused() const {
    return "not enough memory" + quota_.advice(Limit::memory);
}

std::size_t Interpreter::collect() {
    lua_gc(state(), LUA_GCCOLLECT);
    return heap_.bytes();
}

bool Interpreter::takeOverfull() {
    return std::exchange(overfull_, false) && collect() > mostBytes() / 2;
}

int Interpreter::stride() const {
    constexpr int slowInstructionsACheck = 10;
    if (isCheckDue_ || mayHaveLongChains()) {
        return 1;
    }
    return heap_.hasLongText() ? slowInstructionsACheck : instructionsACharge;
}

void Interpreter::setHook() {
    const bool seesReturns = (run_ != nullptr && run_->isInFile) || mayHaveLongChains();
    lua_sethook(state(), onEvent, LUA_MASKCOUNT | LUA_MASKCALL | (seesReturns ? LUA_MASKRET : 0),
                stride());
}

void Interpreter::checkSoon() {
    isCheckDue_ = true;
    setHook();
}

void Interpreter::onCount() {
    const int counted = lua_gethookcount(state());
    counted_ += counted;
    counted != 1 ? checkTime() : tick();
    // Requesting a check has reset Lua's count, so a whole batch is charged.
    if (!std::exchange(isCheckDue_, false) && counted_ < instructionsACharge) {
        return;
    }
    counted_ = 0;
    charge(instructionsACharge);
    if (heap_.bytes() > mostBytes() && collect() > mostBytes()) {
        overfull_ = true;
    }
    if (heap_.bytes() > mostBytes()) {
        checkSoon();
        raise(state(), "the scripts use more than " + std::to_string(quota_.limits().mebibytes) +
                           " MiB" + quota_.advice(Limit::memory));
    }
    if (counted != stride()) {
        setHook();
    }
}

void Interpreter::spend(double instructions) {
    run_->budget -= instructions;
    quota_.addInstructions(run_->caller.account, instructions);
}

void Interpreter::charge(double instructions) {
    // Refused work is not done, and must not use up the frame's budget of the file's other scripts.
    spend(std::min(instructions, std::max(run_->budget, 0.0) + 1));
    if (run_->budget < 0) {
        raiseOverBudget();
    }
    instructions >= instructionsACharge ? checkTime() : tick();
}

[[gnu::noinline]] void Interpreter::raiseOverBudget() {
    // From now on every instruction fails, so that `pcall` cannot go on with the loop.
    checkSoon();
    raise(state(), "it takes more than " + std::to_string(quota_.limits().instructions) +
                       " instructions" + quota_.advice(Limit::instructions));
}

void Interpreter::checkTime() {
    quota_.addTime(run_->caller.account);
    if (const std::optional<std::string> late = quota_.checkCall()) {
        checkSoon();
        raise(state(), *late);
    }
}

void Interpreter::noteMetatable(int metatable) {
    luaL_checkstack(state(), 4, nullptr);
    watchForCallChains(state(), metatable);
    if (!hasMetatables_) {
        finaliseEachCycle(state(), onCollected);
        hasMetatables_ = true;
        if (mayHaveLongChains()) {
            setHook();
        }
    }
}

// For a block that is about to be allocated. A chain doubles the stack.
void Interpreter::expectCallChain(std::size_t bytes) {
    if (hasMetatables_ && bytes > std::max(smallStack, heap_.stackBytes()) &&
        bytes <= 2 * heap_.stackBytes()) {
        isCollectorHurried_ = true;
        hurryCollector(state(), true);
    }
}

int Interpreter::onCollected(lua_State* state) {
    keepFinalising(state);
    if (of(state).isCollectorHurried_) {
        cutCallChains(state);
    }
    return 0;
}

bool Interpreter::mayHaveLongChains() const {
    return hasMetatables_ && heap_.stackBytes() > smallStack;
}

void Interpreter::checkCallChains(lua_Debug& frame) {
    // A collection shrinks the stack, which may end these checks. It runs once the checks have
    // taken about as long as a collection would.
    constexpr std::size_t bytesInTheTimeOfATable = 16;
    ++chainWork_;
    if (!std::exchange(areChainsCut_, true) || mayHaveLinkedCalls(state(), frame)) {
        chainWork_ += cutCallChains(state());
    }
    if (chainWork_ > heap_.bytes() / bytesInTheTimeOfATable) {
        chainWork_ = 0;
        collect();
        compactWatchedMetatables(state());
    }
}

}  // namespace graft::lua
