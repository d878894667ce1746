#pragma once

#include "data_changes.hpp"
#include "file_tables.hpp"
#include "programs.hpp"
#include "tick_tables.hpp"

#include <functional>
#include <memory>
#include <set>

namespace graft::lua {

/// Calls scripts' hooks in one World. Each call gets its slot's data as a new table, which is
/// written back afterwards. So the World has all state, and this can be thrown away at any time.
class Runner {
public:
    /// Pushes what a hook takes after its actor.
    using Argument = std::function<void(lua_State*)>;

    explicit Runner(World world) : interpreter_(world) {}

    static Runner& of(World world);

    Programs& programs() { return programs_; }
    WorldMemory& worldMemory() { return interpreter_.quota().worldMemory(); }

    /// Runs the lifecycle hooks that the script has missed, and then `hook` if it is defined.
    void call(Actor self, Script& script, Hook hook, const Argument& argument = {});

    /// The same for a tick hook.
    void tick(Actor self, Script& script, Hook hook, const Tick& tick);

    /// Runs only the missed lifecycle hooks. False if the script's `awake` returns false.
    bool catchUp(Actor self, Script& script, const Argument& entry = {});

    /// Tells the script's sequences of a message or a signal.
    void hear(Script& script, std::string_view message);

    /// The slot's data has been written, perhaps while its hook runs. A suspended slot resumes.
    void noteWrite(Script& script);

    /// The slot comes from a save or an earlier build. If it stays suspended, that is logged again.
    void noteRestored(Actor self, Script& script);

    /// The World has been set back. The files stay loaded, since they hold no state.
    void noteRestoredInPlace() {
        interpreter_.noteRestored();
        knowsAllActors_ = false;
    }

    /// Reloads the files that have changed, and calls `onReloaded` in their scripts.
    void reloadFiles();

    /// These keep the list of the actors that have scripts.
    void track(Actor actor) { actors_.insert(actor.handle()); }
    void untrack(Actor actor) { actors_.erase(actor.handle()); }

private:
    enum class Outcome { done, refused, failed };

    /// A slot whose hook is running.
    struct RunningSlot {
        const Script* script;
        bool hasTable;
        bool stale;
        /// Its data lacked no default when its table was filled.
        bool hadDefaults;
        /// The outermost hook of a file checks for all. A nested hook cannot distinguish its own
        /// changes from the outer hook's.
        FileTableCheck check;
        /// What its sequences are told once its table has been written back.
        std::set<std::string> heard{};
    };

    /// The place in `running_` of the first slot that runs the file.
    std::size_t firstRunning(const std::string& file) const;
    /// Null while the slot is suspended.
    const Program* programOf(Actor self, Script& script);
    /// Whether the file has changed since the slot was suspended, or its limit has risen.
    bool mayTryAgain(const Script& script, const Program& program);
    /// Does nothing if the slot is suspended, or its file lacks the hook.
    Outcome invoke(Actor self, Script& script, Hook hook, const Argument& argument);
    /// `tick` is null unless it is a tick hook, which needs no `argument`.
    Outcome runHook(Actor self, Script& script, const Program& program, Hook hook,
                    const Argument& argument, const Tick* tick = nullptr);
    void pushArgument(lua_State* state, const HookFunction& function, const Argument& argument);
    void pushTable(lua_State* state, std::size_t running, const Program& program);
    /// Writes the table back to the slot. The outermost hook of the file is at `first` in
    /// `running_`, and `isFirst` says that it is this hook.
    void storeTable(lua_State* state, std::size_t running, const Program& program,
                    std::size_t first, bool isFirst);
    /// Between calls: if memory is overfull, restarts all files and suspends the largest.
    void freeMemoryIfFull();
    void forEachScript(const std::function<void(Actor, Script&)>& visit);
    /// `failedCode` becomes `code`, plus the allowance of the limit that the error is about.
    void suspend(Actor self, Script& script, std::string_view error, std::uint64_t code);

    Interpreter interpreter_;
    Programs programs_{interpreter_};
    std::vector<RunningSlot> running_;
    /// For each place in `running_`: the reference in Lua's registry that holds its table.
    std::vector<int> tableReferences_;
    TickTables ticks_;
    DataChanges changes_;
    std::set<GraftActor> actors_;
    bool knowsAllActors_ = true;
};

/// The system that reloads files, and the resource that holds the Runner.
struct Machine {
    Transient<std::unique_ptr<Runner>> runner;

    void update(World world, const Tick& /*tick*/) { Runner::of(world).reloadFiles(); }
};
GRAFT_TYPE(Machine, "lua.Machine");

}  // namespace graft::lua
