#include "system/file_times.hpp"

namespace graft::tools {

std::optional<FileClock::time_point> timeOfWrite(const std::filesystem::path& file) {
    std::error_code error;
    const std::filesystem::file_time_type written = std::filesystem::last_write_time(file, error);
    if (error) {
        return std::nullopt;
    }
    return std::chrono::time_point_cast<FileClock::duration>(
        std::chrono::file_clock::to_sys(written));
}

void touch(const std::filesystem::path& file) {
    std::error_code ignored;
    std::filesystem::last_write_time(file, std::chrono::file_clock::now(), ignored);
}

}  // namespace graft::tools
