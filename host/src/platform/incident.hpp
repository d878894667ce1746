#pragma once

#include <graft/host/fault.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

/// What is known of a fault at its own moment, when nothing may be allocated. Every call into a
/// plugin has one ready, so making one leaves the arrays as they are.
class Incident {
public:
    // NOLINTNEXTLINE(modernize-use-equals-default): that would let `Incident{}` clear the arrays
    Incident() {}

    Fault::Kind kind() const { return kind_; }
    bool isCrash() const { return kind_ != Fault::Kind::exception; }
    /// Addresses of instructions, the innermost first.
    std::span<const std::uintptr_t> stack() const { return {stack_.data(), depth_}; }

    /// These are safe in a signal handler. What there is no room for is dropped.
    void begin(Fault::Kind kind, std::uintptr_t address = 0);
    bool addFrame(std::uintptr_t instruction);
    void setWords(std::string_view words);

    /// "threw an exception", "crashed" or "hung".
    const char* verb() const;
    /// What went wrong, such as "bad access at address 0x10".
    std::string cause() const;
    /// It reads debug information, which is slow, and needs the code to be mapped still.
    std::vector<Fault::Frame> backtrace() const;
    /// The innermost place in the plugin's own source, as " (file:line)". Empty if none is known.
    std::string place() const;
    std::string causeAndPlace() const { return cause() + place(); }

private:
    Fault::Kind kind_ = Fault::Kind::exception;
    std::uint8_t depth_ = 0;
    std::uint8_t length_ = 0;
    std::uintptr_t address_ = 0;
    std::array<std::uintptr_t, 64> stack_;
    std::array<char, 255> words_;
};

}  // namespace graft::host
