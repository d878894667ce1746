#include "reload/plugin_reader.hpp"

#include "base/text.hpp"
#include "os/image.hpp"

#include <graft/abi/plugin.h>
#include <graft/host/paths.hpp>

#include <algorithm>

namespace graft::host {
namespace {

/// Builds that link no library could interact only through the program. That is rare, except
/// between builds of the same plugin.
bool mayInteract(const BuildFile& one, const BuildFile& other) {
    return one.origin == other.origin || (!one.links.isEmpty() && !other.links.isEmpty());
}

/// `probe`, unless there is a verdict on the same file beside the same builds.
Result<std::string> probeOnce(const BuildFile& plugin, std::span<const BuildFilePtr> others,
                              double limit, const std::atomic<bool>& cancelled,
                              ProbeVerdicts& verdicts) {
    std::string subject = concat(utf8Of(plugin.origin), " ", plugin.digest);
    for (const BuildFilePtr& other : others) {
        const bool hasStatics = other->state != BuildFile::State::retiredWithoutStatics;
        subject += concat(hasStatics ? "+" : "-", other->digest);
    }
    if (const auto known = verdicts.find(subject); known != verdicts.end()) {
        return known->second;
    }
    Result<std::string> verdict = probe(plugin, others, limit, cancelled);
    // A probe that was cancelled, or could not be started, says nothing of the build.
    if (!cancelled && (!verdict || verdict->empty())) {
        verdicts.emplace(std::move(subject), verdict);
    }
    return verdict;
}

}  // namespace

Result<std::shared_ptr<BuildFile>> PluginReader::make(const std::filesystem::path& path,
                                                      Batch& batch, SourceFiles& sources) {
    Result<std::string> bytes = readWholeLibrary(path);
    if (!bytes) {
        return bytes.error();
    }
    if (!exportsPluginEntry(*bytes)) {
        return failure(GRAFT_ERROR_NOT_A_PLUGIN, utf8Of(path),
                       " is not a plugin: it does not export " GRAFT_PLUGIN_ENTRY_NAME
                       ", which GRAFT_PLUGIN defines");
    }
    Result<FoundLinks> found = LinkSearch(store_, batch.libraries).of(*bytes, path, sources);
    if (!found) {
        return within(found.error(), utf8Of(path), " links ");
    }
    return store_.add(path, std::move(*bytes), std::move(*found), sources);
}

ScannedFile PluginReader::read(const std::filesystem::path& path, Batch& batch,
                               std::optional<std::size_t> trusted,
                               const std::atomic<bool>& cancelled) {
    SourceFiles sources;
    sources.add(path);
    const Result<std::shared_ptr<BuildFile>> made = make(path, batch, sources);
    if (!made) {
        return {sources, made.error()};
    }
    if (trusted != (*made)->digest) {
        if (const Status probed = probeBesideOthers(**made, batch, cancelled); !probed) {
            return {sources, probed.error()};
        }
        batch.probed.push_back(*made);
    }
    return {sources, BuildFilePtr(*made)};
}

Status PluginReader::probeBesideOthers(BuildFile& buildFile, const Batch& batch,
                                       const std::atomic<bool>& cancelled) const {
    if (probeLimit_ <= 0) {
        return {};
    }
    constexpr std::ptrdiff_t mostRetired = 8;
    std::vector<BuildFilePtr> others = store_.pluginsInMemory();
    std::erase_if(others,
                  [&](const BuildFilePtr& other) { return !mayInteract(*other, buildFile); });
    // The oldest are kept, since whatever remains in a library usually came from the first build.
    std::ptrdiff_t retired = 0;
    std::erase_if(others, [&](const BuildFilePtr& other) {
        return other->state != BuildFile::State::running && ++retired > mostRetired;
    });
    std::ranges::copy_if(batch.probed, std::back_inserter(others), [&](const BuildFilePtr& other) {
        return other->state == BuildFile::State::closed && mayInteract(*other, buildFile);
    });
    Result<std::string> whyNot =
        batch.verdicts != nullptr
            ? probeOnce(buildFile, others, probeLimit_, cancelled, *batch.verdicts)
            : probe(buildFile, others, probeLimit_, cancelled);
    if (!whyNot) {
        return within(whyNot.error(), utf8Of(buildFile.origin), " ");
    }
    buildFile.whyNotProbed = std::move(*whyNot);
    return {};
}

Result<BuildFilePtr> PluginReader::copyAgain(const BuildFile& build) {
    const Result<std::shared_ptr<BuildFile>> copy = store_.addCopyOf(build);
    if (!copy) {
        return copy.error();
    }
    const Status probed = build.links.isEmpty() ? Status() : probeBesideOthers(**copy, {}, false);
    return probed ? Result<BuildFilePtr>(*copy) : probed.error();
}

bool PluginReader::isProjectLibrary(const std::filesystem::path& path) const {
    return std::ranges::any_of(
        store_.all(), [&](const BuildFilePtr& build) { return build->sources.hasLibrary(path); });
}

}  // namespace graft::host
