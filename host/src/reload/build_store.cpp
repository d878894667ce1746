#include "reload/build_store.hpp"

#include "base/text.hpp"
#include "os/image.hpp"
#include "os/loaded_images.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>

namespace graft::host {
namespace {

constexpr std::size_t mostLibraryBytes = std::size_t{2} << 30U;

std::size_t digestOf(const std::string& bytes, const Links& links) {
    std::size_t digest = std::hash<std::string>()(bytes);
    for (const ProjectLink& own : links.own) {
        digest = std::hash<std::string>()(concat(digest, " ", own.build->digest));
    }
    return digest;
}

std::vector<std::string> sharedVariablesIn(const Links& links) {
    std::vector<std::string> names;
    for (const ProjectLink& own : links.own) {
        names.insert(names.end(), own.build->sharedVariables.begin(),
                     own.build->sharedVariables.end());
    }
    std::ranges::sort(names);
    return names;
}

}  // namespace

Result<std::string> readWholeLibrary(const std::filesystem::path& path) {
    Result<FinishedFile> file = readFinishedFile(path, mostLibraryBytes);
    if (!file) {
        return file.error();
    }
    if (const Status status = checkImage(file->bytes); !status) {
        return within(status.error(), utf8Of(path), " ");
    }
    return std::move(file->bytes);
}

Result<std::shared_ptr<BuildFile>> BuildStore::add(const std::filesystem::path& origin,
                                                   std::string bytes, FoundLinks found,
                                                   const SourceFiles& sources, Linked linked) {
    auto made = std::make_shared<BuildFile>();
    made->origin = origin;
    made->sources = sources;
    made->digest = digestOf(bytes, found.links);
    made->links = std::move(found.links);
    made->isPlugin = linked == Linked::no;
    made->symbols = std::make_shared<const SymbolTable>(symbolsOf(bytes));
    made->callsProgram = callsProgram(bytes);
    made->callsTracy = callsTracy(bytes);
    // In place, another Runtime may have the same library open.
    if (!inPlace_) {
        made->leavesMemory = !mayStayMapped(bytes);
        made->mayJoinThreads = mayJoinThreads(bytes);
        if (linked == Linked::yes) {
            made->sharedVariables = sharedVariablesOf(bytes);
        }
        editForCopy(bytes, found.bindings, sharedVariablesIn(made->links));
        Result<std::unique_ptr<PrivateCopy>> copy = copies_.add(origin, std::move(bytes), linked);
        if (!copy) {
            return copy.error();
        }
        made->copy = std::move(*copy);
    }
    const std::scoped_lock lock(mutex_);
    std::erase_if(builds_, [](const auto& each) { return each.expired(); });
    builds_.push_back(made);
    return made;
}

Result<std::shared_ptr<BuildFile>> BuildStore::addCopyOf(const BuildFile& plugin) {
    Result<std::string> bytes = readFile(plugin.library(), SIZE_MAX);
    Result<std::shared_ptr<BuildFile>> made =
        bytes ? add(plugin.origin, std::move(*bytes), {plugin.links, {}}, plugin.sources)
              : bytes.error();
    if (made) {
        (*made)->digest = plugin.digest;
    }
    return made;
}

Result<BuildFilePtr> BuildStore::addLibrary(const std::filesystem::path& origin, std::string bytes,
                                            FoundLinks found) {
    const std::size_t digest = digestOf(bytes, found.links);
    const std::scoped_lock lock(adding_);
    BuildFilePtr same;
    for (const BuildFilePtr& known : all()) {
        if (!known->isPlugin && known->digest == digest && !known->usesRetiredCode() &&
            matchesImport(known->origin, utf8Of(origin.filename())) &&
            std::ranges::equal(known->links.own, found.links.own, {}, &ProjectLink::build,
                               &ProjectLink::build) &&
            !(same && same->state == BuildFile::State::running)) {
            same = known;
        }
    }
    if (same) {
        return same;
    }
    const Result<std::shared_ptr<BuildFile>> made =
        add(origin, std::move(bytes), std::move(found), {}, Linked::yes);
    return made ? Result<BuildFilePtr>(*made) : made.error();
}

std::vector<BuildFilePtr> BuildStore::all() const {
    std::vector<BuildFilePtr> builds;
    const std::scoped_lock lock(mutex_);
    for (const auto& each : builds_) {
        if (BuildFilePtr build = each.lock()) {
            builds.push_back(std::move(build));
        }
    }
    return builds;
}

BuildFilePtr BuildStore::latestLibrary(std::string_view import) const {
    const std::vector<BuildFilePtr> builds = all();
    const auto found = std::find_if(builds.rbegin(), builds.rend(), [&](const BuildFilePtr& build) {
        return !build->isPlugin && matchesImport(build->origin, import);
    });
    return found != builds.rend() ? *found : nullptr;
}

std::vector<BuildFilePtr> BuildStore::pluginsInMemory() const {
    std::map<std::uint64_t, BuildFilePtr> ordered;
    for (const BuildFilePtr& build : all()) {
        if (build->isPlugin && build->state != BuildFile::State::closed) {
            ordered.emplace(build->openingOrder, build);
        }
    }
    std::vector<BuildFilePtr> plugins;
    plugins.reserve(ordered.size());
    for (const auto& [rank, build] : ordered) {
        plugins.push_back(build);
    }
    return plugins;
}

bool BuildStore::isAsFirstSeen(const std::filesystem::path& place, std::size_t digest) {
    const std::scoped_lock lock(mutex_);
    return firstSeen_.try_emplace(place, digest).first->second == digest;
}

}  // namespace graft::host
