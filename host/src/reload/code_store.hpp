#pragma once

#include "invoke/environment.hpp"
#include "reload/loaded_code.hpp"

#include <graft/host/report.hpp>

namespace graft::host {

/// Holds a Runtime's code in memory. It unmaps a retired build only once nothing uses it.
///
/// A project's library is opened with the first plugin that links it. It retires when a newer build
/// has taken its place and no running plugin links it.
class CodeStore {
public:
    explicit CodeStore(Environment& environment) : environment_(&environment) {}
    CodeStore(const CodeStore&) = delete;
    CodeStore& operator=(const CodeStore&) = delete;
    /// In a program on Linux it unmaps nothing, since the process may be about to end. The next
    /// Runtime that opens a plugin unmaps what is left. A host in a library may have no next one,
    /// so there it unmaps what is unused, and keeps the library for as long as the rest needs it.
    ~CodeStore();

    /// Maps a plugin and its libraries, and runs their static initialisers under `pluginGuard`. The
    /// plugin counts as running until `retire`.
    Result<LoadedCode*> open(const BuildFilePtr& plugin, PluginGuard& pluginGuard);

    /// The running build of one of the libraries that an open plugin links.
    const LoadedCode& codeOf(const BuildFilePtr& library) const;
    std::uint32_t nextGenerationOf(const std::string& library) const;

    /// Numbers the build of a plugin that is committed, and makes its libraries the current ones.
    void markInGame(LoadedCode& plugin, std::uint32_t generation) noexcept;
    void retire(LoadedCode& plugin) noexcept;

    /// Destroys the statics of retired builds and unmaps them, as far as that is safe.
    void release() noexcept;
    /// Runs `release` again, since the new code may have replaced the old code's callbacks. Then
    /// sets traps in the builds that stay mapped. Does nothing if no build has retired since the
    /// last call. `report` learns what has become of the builds.
    void finishRetiring(Report* report = nullptr) noexcept;

private:
    static Status initialise(const LoadedCode& code, PluginGuard& pluginGuard);
    void retireUnusedLibraries() noexcept;
    void explainHeldHost() const;
    bool hasUnreported() const;
    /// The latest mapped build that links the library, and needs its statics if `forStatics`. Null
    /// if there is none.
    const LoadedCode* findUserOf(const LoadedCode& library, bool forStatics = false) const;

    /// One pass of `release`. Gives whether another pass could release more.
    bool sweep(bool unmaps);
    bool mayDestroyStatics(const LoadedCode& code) const;
    void destroyStatics(LoadedCode& code);
    bool mayClose(const LoadedCode& code) const;
    void setTraps(LoadedCode& code) const;
    /// Empty if nothing keeps it mapped.
    std::string whyKept(const LoadedCode& code) const;
    void addRetirement(const LoadedCode& code, Report& report) const;

    Environment* environment_;
    /// The latest first, so each build comes before the libraries that it links.
    std::list<LoadedCode> code_;
};

}  // namespace graft::host
