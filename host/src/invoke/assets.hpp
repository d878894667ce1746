#pragma once

#include "os/files.hpp"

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
    using AssetContents = std::map<std::string, Bytes, std::less<>>;

    static constexpr std::size_t mostBytes = std::size_t{1} << 26U;
    static constexpr std::size_t mostNames = std::size_t{1} << 18U;

    /// Folders are searched in the order of adding, but plugins' folders last.
    void addFolder(const std::filesystem::path& folder, bool ofPlugins = false);

    Result<std::string_view> read(std::string_view name, Form form);
    Status refuse(std::string_view name);

    /// From now on the name stands for these bytes, whatever file there is.
    Status set(std::string_view name, std::string bytes);

    /// Checks the next `count` files for changes, in rotation. A vanished file keeps its content.
    void refresh(std::size_t count = SIZE_MAX);

    /// The name of the asset that has been read from this file. Empty if there is none.
    std::string_view nameOf(const std::filesystem::path& file) const;

    /// The name by which a file would be asked for: its path in the first folder that has it, or
    /// else its own name.
    std::string nameFor(const std::filesystem::path& file) const;
    /// The file that an asset was or would be read from, and its stamp then. The file is empty if
    /// there is none.
    struct Origin {
        std::filesystem::path file;
        std::optional<FileStamp> stamp;
    };
    Origin originOf(std::string_view name) const;
    /// The file that the name stands for now.
    Result<std::filesystem::path> find(std::string_view name) const;

    std::uint64_t revision() const { return revision_; }
    std::shared_ptr<const AssetContents> contents() const { return contents_; }

    /// Takes the folders of `other`, and contents that it has had.
    void copyFrom(const Assets& other, const AssetContents& contents);

private:
    struct Source {
        std::filesystem::path file{};
        std::optional<FileStamp> stamp{};
        /// The content has been read and not refused.
        bool accepted = false;
        /// The latest earlier content that was accepted.
        Bytes fallback{};
        /// The content as text, once that has been asked for.
        Bytes text{};
        bool given = false;
    };

    /// The first file of that name, which has no stamp if there is none.
    Source locate(std::string_view name) const;
    Error missing(std::string_view name) const;
    Result<Bytes> fetch(std::string_view name);
    void reloadIfChanged(const std::string& name, Source& source);
    void replace(const std::string& name, std::string bytes);

    std::vector<std::filesystem::path> folders_;
    std::size_t pluginFolders_ = 0;
    std::shared_ptr<AssetContents> contents_ = std::make_shared<AssetContents>();
    std::map<std::string, Source, std::less<>> sources_;
    /// The name whose file was last looked at.
    std::string lastChecked_;
    std::uint64_t revision_ = 1;
};

/// Names come from scenes, saves and scripts, which must not reach the rest of the disk.
Status checkAssetName(std::string_view name);

/// Whether each name that both have stands for the same bytes.
bool haveSameBytes(const Assets::AssetContents& one, const Assets::AssetContents& other);

}  // namespace graft::host
