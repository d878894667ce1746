#pragma once

#include "platform/files.hpp"

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace graft::host {

/// The files that plugins have asked for by name, as they were when last looked at.
class Assets {
public:
    enum class Form { bytes, text };
    using Bytes = std::shared_ptr<const std::string>;
    /// What each name stands for from one change to the next; null where nothing was found. It only
    /// gains names, and loses contents that are refused.
    using Edition = std::map<std::string, Bytes, std::less<>>;

    static constexpr std::size_t mostBytes = std::size_t{1} << 26U;
    static constexpr std::size_t mostNames = std::size_t{1} << 18U;

    /// Folders are searched in the order of adding, but those of plugins last.
    void addFolder(const std::filesystem::path& folder, bool ofPlugins = false);

    Result<std::string_view> read(std::string_view name, Form form);
    Status refuse(std::string_view name);

    /// From now on the name stands for these bytes, whatever file there is.
    Status set(std::string_view name, std::string bytes);

    /// Takes the changes of the next `count` files, in turns. One that has vanished stays as it
    /// was.
    void refresh(std::size_t count = SIZE_MAX);

    /// The name of the asset that has been read from this file. Empty if there is none.
    std::string_view nameOf(const std::filesystem::path& file) const;

    std::uint64_t revision() const { return revision_; }
    std::shared_ptr<const Edition> edition() const { return edition_; }

    /// Takes another's folders, and an edition that it has had.
    void imitate(const Assets& other, const Edition& edition);

private:
    struct Source {
        std::filesystem::path file{};
        std::optional<FileStamp> stamp{};
        /// The content has been read and not refused.
        bool accepted = false;
        /// The latest earlier content that was.
        Bytes fallback{};
        /// The content as text, once that has been asked for.
        Bytes text{};
        bool given = false;
    };

    /// The first file of that name, which has no stamp if there is none.
    Source locate(std::string_view name) const;
    Result<Bytes> fetch(std::string_view name);
    void follow(const std::string& name, Source& source);
    void replace(const std::string& name, std::string bytes);

    std::vector<std::filesystem::path> folders_;
    std::size_t pluginFolders_ = 0;
    std::shared_ptr<Edition> edition_ = std::make_shared<Edition>();
    std::map<std::string, Source, std::less<>> sources_;
    /// The name whose file was last looked at.
    std::string turn_;
    std::uint64_t revision_ = 1;
};

/// Whether each name that both have stands for the same bytes.
bool agree(const Assets::Edition& one, const Assets::Edition& other);

}  // namespace graft::host
