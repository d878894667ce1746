#include "base/unicode.hpp"

#include "base/text.hpp"

// Only headers are used. Under MSVC they would ask the linker for the compiled library.
#define BOOST_LOCALE_NO_LIB
#include <boost/locale/encoding_utf.hpp>

namespace graft::host {
namespace {

bool beginsAsLittleEndian(std::string_view bytes) {
    return bytes.starts_with("\xFF\xFE") || (bytes.size() >= 2 && bytes[0] != 0 && bytes[1] == 0);
}

}  // namespace

bool beginsAsUtf16(std::string_view bytes) {
    return beginsAsLittleEndian(bytes) || bytes.starts_with("\xFE\xFF") ||
           (bytes.size() >= 2 && bytes[0] == 0 && bytes[1] != 0);
}

Result<std::string> asUtf8(std::string_view bytes) {
    if (!beginsAsUtf16(bytes)) {
        return std::string(bytes);
    }
    const bool isLittle = beginsAsLittleEndian(bytes);
    std::u16string units(bytes.size() / 2, 0);
    for (std::size_t i = 0; i < units.size(); ++i) {
        const auto byte = [&](bool second) {
            return static_cast<unsigned char>(bytes[2 * i + (second ? 1 : 0)]);
        };
        units[i] = static_cast<char16_t>(byte(isLittle) << 8U | byte(!isLittle));
    }
    try {
        if (bytes.size() % 2 == 0) {
            return boost::locale::conv::utf_to_utf<char>(units, boost::locale::conv::stop);
        }
    } catch (const boost::locale::conv::conversion_error&) {
        // It has half of a surrogate pair.
    }
    return failure(GRAFT_ERROR_SYNTAX,
                   "it begins as UTF-16, but is not valid UTF-16; save it as UTF-8");
}

bool isUtf8(std::string_view bytes) {
    namespace utf = boost::locale::utf;
    for (const char* next = bytes.data(); next != bytes.data() + bytes.size();) {
        const utf::code_point point =
            utf::utf_traits<char>::decode(next, bytes.data() + bytes.size());
        if (point == utf::illegal || point == utf::incomplete) {
            return false;
        }
    }
    return true;
}

std::u16string toUtf16(std::string_view text) {
    return boost::locale::conv::utf_to_utf<char16_t>(text.data(), text.data() + text.size());
}

}  // namespace graft::host
