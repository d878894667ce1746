#include "guard/fault_guard.hpp"

#include "guard/plugin_guard.hpp"
#include "guard/watchdog.hpp"
#include "os/loaded_images.hpp"

#include <algorithm>
#include <utility>

namespace graft::host {

FaultGuard::FaultGuard(const FaultOptions& options) : on_(options.guard) {
    if (!on_) {
        return;
    }
    const bool watches = options.watchdog > 0 || options.interrupt != nullptr;
    traps_.emplace(watches);
    engineCode_.push_back(loadedImages().front().code);
    addEngineCode(reinterpret_cast<std::uintptr_t>(&graftEnterPlugin));
    if (watches) {
        watchdog_ = std::make_unique<Watchdog>(options, spawned_);
    }
}

FaultGuard::~FaultGuard() = default;

PluginGuard* FaultGuard::pluginAt(std::uintptr_t instruction) const {
    const auto found = std::ranges::find_if(
        pluginGuards_, [&](const PluginGuard* each) { return each->holds(instruction); });
    return found != pluginGuards_.end() ? *found : nullptr;
}

std::size_t FaultGuard::findPluginFrame(std::span<const std::uintptr_t> stack) const {
    const auto found =
        std::ranges::find_if(stack, [&](std::uintptr_t each) { return pluginAt(each) != nullptr; });
    return static_cast<std::size_t>(found - stack.begin());
}

void FaultGuard::addEngineCode(std::uintptr_t instruction) {
    if (!on_ || isEngineCode(instruction)) {
        return;
    }
    if (const AddressRange code = imageAt(pointerTo(instruction)).code; code.holds(instruction)) {
        engineCode_.push_back(code);
    }
}

bool FaultGuard::isEngineCode(std::uintptr_t instruction) const {
    return std::ranges::any_of(engineCode_,
                               [&](AddressRange code) { return code.holds(instruction); });
}

std::vector<FaultGuard::Crash> FaultGuard::takeCrashes() {
    const std::scoped_lock lock(mutex_);
    hasCrashes_ = false;
    return std::exchange(crashes_, {});
}

}  // namespace graft::host
