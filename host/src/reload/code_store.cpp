#include "reload/code_store.hpp"

#include "base/text.hpp"
#include "os/unloading.hpp"
#include "reload/probe.hpp"

#include <graft/host/host_library.hpp>
#include <graft/host/paths.hpp>

#include <algorithm>
#include <map>
#include <mutex>

namespace graft::host {
namespace {

using State = BuildFile::State;

/// The code that Runtimes have left mapped as they ended.
struct OrphanedCode : SearchStop {
    OrphanedCode() = default;
    OrphanedCode(const OrphanedCode&) = delete;
    OrphanedCode& operator=(const OrphanedCode&) = delete;
    /// None of the code can run any more, but something may still read a literal of it.
    ~OrphanedCode() {
        for (const LoadedCode& each : code) {
            if (each.library) {
                keepLoaded(utf8Of(each.file->library()));
            }
        }
    }

    bool isInUse() const { return std::ranges::any_of(code, &LoadedCode::needsHost); }

    std::mutex mutex;
    std::list<LoadedCode> code;
    std::shared_ptr<void> hostLibrary;
};

OrphanedCode& orphanedCode() {
    return ProcessWide<OrphanedCode>::get();
}

void markRetired(LoadedCode& code) {
    code.isRetired = true;
    code.file->state = State::retired;
    code.isUnreported = true;
}

void noteIfUnmapped(LoadedCode& code) {
    if (!code.library && !code.isUnmapped && !isMapped(code.file->library())) {
        code.isUnmapped = true;
        code.file->state = State::closed;
        rememberUnmapped(code.asRetired());
    }
}

/// Keeps the host's library in memory for as long as an orphan needs it.
void holdHostForOrphans(OrphanedCode& orphans) {
    try {
        // A file that is loaded in place leaves with the last of the Runtimes that share it.
        std::ranges::for_each(orphans.code, noteIfUnmapped);
        orphans.code.remove_if([](const LoadedCode& code) { return code.isUnmapped; });
        orphans.hostLibrary = orphans.isInUse() ? holdHostLibrary() : nullptr;
    } catch (const std::bad_alloc&) {
        keepHostLoaded();
    }
}

/// The functions of the build that libraries still point to, each with the first such library.
std::map<std::uintptr_t, std::string> callbacksOf(const LoadedCode& code) {
    std::map<std::uintptr_t, std::string> functions;
    for (const Holder& holder : code.holders) {
        if (holder.kind == Holder::Kind::callback && !code.isPinned) {
            functions.emplace(
                holder.address,
                std::ranges::find(code.holders, holder.address, &Holder::address)->library);
        }
    }
    return functions;
}

}  // namespace

CodeStore::~CodeStore() {
    for (LoadedCode& code : code_) {
        code.isCurrent = false;
        code.traps.clear();
    }
    retireUnusedLibraries();
    const bool isInLibrary = isHostInLibrary();
    try {
        while (sweep(isInLibrary || !canDeleteMappedFiles)) {
        }
        if (isInLibrary) {
            explainHeldHost();
        }
    } catch (const std::bad_alloc&) {
        // The statics are left to the end of the process.
    }
    code_.remove_if([](const LoadedCode& code) { return code.isUnmapped; });
    // Only `open` adds code, and `open` has made the list of orphans.
    if (OrphanedCode* const orphans = ProcessWide<OrphanedCode>::find()) {
        const std::scoped_lock lock(orphans->mutex);
        orphans->code.splice(orphans->code.end(), code_);
        if (isInLibrary) {
            holdHostForOrphans(*orphans);
        }
    }
}

void CodeStore::explainHeldHost() const {
    for (const LoadedCode& code : code_) {
        // One that is in place and closed is usually another Runtime's too.
        if (code.needsHost() && (code.library || code.file->copy)) {
            environment_->logger.write(
                LogLevel::info, concat(code.name, " stays mapped, and so does the host's library: ",
                                       code.isPinned ? "it has asked to stay" : whyKept(code)));
        }
    }
}

Result<LoadedCode*> CodeStore::open(const BuildFilePtr& plugin, PluginGuard& pluginGuard) {
    static std::atomic<std::uint64_t> opened = 0;
    if (std::unique_lock lock(orphanedCode().mutex); !orphanedCode().code.empty()) {
        for (LoadedCode& code : orphanedCode().code) {
            code.isUnreported = true;
        }
        code_.splice(code_.end(), orphanedCode().code);
    }
    finishRetiring();
    if (plugin->usesRetiredCode()) {
        return failure(GRAFT_ERROR_LOAD_FAILED,
                       "an earlier start of this very copy is still in use");
    }
    Result<std::vector<Library>> libraries =
        Library::open(plugin->files(), plugin->links.thirdParty);
    if (!libraries) {
        return libraries.error();
    }
    std::list<LoadedCode> fresh;
    for (std::size_t i = 0; i < libraries->size(); ++i) {
        const Library& library = (*libraries)[i];
        const BuildFilePtr& file =
            i < plugin->links.own.size() ? plugin->links.own[i].build : plugin;
        file == plugin ? pluginGuard.setCode(library.image().code)
                       : pluginGuard.addCode(library.image().code);
        if (file == plugin || file->state == State::closed) {
            fresh.push_front({file, utf8Of(file->origin.filename()), 0, library, library.image()});
        }
    }
    const auto first = std::make_reverse_iterator(code_.begin());
    code_.splice(code_.begin(), fresh);
    LoadedCode& code = code_.front();
    Status status;
    for (auto each = first; each != code_.rend(); ++each) {
        each->file->state = State::running;
        each->file->openingOrder = ++opened;
    }
    try {
        for (auto each = first; each != code_.rend(); ++each) {
            status = status ? initialise(*each, pluginGuard) : status;
            each->missedCleanUp = !status;
        }
    } catch (const std::bad_alloc&) {
        retire(code);
        throw;
    }
    if (!status) {
        retire(code);
        return status.error();
    }
    return &code;
}

// This can fail although the probe passed, since the probe only started the earlier builds.
Status CodeStore::initialise(const LoadedCode& code, PluginGuard& pluginGuard) {
    Incident thrown;
    const auto run = [&]() -> GraftStatus {
        try {
            code.library->initialise();
            return GRAFT_OK;
        } catch (const std::exception& exception) {
            thrown.setMessage(exception.what());
        } catch (...) {
            // It has no message.
        }
        return GRAFT_ERROR_EXCEPTION;
    };
    Incident crash;
    const GraftStatus status = pluginGuard.run(crash, run, {"a static initialiser", {}});
    if (status == GRAFT_OK) {
        return {};
    }
    const Incident& incident = crash.isCrash() ? crash : thrown;
    return failure(status, "a static initialiser of ", code.name, " ", incident.verb(), ": ",
                   incident.causeAndPlace(), code.file->links.isEmpty() ? "" : ". ",
                   code.file->links.isEmpty() ? "" : overlapAdvice);
}

const LoadedCode& CodeStore::codeOf(const BuildFilePtr& library) const {
    return *std::ranges::find_if(
        code_, [&](const LoadedCode& code) { return code.file == library && !code.isRetired; });
}

std::uint32_t CodeStore::nextGenerationOf(const std::string& library) const {
    std::uint32_t last = 0;
    for (const LoadedCode& code : code_) {
        last = code.isCurrent && code.name == library ? code.generation : last;
    }
    return last + 1;
}

void CodeStore::markInGame(LoadedCode& plugin, std::uint32_t generation) noexcept {
    plugin.generation = generation;
    for (LoadedCode& library : code_) {
        if (library.isRetired || library.isCurrent || !plugin.links(library)) {
            continue;
        }
        library.generation =
            library.generation != 0 ? library.generation : nextGenerationOf(library.name);
        for (LoadedCode& other : code_) {
            other.isCurrent = other.name == library.name ? &other == &library : other.isCurrent;
        }
    }
    retireUnusedLibraries();
}

void CodeStore::retire(LoadedCode& plugin) noexcept {
    markRetired(plugin);
    retireUnusedLibraries();
}

void CodeStore::retireUnusedLibraries() noexcept {
    for (LoadedCode& code : code_) {
        if (!code.file->isPlugin && !code.isRetired && !code.isCurrent &&
            std::ranges::none_of(code_, [&](const LoadedCode& other) {
                return !other.isRetired && other.links(code);
            })) {
            markRetired(code);
        }
    }
}

bool CodeStore::hasUnreported() const {
    return std::ranges::any_of(code_, &LoadedCode::isUnreported);
}

const LoadedCode* CodeStore::findUserOf(const LoadedCode& library, bool forStatics) const {
    // A thread or an object of a build may use the library's statics after the build's own are
    // gone.
    const auto found = std::ranges::find_if(code_, [&](const LoadedCode& user) {
        return user.links(library) && !user.isUnmapped &&
               (!forStatics || user.hasStatics || !user.holders.empty());
    });
    return found != code_.end() ? &*found : nullptr;
}

bool CodeStore::mayDestroyStatics(const LoadedCode& code) const {
    return code.isRetired && code.hasStatics && code.library && !code.isPinned &&
           (code.isInUse() ? code.areAllStaticsSafe || !code.safeStatics.empty()
                           : code.file->leavesMemory) &&
           findUserOf(code, true) == nullptr;
}

// Closing the library would run the destructors too, but the guard must not jump out of the
// system's loader. A destructor that crashes is not run again.
void CodeStore::destroyStatics(LoadedCode& code) {
    constexpr int mostCrashes = 1000;
    constexpr const char* operation = "a static destructor";
    const Description none;
    Build build(environment_->faults.guard(), none, environment_->logger.named(code.name));
    build.setName(code.name);
    build.setCode(code.image.code);
    build.retiring = true;
    code.library->keepStaticsAtExit(false);
    code.hasDestroyedSafeStatics = code.isInUse();
    // The destructor that fails may be the one that was to end a thread.
    const bool goesOnAfterCrash = !code.isHeldBy(Holder::Kind::thread);
    if (code.isInUse() && !code.areAllStaticsSafe) {
        for (const std::uintptr_t object : code.safeStatics) {
            if (!build.attempt(operation, {}, [&] { code.library->destroyStatic(object); }) &&
                !goesOnAfterCrash) {
                break;
            }
        }
    } else {
        bool isDone = false;
        for (int tries = goesOnAfterCrash ? mostCrashes : 1; tries > 0 && !isDone; --tries) {
            isDone = build.attempt(operation, {}, [&] { code.library->destroyStatics(); });
        }
        code.hasStatics = !isDone && !goesOnAfterCrash;
        code.file->state = code.hasStatics ? State::retired : State::retiredWithoutStatics;
    }
    environment_->faults.collect();
}

bool CodeStore::mayClose(const LoadedCode& code) const {
    return code.isRetired && code.library && !code.isPinned && code.holders.empty() &&
           (!code.hasStatics || !code.file->leavesMemory) && findUserOf(code) == nullptr;
}

bool CodeStore::sweep(bool unmaps) {
    findHolders(code_);
    bool goesOn = false;
    for (LoadedCode& code : code_) {
        if (mayDestroyStatics(code)) {
            destroyStatics(code);
            goesOn = goesOn || !code.holders.empty();
        }
    }
    for (LoadedCode& code : code_) {
        if (code.isRetired && code.library) {
            code.library->keepStaticsAtExit(code.isHeldBy(Holder::Kind::thread));
        }
        if (unmaps && mayClose(code)) {
            goesOn = goesOn || (code.hasStatics && !code.file->links.own.empty());
            code.library.reset();
        }
        noteIfUnmapped(code);
    }
    return goesOn;
}

void CodeStore::release() noexcept try {
    if (hasUnreported()) {
        // A destructor, or the new code as it takes the old one's place, may still need a callback.
        for (LoadedCode& code : code_) {
            code.traps.clear();
        }
        while (sweep(true)) {
        }
    }
} catch (const std::bad_alloc&) {
    // The builds stay mapped until the next time.
}

void CodeStore::setTraps(LoadedCode& code) const {
    const std::map<std::uintptr_t, std::string> functions = callbacksOf(code);
    // A build that a fault kept from its onUnload is not to blame, and no later build can take its
    // callback back. A trap would suspend each of the later builds.
    if (!functions.empty() && !code.missedCleanUp && code.file->copy &&
        environment_->faults.guard().isOn() && canTrapAllThreads()) {
        for (const auto& [function, library] : functions) {
            code.traps.emplace_back(code.asRetired(), function, library);
        }
    }
}

std::string CodeStore::whyKept(const LoadedCode& code) const {
    std::string keptBecause = describeHolders(code);
    if (const LoadedCode* user = findUserOf(code); user != nullptr && keptBecause.empty()) {
        keptBecause = concat("an old build of ", user->name, " links it");
    }
    if (keptBecause.empty() && !code.isUnmapped && !code.library) {
        keptBecause = "the system keeps it, for a thread_local or for a library that links it";
    }
    return keptBecause;
}

void CodeStore::addRetirement(const LoadedCode& code, Report& report) const {
    constexpr std::size_t mostWarnings = 8;
    const std::string keptBecause = whyKept(code);
    for (Report::PluginChange& change : code.file->isPlugin ? report.plugins : report.libraries) {
        if (change.name == code.name) {
            change.unmapped = code.isUnmapped;
            change.keptBecause = keptBecause;
        }
    }
    const std::size_t before = report.warnings.size();
    for (const auto& [function, library] : callbacksOf(code)) {
        if (report.warnings.size() - before < mostWarnings) {
            report.warnings.push_back(
                concat(library, " still has a pointer to ", code.asRetired().describe(function),
                       code.missedCleanUp
                           ? ", which runs on: a fault kept that build from its onUnload. Let a "
                             "Transient hold the callback, and take it back in its destructor"
                           : ". Take that callback back in onUnload, and hand it over in onLoad"));
        }
    }
}

void CodeStore::finishRetiring(Report* report) noexcept {
    if (!hasUnreported()) {
        return;
    }
    release();
    try {
        for (LoadedCode& code : code_) {
            setTraps(code);
            if (std::exchange(code.isUnreported, false) && code.generation != 0 &&
                report != nullptr) {
                addRetirement(code, *report);
            }
        }
    } catch (const std::bad_alloc&) {
        // The report then says less.
    }
    code_.remove_if([](const LoadedCode& code) { return code.isUnmapped; });
}

}  // namespace graft::host
