#pragma once

#include "os/loaded_images.hpp"

#include <graft/abi/plugin.h>
#include <graft/host/result.hpp>

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace boost::dll {
class shared_library;
}

namespace graft::host {

/// An open library. Destroying it asks the system to unmap it, which may decline.
class Library {
public:
    /// Opens a plugin, which is the last of `files`, with the libraries that it links, each after
    /// those that it needs. The `thirdParty` libraries are never unmapped. Every symbol is resolved
    /// now, so that a missing one fails here and not in the middle of a frame.
    static Result<std::vector<Library>> open(std::span<const std::filesystem::path> files,
                                             std::span<const std::string> thirdParty);

    /// Null if it is no plugin.
    GraftPluginEntry entry() const;
    const LoadedImage& image() const { return image_; }

    /// Runs the static initialisers of a private copy on Linux. Call it once. They run outside the
    /// system's loader, which no jump or exception may leave. The initialisers of any other library
    /// have run in `open`.
    void initialise() const;

    /// Runs the destructors of its statics ahead of closing it, those that have not run yet.
    void destroyStatics() const;

    /// The addresses of the statics that have yet to be destroyed, the latest first. They are known
    /// only for a private copy on Linux.
    std::vector<std::uintptr_t> staticObjects() const;
    void destroyStatic(std::uintptr_t object) const;

    /// For a private copy: whether the end of the process leaves its statics alone, as it must
    /// while a thread uses them. Turn it off before destroying them.
    void keepStaticsAtExit(bool keeps) const;

private:
    explicit Library(std::shared_ptr<boost::dll::shared_library> library);

    /// One that is not open yet, and is closed with its last owner.
    static std::shared_ptr<boost::dll::shared_library> makeHandle();
    static Status load(boost::dll::shared_library& library, const std::filesystem::path& path);

    std::shared_ptr<boost::dll::shared_library> library_;
    LoadedImage image_;
};

/// Loads a library by name or path if it can, and keeps it in memory for good.
void keepLoaded(const std::string& library);

/// Whether the library is in memory. Closing one reports success even when it stays.
bool isMapped(const std::filesystem::path& path);

/// Whether the file of a mapped library can be deleted.
extern const bool canDeleteMappedFiles;

}  // namespace graft::host
