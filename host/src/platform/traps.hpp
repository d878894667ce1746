// What the fault guard needs of the system.
#pragma once

#include <memory>
#include <string_view>

namespace graft::host {

/// While one exists, a crash in a guarded call cuts that call short; and with a limit above zero,
/// so does computing for longer. Whatever is not a plugin's is passed on.
class Traps {
public:
    struct State;

    explicit Traps(double watchdogLimit);
    Traps(const Traps&) = delete;
    Traps& operator=(const Traps&) = delete;
    ~Traps();

    State& state() const { return *state_; }

private:
    std::unique_ptr<State> state_;
};

/// Neither allocates or takes a lock. A debugger may come and go, so ask each time.
bool isDebugged();
void writeToStandardError(std::string_view text);

}  // namespace graft::host
