#pragma once

#include "reload/plugin_reader.hpp"
#include "reload/watch_threads.hpp"

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <span>
#include <vector>

namespace graft::host {

/// Reads the plugins in some directories as they are rebuilt, on the shared WatchThreads. A plugin
/// also counts as rebuilt when it links a library of the project that has been rebuilt.
class Watcher final : WatchThreads::Client {
public:
    using ScannedFiles = std::map<std::filesystem::path, ScannedFile>;

    /// The files of the `known` builds are not read until they change.
    Watcher(std::vector<std::filesystem::path> directories, std::span<const BuildFile* const> known,
            PluginReader& reader);
    Watcher(const Watcher&) = delete;
    Watcher& operator=(const Watcher&) = delete;
    ~Watcher() override;

    /// What was seen since the last call. When that is nothing, it costs one atomic load.
    ScannedFiles take();

    /// Says that another thread has found the file with this stamp. A symbolic link can be pointed
    /// away and back between two scans, and the watcher would then take the file for unchanged.
    void noteSeen(const std::filesystem::path& path, const std::optional<FileStamp>& stamp);

private:
    using Clock = std::chrono::steady_clock;

    struct File {
        SourceFiles sources{};
        Clock::time_point changed = Clock::now();
        bool done = false;
        bool reported = false;
    };

    bool takeTurn(const WatchThreads::Paths& written, ProbeVerdicts& verdicts) override;
    void forgetOutdated();
    /// Each returns whether some file is likely to be finished in a moment.
    bool scan(ProbeVerdicts& verdicts);
    bool examine(const std::filesystem::path& path, PluginReader::Batch& batch,
                 ScannedFiles& found);

    std::vector<std::filesystem::path> directories_;
    PluginReader* reader_;
    std::map<std::filesystem::path, File> files_;
    /// The digest with which each file last passed its probe.
    std::map<std::filesystem::path, std::optional<std::size_t>> trusted_;
    /// The sources and the digest of the last whole build that was handed on.
    std::map<std::filesystem::path, std::pair<SourceFiles, std::size_t>> lastReported_;

    std::mutex mutex_;
    ScannedFiles scanned_;
    std::vector<std::pair<std::filesystem::path, std::optional<FileStamp>>> seenByOthers_;
    std::atomic<bool> hasScanned_ = false;
    std::atomic<bool> stopping_ = false;
    std::shared_ptr<WatchThreads> threads_ = WatchThreads::shared();
};

}  // namespace graft::host
