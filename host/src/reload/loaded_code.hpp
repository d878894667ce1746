#pragma once

#include "guard/holders.hpp"
#include "guard/retired_code.hpp"
#include "invoke/context.hpp"
#include "os/library.hpp"
#include "reload/build_file.hpp"

#include <list>

namespace graft::host {

/// A build of a plugin or of a project's library, for as long as it is in memory.
struct LoadedCode {
    bool links(const LoadedCode& other) const;
    bool isHeldBy(Holder::Kind kind) const;
    /// Whether some of its code may still run.
    bool isInUse() const;
    /// For a retired build: whether it may yet call the host, as its static destructors do.
    bool needsHost() const { return !isUnmapped && (isPinned || hasStatics || isInUse()); }
    RetiredBuild asRetired() const;

    BuildFilePtr file;
    /// The plugin's name, or the library's file name.
    std::string name;
    /// Zero if it has never been part of the game.
    std::uint32_t generation = 0;
    /// Empty once it is closed. The system may still keep it.
    std::optional<Library> library;
    LoadedImage image;
    /// `file->state` cannot stand in for these two. A file that is loaded in place may be opened
    /// again while this record of its earlier start remains.
    bool isRetired = false;
    bool hasStatics = true;

    /// For a library: it is the newest build that the game has run, and so keeps its state.
    bool isCurrent = false;
    bool isPinned = false;
    /// The program has offered it services, and so may have been given its callbacks.
    bool hadProgramServices = false;
    /// A fault has kept it from its `onUnload`, or has cut its statics' start or end short.
    bool missedCleanUp = false;

    // These are for a retired build.
    /// It has retired since the last `CodeStore::finishRetiring`.
    bool isUnreported = false;
    bool isUnmapped = false;
    /// Its code may use these contexts for as long as it is mapped. They refuse every call.
    std::vector<std::unique_ptr<Context>> contexts{};
    std::vector<Holder> holders{};
    /// While it is in use: the statics whose destructors may end that use, and do no harm if they
    /// do not. Where the statics cannot be told apart, either all are safe or none is.
    std::vector<std::uintptr_t> safeStatics{};
    bool areAllStaticsSafe = false;
    bool hasDestroyedSafeStatics = false;
    std::list<CallbackTrap> traps{};
};

/// Finds the holders and the safe statics of all builds that are retired and still open.
void findHolders(std::list<LoadedCode>& all);

/// Such as "a thread runs its code". Empty if nothing holds it.
std::string describeHolders(const LoadedCode& code);

}  // namespace graft::host
