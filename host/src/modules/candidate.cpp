#include "modules/candidate.hpp"

#include "modules/probe.hpp"
#include "platform/image.hpp"
#include "platform/library.hpp"
#include "platform/text.hpp"

#include <graft/host/paths.hpp>

namespace graft::host {
namespace {

constexpr std::size_t mostPluginBytes = std::size_t{2} << 30U;

}  // namespace

Result<CandidatePtr> CandidateMaker::take(const std::filesystem::path& path,
                                          std::optional<std::size_t> trusted,
                                          const std::atomic<bool>& cancelled) {
    const Result<FinishedFile> file = readFinishedFile(path, mostPluginBytes);
    if (!file) {
        return file.error();
    }
    if (const Status status = checkImage(file->bytes); !status) {
        return within(status.error(), utf8Of(path), " ");
    }
    Result<std::unique_ptr<PrivateCopy>> copy =
        inPlace_ ? std::unique_ptr<PrivateCopy>() : copies_.add(path, file->bytes);
    if (!copy) {
        return copy.error();
    }
    // In place, another Runtime may have the same library open.
    const bool leavesMemory = !inPlace_ && !mayStayMapped(file->bytes);
    Candidate candidate{path, file->stamp, std::hash<std::string>()(file->bytes), std::move(*copy),
                        leavesMemory};
    if (!exportsPluginEntry(candidate.library())) {
        return failure(GRAFT_ERROR_NOT_A_PLUGIN, utf8Of(path),
                       " is not a plugin: it does not export " GRAFT_PLUGIN_ENTRY_NAME
                       ", which GRAFT_PLUGIN defines");
    }

    const Result<bool> probed = probeLimit_ > 0 && trusted != candidate.digest
                                    ? probe(candidate.library(), probeLimit_, cancelled)
                                    : true;
    if (!probed) {
        return within(probed.error(), utf8Of(path), " ");
    }
    candidate.missedProbe = !*probed;
    return std::make_shared<const Candidate>(std::move(candidate));
}

Result<CandidatePtr> CandidateMaker::copyAgain(const Candidate& build) {
    const Result<std::string> bytes = readFile(build.library(), mostPluginBytes);
    Result<std::unique_ptr<PrivateCopy>> copy =
        bytes ? copies_.add(build.origin, *bytes) : bytes.error();
    if (!copy) {
        return copy.error();
    }
    return std::make_shared<const Candidate>(
        Candidate{build.origin, build.stamp, build.digest, std::move(*copy), build.leavesMemory});
}

}  // namespace graft::host
