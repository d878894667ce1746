#include "reload/loaded_code.hpp"

#include "abi/world_api.hpp"
#include "base/text.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>

namespace graft::host {
namespace {

/// Whether the build is sure to stay in memory after this search.
bool isStaying(const LoadedCode& code) {
    return !code.isUnmapped &&
           (!code.isRetired || code.isPinned || !code.file->leavesMemory || !code.holders.empty());
}

/// Whether what a library's variables point to may yet be used. The variables of a library that
/// retires together with its plugins are destroyed while the plugins are still mapped.
bool hasLiveVariables(const LoadedCode& code, const std::list<LoadedCode>& all) {
    return !code.file->isPlugin && !code.isUnmapped && code.hasStatics &&
           (isStaying(code) || std::ranges::any_of(all, [&](const LoadedCode& other) {
                return other.links(code) && isStaying(other);
            }));
}

SymbolTable::Symbol symbolAt(const LoadedCode& code, std::uintptr_t address) {
    return code.file->symbols->at(address - code.image.whole.begin);
}

bool isText(std::uintptr_t address) {
    std::array<char, 8> start{};
    readMemory(address, std::as_writable_bytes(std::span(start)));
    const auto end = std::ranges::find(start, '\0');
    return end != start.begin() && std::all_of(start.begin(), end, [](char letter) {
               return static_cast<unsigned char>(letter) >= ' ' || letter == '\n' || letter == '\t';
           });
}

/// Whether a pointer that was found is probably a stale word, which the library never wrote or
/// wrote only in part. Such words often point to the SDK's functions or to destructors, because the
/// host had the memory before.
bool isStaleWord(const LoadedCode& code, const Holder& holder) {
    const std::uintptr_t address = holder.address;
    const std::string_view name = symbolAt(code, address).mangled;
    if (holder.kind == Holder::Kind::thread) {
        return false;
    }
    if (name.starts_with("_ZN5graft") || name.starts_with("_ZZN5graft") || name.ends_with("D1Ev") ||
        name.ends_with("D2Ev")) {
        return true;
    }
    if (holder.kind != Holder::Kind::data) {
        return false;
    }
    if (code.image.code.holds(address) && !name.empty()) {
        return !isFunctionStart(address);
    }
    const bool isVariable = std::ranges::any_of(
        code.image.data, [&](AddressRange data) { return data.holds(address); });
    return name.empty() && !isVariable && !isText(address) &&
           !(code.image.code.holds(address) && isFunctionStart(address));
}

void addHolder(LoadedCode& code, Holder holder) {
    constexpr std::size_t enough = 256;
    // A std::function has the function that copies and destroys it, and then the one that calls it.
    const std::string_view name = symbolAt(code, holder.address).mangled;
    if (holder.kind == Holder::Kind::callback &&
        (name.empty() ? holder.isBeforeFunction
                      : name.find("_M_manager") != std::string_view::npos)) {
        holder.kind = Holder::Kind::data;
    }
    const auto isSame = [&](const Holder& other) {
        return other.address == holder.address && other.handle == holder.handle;
    };
    if (std::ranges::count(code.holders, holder.kind, &Holder::kind) < std::ptrdiff_t{enough} &&
        std::ranges::none_of(code.holders, isSame) && !isStaleWord(code, holder)) {
        code.holders.push_back(std::move(holder));
    }
}

/// A library may keep its tasks where the search cannot see them. While its threads work for one
/// retired build, tasks of the later builds may be waiting.
void addQueues(std::span<LoadedCode* const> retired) {
    std::set<std::string> busy;
    for (const LoadedCode* code : retired) {
        for (const Holder& holder : code->holders) {
            busy.insert(holder.library);
        }
    }
    for (LoadedCode* code : retired) {
        for (const std::string& library : code->file->links.thirdParty) {
            if (const std::string name = utf8Of(pathFromUtf8(library).filename());
                busy.contains(name)) {
                code->holders.push_back({Holder::Kind::queue, 0, 0, name});
            }
        }
    }
}

/// Whether this is a later build of a retired plugin. A static that saves a setting in order to put
/// it back may then have saved a pointer into the retired build.
bool replacesAny(const LoadedCode& code, std::span<LoadedCode* const> retired) {
    return code.file->isPlugin && code.library && code.hasStatics &&
           std::ranges::any_of(retired, [&](const LoadedCode* old) {
               return old->file->origin == code.file->origin &&
                      old->file->openingOrder < code.file->openingOrder;
           });
}

/// The C library has the static destructors of a build that is loaded in place, until it is closed.
void forgetDataIfInPlace(LoadedCode* code) {
    std::erase_if(code->holders, [&](const Holder& holder) {
        return !code->file->copy && holder.kind == Holder::Kind::data;
    });
}

/// Tracy reads a zone's names whenever a viewer asks, and keeps their addresses where the search
/// cannot see them.
void addTracyIfCalled(LoadedCode* code) {
    if (code->file->callsTracy) {
        code->holders.push_back({Holder::Kind::data, 0, 0, "Tracy"});
    }
}

// A thread or a callback may use any static, but a static's destructor may also be what ends them.
// A static that has nothing on the heap stays readable when it is destroyed.
void findSafeStatics(LoadedCode& code, HolderSearch& search) {
    // A pool has its threads in a vector.
    constexpr unsigned depthOfThreads = 3;
    constexpr std::uint64_t usualSize = 64;
    std::set<std::uintptr_t> threads;
    std::set<std::uintptr_t> routes;
    for (const Holder& holder : code.holders) {
        if (holder.kind == Holder::Kind::thread) {
            threads.insert(holder.handle);
        } else if (holder.kind != Holder::Kind::data) {
            routes.merge(search.allocationsLeadingTo(holder));
        }
    }
    if (code.isHeldBy(Holder::Kind::queue) ||
        (!threads.empty() &&
         (code.missedCleanUp || !code.file->mayJoinThreads ||
          search.findAmong(code.image.data, threads, depthOfThreads) != threads))) {
        return;
    }
    code.safeStatics = code.library->staticObjects();
    if (code.safeStatics.empty()) {
        const bool ownsObjects = !code.isHeldBy(Holder::Kind::object) ||
                                 !search.findAmong(code.image.data, routes, 1).empty();
        code.areAllStaticsSafe = ownsObjects && code.file->leavesMemory;
    }
    std::erase_if(code.safeStatics, [&](std::uintptr_t object) {
        if (!code.image.whole.holds(object)) {
            return true;
        }
        const std::uint64_t size = symbolAt(code, object).size;
        const AddressRange variable{object, object + (size != 0 ? size : usualSize)};
        return search.pointsIntoHeap(variable) && search.findAmong({variable}, routes, 1).empty() &&
               search.findAmong({variable}, threads, depthOfThreads).empty();
    });
}

}  // namespace

bool LoadedCode::links(const LoadedCode& other) const {
    return std::ranges::find(file->links.own, other.file, &ProjectLink::build) !=
           file->links.own.end();
}

bool LoadedCode::isHeldBy(Holder::Kind kind) const {
    return std::ranges::find(holders, kind, &Holder::kind) != holders.end();
}

bool LoadedCode::isInUse() const {
    return std::ranges::any_of(
        holders, [](const Holder& holder) { return holder.kind != Holder::Kind::data; });
}

RetiredBuild LoadedCode::asRetired() const {
    return {generation != 0 ? concat(name, ", generation ", generation)
                            : concat("a build of ", name, " that never ran"),
            image.whole, file->symbols};
}

void findHolders(std::list<LoadedCode>& all) {
    std::vector<LoadedCode*> retired;
    std::vector<const LoadedImage*> images;
    for (LoadedCode& code : all) {
        if (code.isRetired && code.library) {
            code.holders.clear();
            retired.push_back(&code);
            images.push_back(&code.image);
        }
    }
    if (retired.empty()) {
        return;
    }
    const LoadedCode* root = nullptr;
    // A context leads into the host, which holds nothing of a retired build.
    HolderSearch search(images, worldTables().core, [&](std::size_t target, Holder holder) {
        // A library keeps the libraries that it links mapped, and may go on calling them.
        if (root == nullptr || !root->links(*retired[target])) {
            addHolder(*retired[target], std::move(holder));
        }
    });
    search.searchThreads();
    addQueues(retired);
    search.searchRuntime();
    if (std::ranges::any_of(retired, [](const LoadedCode* code) {
            return code->hadProgramServices || code->file->callsProgram;
        })) {
        search.searchProgram();
    }
    std::ranges::for_each(retired, forgetDataIfInPlace);
    std::ranges::for_each(retired, addTracyIfCalled);
    for (const LoadedCode* code : retired) {
        search.searchFrom(code->file->links.thirdParty);
    }
    for (const LoadedCode& code : all) {
        if (replacesAny(code, retired)) {
            root = &code;
            search.searchFrom(code.image, 0);
        }
    }
    // A pointer in one library may keep another library, which then has to be searched too.
    std::set<const LoadedCode*> searched;
    for (std::size_t before = SIZE_MAX;
         std::exchange(before, searched.size()) != searched.size();) {
        for (const LoadedCode& code : all) {
            if (hasLiveVariables(code, all) && searched.insert(&code).second) {
                root = &code;
                search.searchFrom(code.image);
            }
        }
    }
    for (LoadedCode* code : retired) {
        code->safeStatics.clear();
        code->areAllStaticsSafe = false;
        if (code->hasStatics && code->isInUse() && !code->hasDestroyedSafeStatics) {
            findSafeStatics(*code, search);
        }
    }
}

std::string describeHolders(const LoadedCode& code) {
    // In the order of the kinds.
    constexpr std::array what{"", " may have its tasks waiting", " holds an object that it made",
                              " holds a callback into it", " holds an address in it"};
    if (code.isHeldBy(Holder::Kind::thread)) {
        return "a thread runs its code";
    }
    const auto first = std::ranges::min_element(code.holders, {}, &Holder::kind);
    return first != code.holders.end()
               ? concat(first->library, what.at(static_cast<std::size_t>(first->kind)))
               : std::string();
}

}  // namespace graft::host
