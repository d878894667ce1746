#include "save/output_files.hpp"

#include "base/text.hpp"
#include "os/backup.hpp"
#include "os/durable_file.hpp"
#include "os/files.hpp"
#include "os/overwrite.hpp"
#include "save/file_content.hpp"
#include "save/framing.hpp"

#include <graft/host/paths.hpp>

namespace graft::host {
namespace {

constexpr std::hash<std::string_view> digestOfSave{};

FileContent contentFor(FileUse use) {
    switch (use) {
        case FileUse::save:
            return FileContent::save;
        case FileUse::recording:
            return FileContent::recording;
        case FileUse::profile:
            return FileContent::profile;
        default:
            return FileContent::image;
    }
}

}  // namespace

std::string OutputFiles::roleOf(const std::filesystem::path& file, FileUse use) const {
    if (std::string role = findRole_(file); !role.empty()) {
        return role;
    }
    for (const auto& [other, otherUse] : reserved_) {
        if (otherUse != use && isSameFile(other, file)) {
            return otherUse == FileUse::input
                       ? "an input of this run"
                       : concat("where this run writes ", wordsFor(contentFor(otherUse)));
        }
    }
    const std::optional<FileContent> content = contentOf(file);
    return std::string(content && content != contentFor(use) ? wordsFor(*content) : "");
}

Status OutputFiles::check(const std::filesystem::path& file, FileUse use) const {
    const std::string role = use != FileUse::input ? roleOf(file, use) : "";
    return role.empty() ? Status()
                        : failure(GRAFT_ERROR_IO, "cannot write ", wordsFor(contentFor(use)),
                                  " to ", utf8Of(file), ": it is ", role, "; choose another name");
}

Status OutputFiles::reserve(const std::filesystem::path& file, FileUse use) {
    Status status = check(file, use);
    if (status) {
        reserved_.emplace(absolutePathOf(file), use);
    }
    return status;
}

void OutputFiles::noteFaulted(std::string_view save) {
    faultedDigests_.insert(digestOfSave(save));
}

bool OutputFiles::isFaulted(std::string_view save) const {
    return !faultedDigests_.empty() && faultedDigests_.contains(digestOfSave(save));
}

Result<std::filesystem::path> OutputFiles::writeFaulted(const std::filesystem::path& file,
                                                        std::string_view save) {
    const auto notKept = [&](const Error& error) {
        return within(error, "cannot save ", utf8Of(file),
                      ": a plugin has faulted, and the earlier save cannot be kept: ");
    };
    const Result<std::string> old =
        stampOf(file) ? readLastWhole(file, mostBinaryBytes) : std::string();
    if (!old) {
        return notKept(old.error());
    }
    FaultedFile& known = faultedFiles_[absolutePathOf(file)];
    if (!old->empty() && known.digest != digestOfSave(*old)) {
        const Result<std::filesystem::path> backup = writeBackup(file, *old);
        if (!backup) {
            return notKept(backup.error());
        }
        known = {digestOfSave(*old), *backup};
    }
    if (const Status status = writeDurably(file, save); !status) {
        return status.error();
    }
    known.digest = digestOfSave(save);
    return known.backup;
}

}  // namespace graft::host
