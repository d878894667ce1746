#include "os/backup.hpp"

#include "base/text.hpp"
#include "os/durable_file.hpp"
#include "os/files.hpp"
#include "os/overwrite.hpp"

#include <graft/host/paths.hpp>

namespace graft::host {

Result<std::filesystem::path> writeBackup(const std::filesystem::path& file,
                                          std::string_view content) {
    namespace fs = std::filesystem;
    if (isMountedAlone(file)) {
        return failure(GRAFT_ERROR_IO, utf8Of(file),
                       " is mounted alone, so a backup beside it would not last; mount its folder");
    }
    fs::path backup = pathFromUtf8(utf8Of(file) + ".bak");
    std::error_code error;
    // On Windows the standard library may not see a file whose path is long.
    for (int number = 2; stampOf(backup) || fs::exists(fs::symlink_status(backup, error));
         ++number) {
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
