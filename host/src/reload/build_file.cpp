#include "reload/build_file.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>

namespace graft::host {

bool SourceFiles::add(const std::filesystem::path& path) {
    return files_.emplace_back(path, stampOf(path)).second.has_value();
}

void SourceFiles::add(const SourceFiles& more) {
    for (const auto& file : more.files_) {
        if (std::ranges::find(files_, file) == files_.end()) {
            files_.push_back(file);
        }
    }
}

std::optional<FileStamp> SourceFiles::ownStamp() const {
    return files_.empty() ? std::nullopt : files_.front().second;
}

bool SourceFiles::haveChanged() const {
    return files_.empty() || std::ranges::any_of(files_, [](const auto& file) {
               return stampOf(file.first) != file.second;
           });
}

bool SourceFiles::hasLibrary(const std::filesystem::path& path) const {
    return !files_.empty() && std::any_of(files_.begin() + 1, files_.end(), [&](const auto& file) {
        return file.second && isSameFile(file.first, path);
    });
}

std::vector<std::filesystem::path> BuildFile::files() const {
    std::vector<std::filesystem::path> paths;
    for (const ProjectLink& own : links.own) {
        paths.push_back(own.build->library());
    }
    paths.push_back(library());
    return paths;
}

bool BuildFile::usesRetiredCode() const {
    return (copy && state > State::running) ||
           std::ranges::any_of(
               links.own, [](const ProjectLink& own) { return own.build->state > State::running; });
}

std::string BuildFile::conflictWith(const BuildFile& other) const {
    for (const ProjectLink& own : links.own) {
        const auto same = std::ranges::find(other.links.own, own.place, &ProjectLink::place);
        if (same != other.links.own.end() && same->build != own.build) {
            return utf8Of(own.build->origin.filename());
        }
    }
    return {};
}

}  // namespace graft::host
