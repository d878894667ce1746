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
/// plugin makes an Incident, so the constructor sets only what has to be set.
class Incident {
public:
    static constexpr std::size_t mostFrames = 64;

    // NOLINTNEXTLINE(modernize-use-equals-default): that would let `Incident{}` clear the rest
    [[gnu::always_inline]] Incident() {}

    Fault::Kind kind() const { return kind_; }
    bool isCrash() const { return kind_ != Fault::Kind::exception; }
    /// A timeout because the program was asked to stop.
    bool isInterruption() const { return interruption_; }
    /// Addresses of instructions, the innermost first.
    std::span<const std::uintptr_t> stack() const { return {stack_.data(), depth_}; }

    /// These are safe in a signal handler. What there is no room for is dropped.
    void begin(Fault::Kind kind, std::uintptr_t address = 0);
    void beginTimeout(bool byInterruption);
    bool addFrame(std::uintptr_t instruction);
    void setMessage(std::string_view message);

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
    bool interruption_ = false;
    /// Only a crash has one.
    std::uintptr_t address_;
    std::array<std::uintptr_t, mostFrames> stack_;
    std::array<char, 255> message_;
};

}  // namespace graft::host
