#include "quota.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace graft::lua {
namespace {

/// In one frame, a file's scripts may use these multiples of the limits of one call.
constexpr double callsAFrameByInstructions = 100;
constexpr double callsAFrameByTime = 2;
/// All files together may use this multiple of one file's limit.
constexpr double filesAFrame = 2;

/// The option and the field that raise a limit.
struct LimitSetting {
    Limit limit;
    const char* option;
    /// Null if a World cannot ask for less.
    const char* field;
};

constexpr std::array limitSettings{
    LimitSetting{Limit::instructions, "--script-instructions", "lua.Limits.instructions"},
    LimitSetting{Limit::memory, "--script-memory", "lua.Limits.mebibytes"},
    LimitSetting{Limit::time, "--script-time", nullptr}};

const LimitSetting& settingFor(Limit limit) {
    return limitSettings.at(static_cast<std::size_t>(limit));
}

std::string adviceToRaise(const char* what) {
    return std::string("; raise ") + what;
}

std::string adviceToAllow(const LimitSetting& setting) {
    return adviceToRaise(setting.option) + " or RuntimeOptions::scriptLimits";
}

std::string formatNumber(double number) {
    std::array<char, 512> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number,
                                         std::chars_format::fixed)
                               .ptr};
}

}  // namespace

std::optional<Limit> limitIn(std::string_view error) {
    const auto has = [&](const char* what) {
        return what != nullptr && error.find(adviceToRaise(what)) != std::string_view::npos;
    };
    for (const LimitSetting& setting : limitSettings) {
        if (has(setting.option) || has(setting.field)) {
            return setting.limit;
        }
    }
    return std::nullopt;
}

std::uint32_t Quota::allowance(Limit limit) const {
    const std::uint32_t count = limit == Limit::memory ? limits_.mebibytes : limits_.instructions;
    const double amount = limit == Limit::time ? 1000 * allowed_.seconds : count;
    return static_cast<std::uint32_t>(std::clamp<double>(amount, 1, UINT32_MAX));
}

std::string Quota::advice(Limit limit) const {
    const LimitSetting& setting = settingFor(limit);
    const bool isMemory = limit == Limit::memory;
    const std::uint32_t Limits::*const field =
        isMemory ? &Limits::mebibytes : &Limits::instructions;
    const std::uint32_t allowed = isMemory ? allowed_.mebibytes : allowed_.instructions;
    if (setting.field == nullptr || asked_.*field == Limits().*field || asked_.*field > allowed) {
        return adviceToAllow(setting);
    }
    return adviceToRaise(setting.field) +
           (asked_.*field == allowed ? adviceToAllow(setting) + " too" : "");
}

void Quota::beginCall(const Tick* tick) {
    if (const std::uint64_t frame = tick != nullptr ? tick->frame : world_.clock().frame();
        frame != frame_) {
        frame_ = frame;
        work_ = {work_.turn + 1};
        resource_ = nullptr;
    }
    if (tick != nullptr && resource_ == nullptr) {
        resource_ = world_.resource<Limits>();
    }
    const Limits* const asked = tick != nullptr ? resource_ : world_.resource<Limits>();
    asked_ = asked != nullptr ? *asked : Limits();
    allowed_.structSize = sizeof(allowed_);
    budget_->scriptLimits(world_.context(), &allowed_);
    limits_ = {
        granted("instructions", &Limits::instructions, allowed_.instructions,
                "--script-instructions"),
        std::max(granted("mebibytes", &Limits::mebibytes, allowed_.mebibytes, "--script-memory"),
                 1U)};
    callSeconds_ = 0;
    stopwatch_.resume();
}

std::uint32_t Quota::granted(const char* name, std::uint32_t Limits::*field, std::uint32_t allowed,
                             const char* option) {
    const std::uint32_t asked = asked_.*field;
    if (asked == Limits().*field) {
        return allowed;
    }
    if (asked > allowed && std::exchange(warnedOf_.*field, asked) != asked) {
        warnOfExcess(name, asked, allowed, option);
    }
    return std::min(asked, allowed);
}

[[gnu::noinline]] void Quota::warnOfExcess(const char* name, std::uint32_t asked,
                                           std::uint32_t allowed, const char* option) const {
    world_.log(std::string("lua.Limits.") + name + " is " + std::to_string(asked) +
                   ", but the engine allows only " + std::to_string(allowed) +
                   "; RuntimeOptions::scriptLimits, graft::lua::allow or the sandbox's " + option +
                   " allows more",
               LogLevel::warning);
}

void Quota::addTime(Account* account) {
    const double seconds = stopwatch_.lap();
    callSeconds_ += seconds;
    work_.seconds += seconds;
    if (account != nullptr) {
        workOf(*account).seconds += seconds;
    }
    // The watchdog would suspend all scripts, so long calls report progress by setting the limits.
    // Short calls do not, or they would hide another plugin's loop that keeps causing them.
    constexpr double longCall = 0.02;
    if (seconds > 0 && callSeconds_ > longCall) {
        const GraftScriptLimits allowed = detail::allowedIn(world_);
        budget_->setScriptLimits(world_.context(), &allowed);
    }
}

std::optional<std::string> Quota::checkCall() const {
    if (callSeconds_ > allowed_.seconds) {
        return "it has run for more than " + formatNumber(allowed_.seconds) + " seconds" +
               advice(Limit::time);
    }
    return std::nullopt;
}

std::optional<std::string> Quota::checkFrame(const Account* account) const {
    const auto check = [&](const Work& work, double files,
                           const char* whose) -> std::optional<std::string> {
        const double instructions = files * callsAFrameByInstructions * allowed_.instructions;
        const double seconds = files * callsAFrameByTime * allowed_.seconds;
        if (work.turn != work_.turn ||
            (work.instructions <= instructions && work.seconds <= seconds)) {
            return std::nullopt;
        }
        return std::string(whose) + " have taken more than " +
               (work.seconds > seconds ? formatNumber(seconds) + " seconds"
                                       : formatNumber(instructions) + " instructions") +
               " in this frame" +
               adviceToAllow(
                   settingFor(work.seconds > seconds ? Limit::time : Limit::instructions));
    };
    const auto own =
        account != nullptr ? check(account->work, 1, "the scripts of this file") : std::nullopt;
    return own ? own : check(work_, filesAFrame, "all scripts");
}

std::optional<std::string> Quota::checkWorld(const Account* account) {
    return worldMemory_.hasRoom(account, static_cast<std::int64_t>(mostBytes()))
               ? std::nullopt
               : std::optional(worldIsFull());
}

std::optional<std::string> Quota::checkWorldForSmallWrite() {
    return worldMemory_.isExhausted(static_cast<std::int64_t>(mostBytes()))
               ? std::optional(worldIsFull())
               : std::nullopt;
}

std::string Quota::worldIsFull() const {
    return "the scripts have added more than " + std::to_string(limits_.mebibytes) +
           " MiB to the World" + advice(Limit::memory);
}

}  // namespace graft::lua
