#pragma once

#include "reload/build_file.hpp"
#include "reload/probe.hpp"
#include "reload/project_libraries.hpp"

namespace graft::host {

/// Reads, checks, copies and probes plugin files. Any thread.
class PluginReader {
public:
    /// For plugins that are read together. Each library is read once, and each plugin is probed
    /// beside the plugins before it.
    struct Batch {
        LibraryReadings libraries;
        std::vector<BuildFilePtr> probed;
        /// If not null, a probe that these have the verdict of is not run again.
        ProbeVerdicts* verdicts = nullptr;
    };

    /// See RuntimeOptions for all three.
    PluginReader(const std::filesystem::path& temporaryDirectory, double probeLimit, bool inPlace)
        : store_(temporaryDirectory, inPlace), probeLimit_(probeLimit) {}

    bool isInPlace() const { return store_.isInPlace(); }
    double probeLimit() const { return probeLimit_; }

    /// A build with the `trusted` digest has passed a probe, and is not probed again.
    ScannedFile read(const std::filesystem::path& path, Batch& batch,
                     std::optional<std::size_t> trusted = {},
                     const std::atomic<bool>& cancelled = false);

    /// Copies a build's private copy, so its original file may be gone. It fails with
    /// GRAFT_ERROR_FAULT if the second copy cannot start beside the first.
    Result<BuildFilePtr> copyAgain(const BuildFile& build);

    /// Whether the file is a library that some plugin links.
    bool isProjectLibrary(const std::filesystem::path& path) const;

private:
    Result<std::shared_ptr<BuildFile>> make(const std::filesystem::path& path, Batch& batch,
                                            SourceFiles& sources);
    Status probeBesideOthers(BuildFile& buildFile, const Batch& batch,
                             const std::atomic<bool>& cancelled) const;

    BuildStore store_;
    double probeLimit_;
};

}  // namespace graft::host
