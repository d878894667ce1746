#include "source_watch.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>
#include <utility>

namespace graft::sandbox {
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
    : trees_(TreeWatch::make([this](const fs::path& folder) { return isPassedOver(folder); })) {}

void SourceWatch::ignore(const fs::path& folder) {
    ignored_.insert(resolved(folder));
}

host::Status SourceWatch::add(const fs::path& folder) {
    return trees_->add(*roots_.insert(resolved(folder)).first);
}

bool SourceWatch::isPassedOver(const fs::path& folder) const {
    std::error_code error;
    return host::utf8Of(folder.filename()).starts_with('.') || ignored_.contains(folder) ||
           fs::exists(folder / "CMakeCache.txt", error) ||
           fs::exists(folder / "CACHEDIR.TAG", error);
}

bool SourceWatch::hasChanged(const fs::path& file) {
    std::ostringstream content;
    if (std::error_code error; fs::is_regular_file(file, error)) {
        content << std::ifstream(file, std::ios::binary).rdbuf();
    }
    const std::size_t digest = std::hash<std::string>()(content.str());
    const auto [known, isNew] = digests_.try_emplace(file, digest);
    return isNew || std::exchange(known->second, digest) != digest;
}

std::set<fs::path> SourceWatch::takeMoves() {
    for (const fs::path& folder : news_.foldersMovedAway) {
        std::erase_if(digests_, [&](const auto& each) { return isInside(each.first, folder); });
    }
    return std::exchange(news_.foldersMovedAway, {});
}

void SourceWatch::forgetMoves() {
    trees_->collect({}, news_);
    takeMoves();
}

std::vector<fs::path> SourceWatch::wait(std::chrono::milliseconds timeout) {
    // An editor saves in several steps, and "save all" several files.
    constexpr std::chrono::milliseconds quiet(10);
    constexpr int mostRounds = 20;
    std::chrono::milliseconds patience = news_.touched.empty() ? timeout : quiet;
    for (int round = 0; round != mostRounds && trees_->collect(patience, news_); ++round) {
        patience = quiet;
    }
    const std::set<fs::path> moves = takeMoves();
    std::vector<fs::path> changed;
    std::ranges::copy_if(std::exchange(news_.touched, {}), std::back_inserter(changed),
                         [&](const fs::path& file) { return isSource(file) && hasChanged(file); });
    std::ranges::copy(moves, std::back_inserter(changed));
    if (std::exchange(news_.hasOverflowed, false)) {
        std::ranges::copy(roots_, std::back_inserter(changed));
    }
    return changed;
}

}  // namespace graft::sandbox
