#include <graft/host/paths.hpp>

namespace graft::host {

std::filesystem::path pathFromUtf8(std::string_view text) {
    return text;
}

std::string utf8Of(const std::filesystem::path& path) {
    return path.native();
}

}  // namespace graft::host
