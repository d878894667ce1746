#include "runtime/outputs.hpp"

#include "persist/file_content.hpp"
#include "persist/framing.hpp"
#include "platform/backup.hpp"
#include "platform/durable_file.hpp"
#include "runtime/history.hpp"
#include "runtime/world_home.hpp"

#include <graft/host/paths.hpp>

namespace graft::host {
namespace {

std::size_t digestOfSave(std::string_view save) {
    return std::hash<std::string_view>()(save);
}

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

std::string_view roleIn(const WorldHome& home, const std::filesystem::path& file) {
    for (const auto& [id, scene] : home.world().scenes().all()) {
        if (isSameFile(scene.file, file)) {
            return "a scene that is loaded";
        }
    }
    if (isSameFile(home.history().replayedFile(), file)) {
        return "the recording that is replayed";
    }
    return isSameFile(home.history().recordedFile(), file) ? "the recording that is being written"
                                                           : "";
}

}  // namespace

std::string Outputs::roleOf(const std::filesystem::path& file, FileUse use) const {
    for (const World& world : *worlds_) {
        if (const std::string_view role = roleIn(WorldHome::of(world), file); !role.empty()) {
            return std::string(role);
        }
    }
    for (const PluginStatus& plugin : installation_->statuses()) {
        if (isSameFile(plugin.file, file)) {
            return concat("the plugin ", plugin.name);
        }
    }
    if (const std::string_view asset = installation_->assets().nameOf(file); !asset.empty()) {
        return concat("the asset ", asset);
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

Status Outputs::check(const std::filesystem::path& file, FileUse use) const {
    const std::string role = use != FileUse::input ? roleOf(file, use) : "";
    return role.empty() ? Status()
                        : failure(GRAFT_ERROR_IO, "cannot write ", wordsFor(contentFor(use)),
                                  " to ", utf8Of(file), ": it is ", role, "; choose another name");
}

Status Outputs::reserve(const std::filesystem::path& file, FileUse use) {
    Status status = check(file, use);
    if (status) {
        reserved_.emplace(absolutePathOf(file), use);
    }
    return status;
}

void Outputs::noteFaulted(std::string_view save) {
    faultedDigests_.insert(digestOfSave(save));
}

bool Outputs::isFaulted(std::string_view save) const {
    return !faultedDigests_.empty() && faultedDigests_.contains(digestOfSave(save));
}

Result<std::filesystem::path> Outputs::writeFaulted(const std::filesystem::path& file,
                                                    std::string_view save) {
    const auto notKept = [&](const Error& error) {
        return within(error, "cannot save ", utf8Of(file),
                      ": a plugin has faulted, and the earlier save cannot be kept: ");
    };
    const Result<std::string> old = stampOf(file) ? readFile(file, mostBinaryBytes) : std::string();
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
