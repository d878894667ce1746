#include "os/overwrite.hpp"

#include "base/text.hpp"
#include "os/files.hpp"

#include <graft/host/paths.hpp>
#include <graft/host/system_path.hpp>

#include <random>

namespace graft::host {
namespace {

Result<std::filesystem::path> keepSpareCopy(const std::filesystem::path& file,
                                            std::string_view content) {
    constexpr std::size_t longestStem = 200;
    const std::filesystem::path name =
        std::filesystem::path(file.filename().native().substr(0, longestStem)) +=
        concat(".old-", std::random_device()());
    const std::filesystem::path beside = std::filesystem::path(file).replace_filename(name);
    const Status status = writeSpareCopy(beside, file, content);
    if (status) {
        return beside;
    }
    std::error_code error;
    const std::filesystem::path elsewhere = std::filesystem::temp_directory_path(error) / name;
    if (!error && writeSpareCopy(elsewhere, file, content)) {
        return elsewhere;
    }
    return status.error();
}

}  // namespace

Status overwriteKeepingCopy(const std::filesystem::path& file, std::string_view bytes) {
    const Result<std::string> old = readFile(file, SIZE_MAX / 2);
    const Result<std::filesystem::path> copy = old ? keepSpareCopy(file, *old) : old.error();
    if (!copy) {
        return within(copy.error(), "cannot write ", utf8Of(file),
                      " without a copy of its old content: ");
    }
    Status status = writeInPlace(file, bytes);
    if (!status && !writeInPlace(file, *old)) {
        const Result<std::string> left = readFile(file, old->size());
        if (!left || *left != *old) {
            return failure(status.error().code, status.error().message, "; its old content is in ",
                           utf8Of(*copy));
        }
    }
    std::error_code ignored;
    std::filesystem::remove(systemPathOf(*copy), ignored);
    return status;
}

}  // namespace graft::host
