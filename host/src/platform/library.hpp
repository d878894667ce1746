#pragma once

#include "platform/sentry.hpp"

#include <graft/abi/plugin.h>
#include <graft/host/result.hpp>

#include <filesystem>
#include <memory>
#include <span>

namespace boost::dll {
class shared_library;
}

namespace graft::host {

/// An open plugin library. Destroying it asks the system to unmap it, which may decline.
class Library {
public:
    /// Runs the library's static initialisers. Every symbol is resolved now, so that a missing one
    /// fails here and not in the middle of a frame.
    static Result<Library> open(const std::filesystem::path& path);

    GraftPluginEntry entry() const { return entry_; }
    CodeRange code() const { return code_; }

    /// Keeps it in memory for good.
    void pin() noexcept;

    /// Runs the destructors of its statics ahead of closing it, those that have not run yet.
    /// Windows offers no way to, and leaves them to its loader.
    void destroyStatics() const;

private:
    Library(std::shared_ptr<boost::dll::shared_library> library, GraftPluginEntry function);

    static Status load(boost::dll::shared_library& library, const std::filesystem::path& path);

    std::shared_ptr<boost::dll::shared_library> library_;
    GraftPluginEntry entry_;
    CodeRange code_;
    /// Its initialised data.
    std::span<void*> data_;
};

/// Whether the file exports a plugin's entry point. It runs none of the file's code.
bool exportsPluginEntry(const std::filesystem::path& path);

/// Whether the library is in memory. Closing one reports success even when it stays.
bool isMapped(const std::filesystem::path& path);

}  // namespace graft::host
