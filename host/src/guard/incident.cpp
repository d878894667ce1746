#include "guard/incident.hpp"

#include "base/text.hpp"
#include "guard/guarded_call.hpp"
#include "guard/retired_code.hpp"
#include "os/symbols.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>

namespace graft::host {
namespace {

bool isInSdk(const Fault::Frame& frame) {
    return frame.file.find("/include/graft/") != std::string::npos ||
           (frame.file.empty() && frame.function.starts_with("graft::"));
}

/// Not all under /usr is the system's: a container may have the project there.
bool isSystemSource(const std::string& file) {
    std::string path = utf8Of(pathFromUtf8(file).lexically_normal());
    std::ranges::replace(path, '\\', '/');
    const auto has = [&](const char* part) { return path.find(part) != std::string::npos; };
    const auto isIn = [&](const char* folder) { return path.starts_with(folder); };
    constexpr std::array headers{"/usr/include/", "/usr/local/include/", "/usr/src/debug/"};
    constexpr std::array toolchains{"/usr/lib/",
                                    "/usr/lib64/",
                                    "/usr/local/lib/",
                                    "/usr/share/mingw-w64/",
                                    "/usr/x86_64-w64-mingw32/",
                                    "/usr/aarch64-linux-gnu/"};
    return std::ranges::any_of(headers, isIn) ||
           (std::ranges::any_of(toolchains, isIn) && has("/include/")) || has("/include/c++/") ||
           has("/VC/Tools/MSVC/") || has("mingw-w64-crt/");
}

bool isSystemFrame(const Fault::Frame& frame) {
    constexpr std::array libraries{"libc.so",      "libstdc++", "libc++",
                                   "libunwind",    "libgcc",    "msvcrt.dll",
                                   "ucrtbase.dll", "ntdll.dll", "kernelbase.dll"};
    return isSystemSource(frame.file) || std::ranges::any_of(libraries, [&](const char* name) {
               return frame.library.starts_with(name);
           });
}

bool isUserFrame(const Fault::Frame& frame) {
    constexpr std::string_view thisFile = __FILE__;
    const std::string_view hostSources = thisFile.substr(0, thisFile.rfind("guard"));
    // A compiler cache may have made the paths of the host's headers relative.
    const bool isInHost = (!hostSources.empty() && frame.file.starts_with(hostSources)) ||
                          frame.file.find("../host/src/") != std::string::npos;
    return !frame.file.empty() && !isInSdk(frame) && !isInHost && !isSystemFrame(frame);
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
    interruption_ = false;
}

void Incident::beginTimeout(bool byInterruption) {
    begin(Fault::Kind::timeout);
    interruption_ = byInterruption;
}

bool Incident::addFrame(std::uintptr_t instruction) {
    const bool hasRoom = depth_ < stack_.size();
    if (hasRoom) {
        stack_[depth_++] = instruction;
    }
    return hasRoom;
}

void Incident::setMessage(std::string_view message) {
    length_ = static_cast<std::uint8_t>(message.copy(message_.data(), message_.size()));
}

const char* Incident::verb() const {
    const char* crashed = kind_ == Fault::Kind::timeout ? "hung" : "crashed";
    return isCrash() ? crashed : "threw an exception";
}

std::string Incident::cause() const {
    if (kind_ == Fault::Kind::badAccess || kind_ == Fault::Kind::illegalInstruction) {
        if (std::string retired = causeInRetiredBuild(depth_ != 0 ? stack_[0] : 0, address_);
            !retired.empty()) {
            return retired;
        }
    }
    const std::string_view message(message_.data(), length_);
    switch (kind_) {
        case Fault::Kind::badAccess:
            return concat("bad access at address ", hexadecimal(address_));
        case Fault::Kind::arithmetic:
            return "arithmetic error, such as a division by zero";
        case Fault::Kind::illegalInstruction:
            return "illegal instruction";
        case Fault::Kind::abort:
            return concat("abort", message.empty() ? "" : ": ", message);
        case Fault::Kind::stackOverflow:
            return "stack overflow";
        case Fault::Kind::timeout:
            return interruption_ ? "it was still running when the program was asked to stop"
                                 : "it ran beyond the watchdog's limit";
        case Fault::Kind::exception:
            break;
    }
    return std::string(message);
}

std::vector<Fault::Frame> Incident::backtrace() const {
    std::vector<Fault::Frame> frames = symbolise(stack());
    GuardedCall::restartTimers(guardedThread.innermost);
    // An exception's stack is taken from within the search for its handler.
    if (!isCrash()) {
        frames.erase(frames.begin(),
                     std::find_if(frames.rbegin(), frames.rend(), raisesException).base());
    }
    // Outside the callback lie only the SDK's wrappers, and the host's.
    const auto callback = std::find_if(frames.rbegin(), frames.rend(), isUserFrame);
    if (callback != frames.rend() && depth_ < stack_.size()) {
        frames.erase(callback.base(), frames.end());
    }
    return frames;
}

std::string Incident::place() const {
    const std::vector<Fault::Frame> frames = backtrace();
    const auto place = std::find_if(frames.begin(), frames.end(), isUserFrame);
    return place != frames.end() ? concat(" (", place->file, ":", place->line, ")") : "";
}

}  // namespace graft::host
