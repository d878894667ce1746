#include "reload/project_libraries.hpp"

#include "base/text.hpp"
#include "os/image.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>

namespace graft::host {
namespace {

namespace fs = std::filesystem;

void addLinks(Links& links, const Links& more) {
    for (const ProjectLink& own : more.own) {
        if (std::ranges::find(links.own, own.build, &ProjectLink::build) == links.own.end()) {
            links.own.push_back(own);
        }
    }
    for (const std::string& name : more.thirdParty) {
        if (std::ranges::find(links.thirdParty, name) == links.thirdParty.end()) {
            links.thirdParty.push_back(name);
        }
    }
}

/// The loader passes over such a file.
bool isForAnotherMachine(const fs::path& file) {
    const Status status = checkImage(beginningOf(file, 1024));
    return !status && status.error().code == GRAFT_ERROR_LOAD_FAILED;
}

}  // namespace

Result<FoundLinks> LinkSearch::of(std::string_view bytes, const fs::path& file,
                                  SourceFiles& sources) {
    FoundLinks found;
    Status status;
    chain_.emplace_back(file, searchFoldersOf(bytes, file));
    for (const std::string& import : importsOf(bytes)) {
        const Result<Links> links = follow(import, file, sources);
        if (!links) {
            const Error& error = links.error();
            // Only the file that was asked for may be passed over as no plugin.
            status = failure(
                error.code == GRAFT_ERROR_NOT_A_PLUGIN ? GRAFT_ERROR_LOAD_FAILED : error.code,
                utf8Of(pathFromUtf8(import).filename()), ": ", error.message);
            break;
        }
        addLinks(found.links, *links);
        if (!links->own.empty()) {
            found.bindings.push_back({import, links->own.back().build->library()});
        }
    }
    chain_.pop_back();
    return status ? Result<FoundLinks>(std::move(found)) : status.error();
}

const LoadedImage* LinkSearch::findLoaded(const std::string& import) {
    std::vector<LoadedImage>& loaded = readings_->loaded;
    if (loaded.empty()) {
        loaded = loadedImages(Copies::outlined);
        std::erase_if(loaded, [](const LoadedImage& image) {
            return image.file.empty() || isPrivateCopy(image.file);
        });
    }
    const auto found = std::ranges::find_if(
        loaded, [&](const LoadedImage& image) { return matchesImport(image.file, import); });
    return found != loaded.end() ? &*found : nullptr;
}

// A library may rely on the search folders of the files that link it.
LinkSearch::Place LinkSearch::locate(const std::string& import, const fs::path& importer,
                                     SourceFiles& sources) const {
    if (const fs::path fixed = fixedFileOf(importer, import); !fixed.empty()) {
        return {fixed, false};
    }
    for (auto link = chain_.rbegin(); link != chain_.rend(); ++link) {
        for (const SearchFolder& folder : link->second) {
            const fs::path file = folder.path / pathFromUtf8(import);
            if (sources.add(file) && !isForAnotherMachine(file)) {
                return {file, folder.comesWithSystem || pathFromUtf8(import).is_absolute()};
            }
        }
    }
    return {};
}

Result<Links> LinkSearch::follow(const std::string& import, const fs::path& importer,
                                 SourceFiles& sources) {
    const LoadedImage* const loaded = findLoaded(import);
    if (loaded != nullptr && loaded->isRuntime) {
        return Links();
    }
    const Place place = locate(import, importer, sources);
    if (loaded != nullptr) {
        const bool comesWithSystem =
            place.comesWithSystem && isSystemFolder(loaded->file.parent_path());
        const Result<Links> unchanged =
            comesWithSystem || store_->isInPlace()
                ? Links()
                : read(place.comesWithSystem ? loaded->file : place.file, loaded, sources);
        return unchanged ? Links{{}, {import}} : unchanged;
    }
    if (!place.comesWithSystem && !isRuntimeLibrary(import)) {
        return read(place.file, nullptr, sources);
    }
    if (!place.file.empty()) {
        return Links{{}, {utf8Of(place.file)}};
    }
    // Left to itself, the loader would take the copy that has this name, however old that is.
    if (const BuildFilePtr known = store_->latestLibrary(import)) {
        return read(known->origin, nullptr, sources);
    }
    return isRuntimeLibrary(import) ? Links() : Links{{}, {import}};
}

Result<Links> LinkSearch::read(const fs::path& file, const LoadedImage* loaded,
                               SourceFiles& sources) {
    const fs::path place = realPathOf(file);
    if (std::ranges::any_of(chain_,
                            [&](const auto& link) { return realPathOf(link.first) == place; })) {
        return failure(GRAFT_ERROR_LOAD_FAILED,
                       "it links itself through other libraries, so none of them can be loaded "
                       "first; make them one library");
    }
    const auto [entry, isNew] = readings_->files.try_emplace(file);
    LibraryReadings::Reading& reading = entry->second;
    if (isNew) {
        const bool isThere = reading.sources.add(file);
        if (loaded == nullptr) {
            reading.links = readOwn(file, reading.sources);
        } else if (const Status status = isThere ? checkUnchanged(file, *loaded) : Status();
                   !status) {
            reading.links = status.error();
        }
    }
    sources.add(reading.sources);
    return reading.links;
}

Result<Links> LinkSearch::readOwn(const fs::path& file, SourceFiles& sources) {
    Result<std::string> bytes = readWholeLibrary(file);
    Result<FoundLinks> found = bytes ? of(*bytes, file, sources) : bytes.error();
    if (!found) {
        return bytes ? within(found.error(), "it links ") : found.error();
    }
    Links links = found->links;
    if (store_->isInPlace()) {
        links.thirdParty.push_back(utf8Of(file));
        return links;
    }
    const Result<BuildFilePtr> build =
        store_->addLibrary(file, std::move(*bytes), std::move(*found));
    if (!build) {
        return build.error();
    }
    links.own.push_back({*build, realPathOf(file)});
    return links;
}

Status LinkSearch::checkUnchanged(const fs::path& file, const LoadedImage& loaded) const {
    const Result<std::string> bytes = readWholeLibrary(file);
    if (!bytes) {
        // On Windows a plugin may link the program itself, which is no library.
        return bytes.error().code == GRAFT_ERROR_NOT_A_PLUGIN ? Status() : bytes.error();
    }
    if ((isSameFile(file, loaded.file) && differsFromFile(loaded, *bytes)) ||
        !store_->isAsFirstSeen(realPathOf(file), std::hash<std::string>()(*bytes))) {
        return failure(GRAFT_ERROR_UNSUPPORTED, utf8Of(file),
                       " has changed, but the program itself has loaded it, so it cannot be "
                       "reloaded; restart the program");
    }
    return {};
}

}  // namespace graft::host
