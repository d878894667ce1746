#pragma once

#include <graft/host/text_file.hpp>

#include <string>
#include <string_view>

namespace graft::host {

/// UTF-16 is known by its byte order mark, or else by the zero byte beside its first character.
bool beginsAsUtf16(std::string_view bytes);

/// The text of a text file as UTF-8. Anything but UTF-16 is left as it is.
Result<std::string> asUtf8(std::string_view bytes);

}  // namespace graft::host
