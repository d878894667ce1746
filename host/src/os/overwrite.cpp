#include "os/overwrite.hpp"

#include "base/text.hpp"
#include "os/files.hpp"

#include <graft/host/paths.hpp>
#include <graft/host/system_path.hpp>

#include <algorithm>
#include <random>

namespace graft::host {
namespace {

/// An unfinished file begins with this and the number of its spare copy.
constexpr std::string_view markPrefix = "graft.unfinished:";
constexpr std::size_t numberSize = 10;

std::string randomNumber() {
    constexpr std::uint32_t forTenDigits = 1U << 31U;
    return concat(std::random_device()() | forTenDigits);
}

/// Where a spare copy may be, in the order of preference.
std::vector<std::filesystem::path> placesOfCopy(const std::filesystem::path& file,
                                                std::string_view number) {
    constexpr std::size_t longestStem = 200;
    const std::filesystem::path name =
        std::filesystem::path(file.filename().native().substr(0, longestStem)) +=
        concat(".old-", number);
    std::vector places{std::filesystem::path(file).replace_filename(name)};
    std::error_code error;
    if (const auto folder = std::filesystem::temp_directory_path(error); !error) {
        places.push_back(folder / name);
    }
    return places;
}

Result<std::filesystem::path> keepSpareCopy(const std::filesystem::path& file,
                                            std::string_view content) {
    Status first;
    for (const std::filesystem::path& place : placesOfCopy(file, randomNumber())) {
        const Status status = writeSpareCopy(place, file, content);
        if (status) {
            return place;
        }
        first = first ? status : first;
    }
    return first.error();
}

std::string markFor(const std::filesystem::path& copy) {
    const std::string name = utf8Of(copy.extension());
    return concat(markPrefix, name.substr(name.size() - numberSize));
}

}  // namespace

std::optional<std::filesystem::path> spareCopyOf(const std::filesystem::path& file) {
    // Opening a pipe would wait.
    const std::string mark =
        stampOf(file) ? beginningOf(systemPathOf(file), markPrefix.size() + numberSize) : "";
    if (mark.size() != markPrefix.size() + numberSize || !mark.starts_with(markPrefix) ||
        mark.find_first_not_of("0123456789", markPrefix.size()) != std::string::npos) {
        return std::nullopt;
    }
    const auto places = placesOfCopy(realPathOf(file), mark.substr(markPrefix.size()));
    const auto found = std::ranges::find_if(
        places, [](const std::filesystem::path& place) { return stampOf(place).has_value(); });
    return found != places.end() ? *found : places.front();
}

Result<std::string> readLastWhole(const std::filesystem::path& file, std::size_t mostBytes) {
    const std::optional<std::filesystem::path> copy = spareCopyOf(file);
    Result<std::string> bytes = readFile(copy.value_or(file), mostBytes);
    if (copy && !bytes) {
        return within(bytes.error(), "the writing of ", utf8Of(file),
                      " was cut short, and the copy of its old content is needed: ");
    }
    return bytes;
}

Status overwriteKeepingCopy(const std::filesystem::path& file, std::string_view bytes) {
    // The copy that an unfinished write has left serves again.
    const std::optional<std::filesystem::path> left = spareCopyOf(file);
    const bool hasCopy = left && stampOf(*left);
    const Result<std::string> old = readFile(hasCopy ? *left : file, SIZE_MAX / 2);
    const auto ensureCopy = [&] {
        return hasCopy ? Result<std::filesystem::path>(*left) : keepSpareCopy(file, *old);
    };
    const Result<std::filesystem::path> copy = old ? ensureCopy() : old.error();
    if (!copy) {
        return within(copy.error(), "cannot write ", utf8Of(file),
                      " without a copy of its old content: ");
    }
    const std::string mark = markFor(*copy);
    Status status = writeInPlace(file, mark, bytes);
    if (!status && !writeInPlace(file, mark, *old)) {
        const Result<std::string> now = readFile(file, old->size());
        if (!now || *now != *old) {
            return failure(status.error().code, status.error().message, "; its old content is in ",
                           utf8Of(*copy));
        }
    }
    std::error_code ignored;
    std::filesystem::remove(systemPathOf(*copy), ignored);
    return status;
}

}  // namespace graft::host
