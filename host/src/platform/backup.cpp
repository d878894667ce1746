#include "platform/backup.hpp"

#include "platform/durable_file.hpp"
#include "platform/text.hpp"

#include <graft/host/paths.hpp>

namespace graft::host {

Result<std::filesystem::path> writeBackup(const std::filesystem::path& file,
                                          std::string_view content) {
    namespace fs = std::filesystem;
    fs::path backup = pathFromUtf8(utf8Of(file) + ".bak");
    std::error_code error;
    for (int number = 2; fs::exists(fs::symlink_status(backup, error)); ++number) {
        backup = pathFromUtf8(concat(utf8Of(file), ".bak", number));
    }
    if (const Status status = writeDurably(backup, content); !status) {
        return status.error();
    }
    if (const fs::file_status original = fs::status(file, error); !error) {
        fs::permissions(backup, original.permissions(), error);  // Not every file system has them.
    }
    return backup;
}

}  // namespace graft::host
