#include "modules/candidate.hpp"

#include "modules/probe.hpp"
#include "platform/image.hpp"
#include "platform/library.hpp"
#include "platform/text.hpp"

namespace graft::host {

Result<CandidatePtr> CandidateMaker::take(const std::filesystem::path& path,
                                          std::optional<std::size_t> trusted,
                                          const std::atomic<bool>& cancelled) {
    constexpr std::size_t mostBytes = std::size_t{2} << 30U;
    const Result<FinishedFile> file = readFinishedFile(path, mostBytes);
    if (!file) {
        return file.error();
    }
    if (const Status status = checkImage(file->bytes); !status) {
        return within(status.error(), path.string(), " ");
    }
    Result<std::unique_ptr<PrivateCopy>> copy = copies_.add(path, file->bytes);
    if (!copy) {
        return copy.error();
    }
    if (!exportsPluginEntry((*copy)->path())) {
        return failure(GRAFT_ERROR_NOT_A_PLUGIN, path.string(),
                       " is not a plugin: it does not export " GRAFT_PLUGIN_ENTRY_NAME
                       ", which GRAFT_PLUGIN defines");
    }
    const std::size_t digest = std::hash<std::string>()(file->bytes);
    const Result<bool> probed = probeLimit_ > 0 && trusted != digest
                                    ? probe((*copy)->path(), probeLimit_, cancelled)
                                    : true;
    if (!probed) {
        return within(probed.error(), path.string(), " ");
    }
    return std::make_shared<const Candidate>(Candidate{path, file->stamp, digest, std::move(*copy),
                                                       !mayStayMapped(file->bytes), !*probed});
}

}  // namespace graft::host
