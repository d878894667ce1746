#include "build/source_watch.hpp"

#include <graft/host/paths.hpp>
#include <graft/host/system_path.hpp>
#include <graft/host/text_file.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

namespace graft::tools {
namespace {

namespace fs = std::filesystem;

bool isSource(const fs::path& file) {
    constexpr auto endings = std::to_array<std::string_view>(
        {".c", ".cc", ".cpp", ".cxx", ".cppm", ".ixx", ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl",
         ".ipp", ".tpp", ".rs", ".zig", ".cmake", ".mk"});
    constexpr auto names = std::to_array<std::string_view>(
        {"CMakeLists.txt", "Makefile", "meson.build", "Cargo.toml"});
    const std::string name = host::utf8Of(file.filename());
    return !name.starts_with('.') &&
           (std::ranges::count(endings, host::utf8Of(file.extension())) != 0 ||
            std::ranges::count(names, name) != 0);
}

fs::path resolved(const fs::path& folder) {
    std::error_code error;
    const fs::path path = fs::canonical(folder, error);
    return error ? folder : path;
}

}  // namespace

SourceWatch::SourceWatch()
    : trees_([this](const fs::path& folder) { return isSkipped(folder); }, isSource) {}

void SourceWatch::ignore(const fs::path& folder) {
    ignored_.insert(resolved(folder));
}

host::Status SourceWatch::add(const fs::path& folder) {
    return trees_.add(*roots_.insert(resolved(folder)).first);
}

bool SourceWatch::isSkipped(const fs::path& folder) const {
    std::error_code error;
    return host::utf8Of(folder.filename()).starts_with('.') || ignored_.contains(folder) ||
           fs::exists(host::systemPathOf(folder / "CMakeCache.txt"), error) ||
           fs::exists(host::systemPathOf(folder / "CACHEDIR.TAG"), error);
}

bool SourceWatch::hasChanged(const fs::path& file) {
    std::error_code error;
    // A pipe would block. On Windows, the standard library may not tell what is at a long path.
    const host::Result<std::string> content =
        fs::is_other(file, error) ? std::string() : host::readFile(file, SIZE_MAX / 2);
    const std::size_t digest =
        std::hash<std::string_view>()(content ? *content : std::string_view());
    const auto [known, isNew] = digests_.try_emplace(file, digest);
    return isNew || std::exchange(known->second, digest) != digest;
}

std::set<fs::path> SourceWatch::takeMoves() {
    for (const fs::path& folder : changes_.foldersMovedAway) {
        std::erase_if(digests_, [&](const auto& each) { return isInside(each.first, folder); });
    }
    return std::exchange(changes_.foldersMovedAway, {});
}

void SourceWatch::forgetMoves() {
    trees_.collect({}, changes_);
    takeMoves();
}

std::vector<fs::path> SourceWatch::wait(std::chrono::milliseconds timeout) {
    // An editor saves in several steps, and "save all" several files.
    constexpr std::chrono::milliseconds quiet(10);
    constexpr int mostRounds = 20;
    std::chrono::milliseconds longestWait = changes_.touched.empty() ? timeout : quiet;
    for (int round = 0; round != mostRounds && trees_.collect(longestWait, changes_); ++round) {
        longestWait = quiet;
    }
    const std::set<fs::path> moves = takeMoves();
    std::vector<fs::path> changed;
    std::ranges::copy_if(std::exchange(changes_.touched, {}), std::back_inserter(changed),
                         [&](const fs::path& file) { return isSource(file) && hasChanged(file); });
    std::ranges::copy(moves, std::back_inserter(changed));
    if (std::exchange(changes_.hasOverflowed, false)) {
        std::ranges::copy(roots_, std::back_inserter(changed));
    }
    return changed;
}

}  // namespace graft::tools
