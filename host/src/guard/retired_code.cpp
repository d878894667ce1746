#include "guard/retired_code.hpp"

#include "base/text.hpp"
#include "os/process_memory.hpp"
#include "os/this_process.hpp"
#include "os/unloading.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

namespace graft::host {
namespace {

#ifdef __aarch64__
constexpr std::array<std::byte, 4> trapInstruction{};  // udf
#else
constexpr std::array trapInstruction{std::byte{0xf4}};  // hlt
#endif

constexpr std::string_view retiredAdvice =
    ". Take a callback back in onUnload and hand it over again in onLoad, and keep no address of "
    "code, of a literal or of a static across a reload";

struct RetiredRecord : SearchStop {
    struct Unmapped {
        RetiredBuild build;
        std::shared_ptr<void> reservation;
    };

    struct Trap {
        /// It stays when the trap is removed, for a thread that has just run into it.
        std::atomic<std::uintptr_t> function = 0;
        AddressRange build;
        bool isSet = false;
        bool isOwned = false;
        unsigned passes = 0;
        std::remove_const_t<decltype(trapInstruction)> original{};
        std::string cause;
    };

    // A handler takes this too. Nothing that is done under it can run into a trap.
    void lock() {
        while (isLocked.test_and_set(std::memory_order_acquire)) {
        }
    }
    bool tryLock() { return !isLocked.test_and_set(std::memory_order_acquire); }
    void unlock() { isLocked.clear(std::memory_order_release); }

    Trap* trapAt(std::uintptr_t function) {
        const auto found = std::ranges::find_if(
            traps, [&](const Trap& trap) { return trap.function == function; });
        return function != 0 && found != traps.end() ? &*found : nullptr;
    }

    const RetiredBuild* buildAt(std::uintptr_t address) const {
        const auto found = std::ranges::find_if(
            unmapped, [&](const Unmapped& each) { return each.build.range.holds(address); });
        return found != unmapped.end() ? &found->build : nullptr;
    }

    std::atomic_flag isLocked;
    std::array<Unmapped, 32> unmapped;
    std::size_t unmappedCount = 0;
    std::array<Trap, 64> traps;
};

using TheRetiredRecord = ProcessWide<RetiredRecord>;

void removeTrap(RetiredRecord::Trap& trap) {
    trap.isSet = trap.isSet && !patchCode(trap.function, trap.original);
}

}  // namespace

std::string RetiredBuild::describe(std::uintptr_t address) const {
    return concat(symbols->describe(address - range.begin), " of ", label);
}

void rememberUnmapped(RetiredBuild build) {
    RetiredRecord::Unmapped entry{{}, reserveAddresses(build.range)};
    entry.build = std::move(build);
    RetiredRecord& record = TheRetiredRecord::get();
    const std::scoped_lock lock(record);
    for (RetiredRecord::Trap& trap : record.traps) {
        trap.function = entry.build.range.holds(trap.function) ? 0 : trap.function.load();
    }
    if (entry.reservation) {
        std::swap(entry, record.unmapped[record.unmappedCount++ % record.unmapped.size()]);
    }
}

CallbackTrap::CallbackTrap(const RetiredBuild& build, std::uintptr_t function,
                           const std::string& holder)
    : function_(function) {
    std::string cause = concat(holder, " called ", build.describe(function),
                               ", which has been retired", retiredAdvice);
    RetiredRecord& record = TheRetiredRecord::get();
    const std::scoped_lock lock(record);
    RetiredRecord::Trap* trap = record.trapAt(function);
    const auto unused = std::ranges::find(record.traps, false, &RetiredRecord::Trap::isOwned);
    trap = trap != nullptr || unused == record.traps.end() ? trap : &*unused;
    if (trap != nullptr && !trap->isSet && readMemory(function, trap->original)) {
        trap->function = function;
        trap->build = build.range;
        trap->cause.swap(cause);
        trap->isOwned = true;
        trap->passes = 0;
        trap->isSet = patchCode(function, trapInstruction);
    }
}

CallbackTrap::~CallbackTrap() {
    RetiredRecord& record = *TheRetiredRecord::find();
    const std::scoped_lock lock(record);
    if (RetiredRecord::Trap* const trap = record.trapAt(function_)) {
        removeTrap(*trap);
        trap->isOwned = false;
    }
}

// It takes no lock, since any other crash may have struck under it.
bool isCallbackTrap(std::uintptr_t instruction) {
    RetiredRecord* const record = TheRetiredRecord::find();
    return record != nullptr && record->trapAt(instruction) != nullptr;
}

bool passesCallbackTrap(std::uintptr_t instruction, std::uintptr_t caller, bool isInPlugin) {
    RetiredRecord* const record = TheRetiredRecord::find();
    const std::scoped_lock lock(*record);
    RetiredRecord::Trap* const trap = record->trapAt(instruction);
    if (trap == nullptr || (trap->isSet && isInPlugin && !trap->build.holds(caller))) {
        return false;
    }
    // Several threads may have run into it at once. But a function that fails by itself at its
    // first instruction must not be tried for ever.
    constexpr unsigned mostThreads = 256;
    removeTrap(*trap);
    return ++trap->passes <= mostThreads;
}

void announceIfRetired(std::uintptr_t address) {
    RetiredRecord* const record = TheRetiredRecord::find();
    if (record == nullptr || !record->tryLock()) {
        return;
    }
    if (const RetiredBuild* build = record->buildAt(address)) {
        const std::string_view symbol = build->symbols->at(address - build->range.begin).mangled;
        for (const std::string_view part : std::initializer_list<std::string_view>{
                 "graft: the program used ", symbol.empty() ? "an address" : symbol, " of ",
                 build->label, ", which has been retired", retiredAdvice, "\n"}) {
            writeToStandardError(part);
        }
    }
    record->unlock();
}

std::string causeInRetiredBuild(std::uintptr_t instruction, std::uintptr_t address) {
    RetiredRecord* const record = TheRetiredRecord::find();
    if (record == nullptr) {
        return {};
    }
    const std::scoped_lock lock(*record);
    if (const RetiredRecord::Trap* trap = record->trapAt(instruction)) {
        return trap->cause;
    }
    const RetiredBuild* const build = record->buildAt(address);
    return build == nullptr ? std::string()
                            : concat("bad access at address ", hexadecimal(address), ", which was ",
                                     build->describe(address), ", a retired build", retiredAdvice);
}

}  // namespace graft::host
