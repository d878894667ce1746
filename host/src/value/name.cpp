#include "value/name.hpp"

#include "base/unicode.hpp"

#include <algorithm>

namespace graft::host {

Status checkName(std::string_view what, std::string_view name) {
    constexpr std::size_t longest = 255;
    const auto isSpacing = [](unsigned char byte) { return byte <= ' ' || byte == 0x7f; };
    if (name.empty() || name.size() > longest || !isUtf8(name) ||
        std::any_of(name.begin(), name.end(), isSpacing)) {
        return badDescription(
            "\"", name.substr(0, longest), "\" cannot be the name of ", what,
            ": a name has 1 to 255 bytes of UTF-8, and no spaces or control characters");
    }
    return {};
}

}  // namespace graft::host
