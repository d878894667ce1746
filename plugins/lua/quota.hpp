#pragma once

#include "stopwatch.hpp"
#include "world_memory.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace graft::lua {

enum class Limit { instructions, memory, time };

/// The limit that an error advises to raise, if any.
std::optional<Limit> limitIn(std::string_view error);

/// The limits of a World, and its scripts' use of the limits that span several calls.
class Quota {
public:
    explicit Quota(World world)
        : world_(world), budget_(&detail::budgetOf(world)), worldMemory_(world) {}

    /// Before an outermost call: reads the limits, and starts its time. `tick` is a tick hook's.
    void beginCall(const Tick* tick = nullptr);

    /// What the World asks for, up to what the engine allows.
    const Limits& limits() const { return limits_; }
    std::size_t mostBytes() const { return std::size_t{limits_.mebibytes} << 20U; }

    /// In instructions, MiB or milliseconds, and at least 1.
    std::uint32_t allowance(Limit limit) const;
    /// The end of an error about the limit, which says how to raise it.
    std::string advice(Limit limit) const;

    /// Each counts towards the frame. `account` may be null.
    void addInstructions(Account* account, double instructions) {
        work_.instructions += instructions;
        if (account != nullptr) {
            workOf(*account).instructions += instructions;
        }
    }
    void addTime(Account* account);

    /// Each returns an error if a limit is exceeded: by the time of the running call, by the calls
    /// of this frame, or by what has been added to the World.
    std::optional<std::string> checkCall() const;
    std::optional<std::string> checkFrame(const Account* account) const;
    std::optional<std::string> checkWorld(const Account* account);
    /// As `checkWorld`, for a write that is too small to matter alone.
    std::optional<std::string> checkWorldForSmallWrite();

    WorldMemory& worldMemory() { return worldMemory_; }

    /// The World has been set back, so what scripts do again must not count twice.
    void noteRestored() {
        worldMemory_.forgetPermanent();
        frame_.reset();
    }

private:
    std::uint32_t granted(const char* name, std::uint32_t Limits::*field, std::uint32_t allowed,
                          const char* option);
    Work& workOf(Account& account) const {
        if (account.work.turn != work_.turn) {
            account.work = {work_.turn};
        }
        return account.work;
    }
    void warnOfExcess(const char* name, std::uint32_t asked, std::uint32_t allowed,
                      const char* option) const;
    std::string worldIsFull() const;

    World world_;
    const GraftBudgetApi* budget_;
    WorldMemory worldMemory_;
    Stopwatch stopwatch_;
    GraftScriptLimits allowed_{};
    /// The resource, if a tick hook of the present frame has looked it up. Only a reload moves it.
    const Limits* resource_ = nullptr;
    Limits asked_;
    /// The excessive values that were last warned about.
    Limits warnedOf_;
    Limits limits_;
    double callSeconds_ = 0;
    std::optional<std::uint64_t> frame_;
    Work work_;
};

}  // namespace graft::lua
