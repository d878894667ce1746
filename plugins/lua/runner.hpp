#pragma once

#include "file_tables.hpp"
#include "programs.hpp"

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

    /// Tells the script what it has missed, and then calls the hook if it has that.
    void call(Actor self, Script& script, const char* hook, const Argument& argument = {});

    /// Only the first part. False if the script's `awake` returns false.
    bool catchUp(Actor self, Script& script, const Argument& entry = {});

    /// The slot's data has been written while it may be running. That wakes it if it is suspended.
    void noteWrite(Script& script);

    /// Follows the files that have changed, and tells their scripts.
    void reloadFiles();

    /// These keep the list of the actors that have scripts.
    void admit(Actor actor) { actors_.insert(actor.handle()); }
    void dismiss(Actor actor) { actors_.erase(actor.handle()); }

private:
    enum class Outcome { done, refused, failed };

    /// A slot whose hook is running, and its table in Lua's registry.
    struct Open {
        const Script* script;
        int table;
        bool stale;
        /// The outermost hook of a file checks for all. The others cannot tell its changes from
        /// theirs.
        FileTableCheck check;
    };

    /// The place in `open_` of the first slot that runs the file.
    std::size_t firstOpen(const std::string& file) const;
    /// Null while the slot is suspended.
    const Program* programOf(Actor self, Script& script);
    Outcome invoke(Actor self, Script& script, const char* hook, const Argument& argument);
    void pushTable(lua_State* state, std::size_t open, const Program& program, int names);
    /// Between calls, suspends the script that holds on to too much.
    void relieveMemory();
    void forEachScript(const std::function<void(Actor, Script&)>& visit);
    static void suspend(Actor self, Script& script, std::string error, std::uint64_t code);

    Interpreter interpreter_;
    Programs programs_{interpreter_};
    std::vector<Open> open_;
    std::set<GraftActor> actors_;
};

/// The system that follows files, and the resource that holds the Runner.
struct Machine {
    Transient<std::unique_ptr<Runner>> runner;

    void update(World world, const Tick& /*tick*/) { Runner::of(world).reloadFiles(); }
};
GRAFT_TYPE(Machine, "lua.Machine", runner);

}  // namespace graft::lua
