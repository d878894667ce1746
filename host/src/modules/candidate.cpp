#include "modules/candidate.hpp"

#include "platform/image.hpp"
#include "platform/library.hpp"
#include "platform/text.hpp"

namespace graft::host {

Result<CandidatePtr> takeCandidate(const std::filesystem::path& path, CopyFolder& copies) {
    const Result<FinishedFile> file = readFinishedFile(path);
    if (!file) {
        return file.error();
    }
    if (const Status status = checkImage(file->bytes); !status) {
        return within(status.error(), path.string(), " ");
    }
    Result<std::unique_ptr<PrivateCopy>> copy = copies.add(path, file->bytes);
    if (!copy) {
        return copy.error();
    }
    if (!exportsPluginEntry((*copy)->path())) {
        return failure(GRAFT_ERROR_NOT_A_PLUGIN, path.string(),
                       " is not a plugin: it does not export " GRAFT_PLUGIN_ENTRY_NAME
                       ", which GRAFT_PLUGIN defines");
    }
    return std::make_shared<const Candidate>(
        Candidate{path, file->stamp, std::hash<std::string>()(file->bytes), std::move(*copy)});
}

}  // namespace graft::host
