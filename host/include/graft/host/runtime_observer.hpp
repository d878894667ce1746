#pragma once
#include <graft/hide_macros.h>

#include <graft/host/log.hpp>
#include <graft/host/report.hpp>

namespace graft::host {

class World;

/// Lets a tool follow a Runtime that an engine drives. It is called on the game thread, must not
/// throw, and must not add or remove an observer.
class RuntimeObserver {
public:
    RuntimeObserver() = default;
    RuntimeObserver(const RuntimeObserver&) = delete;
    RuntimeObserver& operator=(const RuntimeObserver&) = delete;
    virtual ~RuntimeObserver() = default;

    /// Each entry of the log, after the engine's sink has had it.
    virtual void onLog(const LogEntry& /*entry*/) {}

    /// Each report that becomes `Runtime::lastReport`.
    virtual void onReport(const Report& /*report*/) {}

    /// The World is about to open a save or a recording, which may yet be refused.
    virtual void onWorldOpening(const World& /*world*/) {}

    /// The World has opened one, so its handles mean other actors now. It may only be read here.
    virtual void onWorldOpened(World& /*world*/) {}

    /// `World::rollBack` has taken back the World's present frame, and those after it.
    virtual void onWorldRolledBack(const World& /*world*/) {}

    /// The World is about to be torn down.
    virtual void onWorldEnding(World& /*world*/) {}

    /// The last call, after all Worlds have ended. The Runtime then forgets the observer.
    virtual void onRuntimeEnding() {}
};

}  // namespace graft::host

#include <graft/restore_macros.h>
