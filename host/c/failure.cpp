#include "failure.hpp"

#include <graft/host.h>
#include <graft/host/text_file.hpp>

#include <algorithm>
#include <array>

namespace graft::c {
namespace {

/// Not a string: a thread_local with a destructor would keep the library in memory.
constinit thread_local std::array<char, 4096> lastError{};
constinit thread_local std::uint64_t failures = 0;

bool isBeyondAscii(char letter) {
    return static_cast<unsigned char>(letter) >= 0x80;
}

/// As many whole characters as fit.
std::string_view cutTo(std::size_t size, std::string_view text) {
    while (size > 0 && size < text.size() &&
           (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80) {
        --size;
    }
    return text.substr(0, size);
}

}  // namespace

std::uint64_t failuresOfThisThread() {
    return failures;
}

GraftStatus noteFailure(GraftStatus code, std::string_view function,
                        std::string_view message) noexcept {
    // The message may be the last error itself.
    decltype(lastError) text{};
    char* const begin = text.data();
    std::size_t size = 0;
    for (const std::string_view part :
         {function, std::string_view(function.empty() ? "" : ": "), message}) {
        size += cutTo(text.size() - 1 - size, part).copy(begin + size, part.size());
    }
    // A plugin's exception may say anything.
    if (!host::isUtf8({begin, size})) {
        std::replace_if(begin, begin + size, isBeyondAscii, '?');
    }
    lastError = text;
    ++failures;
    return code;
}

}  // namespace graft::c

const char* graftHostLastError() {
    return graft::c::lastError.data();
}

const char* graftHostStatusName(GraftStatus status) {
    return graftStatusName(status);
}
