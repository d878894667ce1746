#include "platform/incident.hpp"

#include "platform/guarded_call.hpp"
#include "platform/symbols.hpp"
#include "platform/text.hpp"

#include <algorithm>

namespace graft::host {
namespace {

std::string hexadecimal(std::uintptr_t number) {
    std::array<char, 16> digits{};
    const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number, 16).ptr;
    return concat("0x", std::string_view(digits.data(), end));
}

bool isInSdk(const Fault::Frame& frame) {
    return frame.file.find("/include/graft/") != std::string::npos ||
           (frame.file.empty() && frame.function.starts_with("graft::"));
}

bool isSystems(const Fault::Frame& frame) {
    const auto isIn = [&](const char* folder) {
        return frame.file.find(folder) != std::string::npos;
    };
    constexpr std::array libraries{"libc.so",      "libstdc++", "libgcc",        "msvcrt.dll",
                                   "ucrtbase.dll", "ntdll.dll", "kernelbase.dll"};
    return frame.file.starts_with("/usr/") || isIn("/include/c++/") || isIn("/VC/Tools/MSVC/") ||
           std::ranges::any_of(libraries,
                               [&](const char* name) { return frame.library.starts_with(name); });
}

bool isUsers(const Fault::Frame& frame) {
    constexpr std::string_view thisFile = __FILE__;
    const std::string_view hostSources = thisFile.substr(0, thisFile.rfind("platform"));
    const bool isHosts = !hostSources.empty() && frame.file.starts_with(hostSources);
    return !frame.file.empty() && !isInSdk(frame) && !isHosts && !isSystems(frame);
}

bool raisesException(const Fault::Frame& frame) {
    return frame.function.ends_with("RaiseException") ||
           frame.function.ends_with("CxxThrowException") ||
           frame.function.find("__cxa_throw") != std::string::npos ||
           frame.function.find("__cxa_rethrow") != std::string::npos;
}

}  // namespace

void Incident::begin(Fault::Kind kind, std::uintptr_t address) {
    kind_ = kind;
    address_ = address;
    depth_ = 0;
    length_ = 0;
}

bool Incident::addFrame(std::uintptr_t instruction) {
    const bool hasRoom = depth_ < stack_.size();
    if (hasRoom) {
        stack_[depth_++] = instruction;
    }
    return hasRoom;
}

void Incident::setWords(std::string_view words) {
    length_ = static_cast<std::uint8_t>(words.copy(words_.data(), words_.size()));
}

const char* Incident::verb() const {
    const char* crashed = kind_ == Fault::Kind::timeout ? "hung" : "crashed";
    return isCrash() ? crashed : "threw an exception";
}

std::string Incident::cause() const {
    const std::string_view words(words_.data(), length_);
    switch (kind_) {
        case Fault::Kind::badAccess:
            return concat("bad access at address ", hexadecimal(address_));
        case Fault::Kind::arithmetic:
            return "arithmetic error, such as a division by zero";
        case Fault::Kind::illegalInstruction:
            return "illegal instruction";
        case Fault::Kind::abort:
            return concat("abort", words.empty() ? "" : ": ", words);
        case Fault::Kind::stackOverflow:
            return "stack overflow";
        case Fault::Kind::timeout:
            return "it ran beyond the watchdog's limit";
        case Fault::Kind::exception:
            break;
    }
    return std::string(words);
}

std::vector<Fault::Frame> Incident::backtrace() const {
    std::vector<Fault::Frame> frames = symbolise(stack());
    GuardedCall::forgive(guardedThread.innermost);
    // An exception's stack is taken from within the search for its handler.
    if (!isCrash()) {
        frames.erase(frames.begin(),
                     std::find_if(frames.rbegin(), frames.rend(), raisesException).base());
    }
    // Outside the callback lie only the SDK's wrappers, and the host's.
    const auto callback = std::find_if(frames.rbegin(), frames.rend(), isUsers);
    if (callback != frames.rend() && depth_ < stack_.size()) {
        frames.erase(callback.base(), frames.end());
    }
    return frames;
}

std::string Incident::place() const {
    const std::vector<Fault::Frame> frames = backtrace();
    const auto place = std::find_if(frames.begin(), frames.end(), isUsers);
    return place != frames.end() ? concat(" (", place->file, ":", place->line, ")") : "";
}

}  // namespace graft::host
