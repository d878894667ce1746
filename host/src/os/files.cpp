#include "os/files.hpp"

#include "base/text.hpp"

#include <graft/host/paths.hpp>

#include <fstream>

namespace graft::host {

std::filesystem::path absolutePathOf(const std::filesystem::path& path) {
    // MinGW's standard library would take \\server\share for \server\share on the current drive.
    if (std::filesystem::path share = std::filesystem::path(path).make_preferred();
        std::filesystem::path::preferred_separator == '\\' && !share.has_root_name() &&
        utf8Of(share).starts_with(R"(\\)")) {
        return share;
    }
    std::error_code error;
    std::filesystem::path result;
    for (const std::filesystem::path& step : std::filesystem::absolute(path / ".", error)) {
        // Above a link lies the parent of its target.
        if (step == ".." && result.filename() != ".." &&
            !std::filesystem::is_symlink(result, error)) {
            result = result.parent_path();
        } else if (step != "." && !step.empty()) {
            result /= step;
        }
    }
    return result.make_preferred();
}

std::filesystem::path followLinks(std::filesystem::path path) {
    constexpr int mostLinks = 40;
    std::error_code failed;
    for (int links = 0; links < mostLinks && std::filesystem::is_symlink(path, failed); ++links) {
        path = path.parent_path() / std::filesystem::read_symlink(path, failed);
    }
    return path;
}

bool isSameFile(const std::filesystem::path& one, const std::filesystem::path& other) {
    if (one.empty() || other.empty()) {
        return false;
    }
    std::error_code error;
    if (std::filesystem::exists(one, error) || std::filesystem::exists(other, error)) {
        return stampOf(one) && std::filesystem::equivalent(one, other, error);
    }
    const auto placeOf = [](const std::filesystem::path& path) {
        const std::filesystem::path target = followLinks(absolutePathOf(path));
        return realPathOf(target.parent_path()) / target.filename();
    };
    return placeOf(one) == placeOf(other);
}

std::string beginningOf(const std::filesystem::path& path, std::size_t mostBytes) {
    std::string bytes(mostBytes, '\0');
    std::ifstream stream(path, std::ios::binary);
    bytes.resize(static_cast<std::size_t>(stream.read(bytes.data(), std::ssize(bytes)).gcount()));
    return bytes;
}

Error tooLarge(const std::filesystem::path& path, std::size_t mostBytes) {
    const bool inGibibytes = mostBytes >> 30U != 0;
    return failure(GRAFT_ERROR_OVER_LIMIT, utf8Of(path), " is larger than the limit of ",
                   mostBytes >> (inGibibytes ? 30U : 20U), inGibibytes ? " GiB" : " MiB");
}

std::vector<std::filesystem::path> entriesOf(const std::filesystem::path& directory) {
    Result<std::vector<std::filesystem::path>> entries = listDirectory(directory);
    return entries ? std::move(*entries) : std::vector<std::filesystem::path>();
}

Result<std::vector<std::filesystem::path>> listLibraries(const std::filesystem::path& directory) {
    Result<std::vector<std::filesystem::path>> entries = listDirectory(directory);
    if (entries) {
        std::erase_if(*entries, [](const std::filesystem::path& path) {
            return !isNamedLikeLibrary(path) || utf8Of(path.filename()).starts_with('.') ||
                   !stampOf(path);
        });
    }
    return entries;
}

}  // namespace graft::host
