#include "runner.hpp"

#include "data.hpp"
#include "file_names.hpp"
#include "libraries.hpp"
#include "values.hpp"

#include <algorithm>

namespace graft::lua {
namespace {

/// Stores the data in the running script's slot. Raises an error if it grew and the World is full.
void storeData(lua_State* state, Data data) {
    const Interpreter::Caller& caller = Interpreter::of(state).caller();
    const std::int64_t growth =
        WorldMemory::bytesOf(data) - WorldMemory::bytesOf(caller.script->data);
    if (growth != 0) {
        Quota& quota = Interpreter::of(state).quota();
        if (const auto full = growth > 0 ? quota.checkWorld(caller.account) : std::nullopt) {
            raise(state, *full);
        }
        quota.worldMemory().open(caller.self);
        quota.worldMemory().add(*caller.account, caller.self, growth);
    }
    caller.script->data = std::move(data);
}

/// While it lasts, the table at `table` is the global `data`, and strings have the file's
/// methods. Neither step can raise an error.
class DataScope {
public:
    DataScope(lua_State* state, int globals, int table) : state_(state), globals_(globals) {
        lua_getfield(state, globals, "data");
        outer_ = lua_gettop(state);
        lua_pushvalue(state, table);
        lua_setfield(state, globals, "data");
        pushFileStrings(state, globals);
        swapStringMethods(state);
    }

    /// Not a destructor: Lua's stack must not be touched while an error unwinds.
    void end() const {
        lua_pushvalue(state_, outer_);
        lua_setfield(state_, globals_, "data");
        lua_pushvalue(state_, outer_ + 1);
        swapStringMethods(state_);
        lua_pop(state_, 1);
    }

private:
    lua_State* state_;
    int globals_;
    int outer_;
};

bool hasRunOutOfMemory(const Script& script) {
    return script.error.find(Interpreter::memoryRanOut) != std::string::npos;
}

std::string describeSuspension(const Script& script) {
    std::string text =
        script.error + "; this script is suspended until its file or its data changes";
    if (limitIn(script.error)) {
        text += ", or that limit rises";
    } else if (hasRunOutOfMemory(script)) {
        text += ", or a save of it is opened";
    }
    return text;
}

}  // namespace

Runner& Runner::of(World world) {
    std::unique_ptr<Runner>& runner = *world.resource<Machine>()->runner;
    if (!runner) {
        runner = std::make_unique<Runner>(world);
    }
    return *runner;
}

void Runner::call(Actor self, Script& script, const char* hook, const Argument& argument) {
    catchUp(self, script);
    invoke(self, script, hook, argument);
}

bool Runner::catchUp(Actor self, Script& script, const Argument& entry) {
    struct Step {
        bool Progress::*part;
        const char* hook;
        bool becomes;
        /// A failed hook runs again once the script has been fixed.
        bool isRetried = false;
    };
    static constexpr Step steps[] = {
        {&Progress::awake, "awake", true, true},  {&Progress::started, "start", true, true},
        {&Progress::enabled, "onDisable", false}, {&Progress::active, "onDeactivate", false},
        {&Progress::active, "onActivate", true},  {&Progress::enabled, "onEnable", true}};
    for (const Step& step : steps) {
        if (script.due.*step.part == step.becomes && script.told.*step.part != step.becomes &&
            programOf(self, script) != nullptr) {
            script.told.*step.part = step.becomes;
            const bool isFirst = &step == steps;
            const Outcome outcome = invoke(self, script, step.hook, isFirst ? entry : Argument());
            if (outcome == Outcome::failed && step.isRetried) {
                script.told.*step.part = false;
            } else if (outcome == Outcome::refused && isFirst && entry) {
                return false;
            }
        }
    }
    return true;
}

const Program* Runner::programOf(Actor self, Script& script) {
    const Program& program = programs_.find(script.file);
    if (!script.error.empty() && mayTryAgain(script, program)) {
        script.error.clear();
        script.failedCode = 0;
    }
    if (script.error.empty() && !program.problem.empty()) {
        suspend(self, script, "lua.Script: file: " + program.problem, 0);
    }
    return script.error.empty() ? &program : nullptr;
}

bool Runner::mayTryAgain(const Script& script, const Program& program) {
    // The digest of another file leaves a number that is too large for an allowance.
    const std::uint64_t allowance = script.failedCode - program.digest;
    if (allowance == 0 || allowance > UINT32_MAX) {
        return allowance != 0;
    }
    const std::optional<Limit> limit = limitIn(script.error);
    return !limit || interpreter_.quota().allowance(*limit) > allowance;
}

Runner::Outcome Runner::invoke(Actor self, Script& script, const char* hook,
                               const Argument& argument) {
    constexpr int globals = 1;
    constexpr int names = 2;
    constexpr int table = 3;
    const Program* const program = programOf(self, script);
    if (program == nullptr || !program->functions.contains(hook)) {
        return Outcome::done;
    }
    // A hook that its own slot has caused shares the table.
    const auto running = static_cast<std::size_t>(
        std::find_if(running_.begin(), running_.end(),
                     [&](const RunningSlot& each) { return each.script == &script; }) -
        running_.begin());
    const bool isOutermost = running == running_.size();
    const std::size_t first = firstRunning(script.file);
    const bool isFirst = first == running_.size();
    if (isOutermost) {
        running_.push_back({&script, LUA_NOREF, true, {interpreter_.state(), names}});
    }
    const std::string place =
        script.file + ":" + std::to_string(program->functions.find(hook)->second) + ": ";
    const Interpreter::Caller caller{self, &script, program->account};
    bool refused = false;
    std::string error;
    const std::string outside = interpreter_.run(caller, place, [&](lua_State* state) {
        lua_rawgeti(state, LUA_REGISTRYINDEX, program->globals);
        pushFileNames(state, globals);
        pushTable(state, running, *program, names);
        const DataScope scope(state, globals, table);
        error = interpreter_.run(caller, place, [&](lua_State* inner) {
            lua_rawgeti(inner, LUA_REGISTRYINDEX, program->globals);
            lua_getfield(inner, globals, hook);
            pushActor(inner, self.handle());
            argument ? argument(inner) : lua_pushnil(inner);
            lua_call(inner, 2, 1);
            refused = lua_isboolean(inner, -1) && lua_toboolean(inner, -1) == 0;
        });
        scope.end();
        if (error.empty() && script.error.empty() && !running_[running].stale) {
            Data data = dataAt(state, table, names, running_[first].check);
            if (isFirst) {
                running_[first].check.finish();
            }
            program->defaults.markRemovals(data, script.data);
            storeData(state, std::move(data));
        }
    });
    if (isOutermost) {
        luaL_unref(interpreter_.state(), LUA_REGISTRYINDEX, running_.back().table);
        running_.pop_back();
    }
    if (error.empty() && outside.empty()) {
        freeMemoryIfFull();
        return refused ? Outcome::refused : Outcome::done;
    }
    if (isFirst) {
        interpreter_.run({}, place, [&](lua_State* state) {
            lua_rawgeti(state, LUA_REGISTRYINDEX, program->globals);
            pushFileNames(state, globals);
            FileTableCheck::undoAll(state, names);
        });
    }
    suspend(self, script, (error.empty() ? outside : error) + " (in " + hook + ")",
            program->digest);
    freeMemoryIfFull();
    return Outcome::failed;
}

std::size_t Runner::firstRunning(const std::string& file) const {
    const auto first = std::ranges::find_if(
        running_, [&](const RunningSlot& each) { return each.script->file == file; });
    return static_cast<std::size_t>(first - running_.begin());
}

void Runner::freeMemoryIfFull() {
    if (!running_.empty() || !interpreter_.takeOverfull()) {
        return;
    }
    const std::string largestFile = programs_.restartAll();
    forEachScript([&](Actor actor, Script& script) {
        if (script.file == largestFile) {
            suspend(actor, script,
                    largestFile + ": its local variables have filled the scripts' memory" +
                        interpreter_.quota().advice(Limit::memory),
                    programs_.find(largestFile).digest);
        }
    });
}

void Runner::pushTable(lua_State* state, std::size_t running, const Program& program, int names) {
    if (running_[running].table == LUA_NOREF) {
        lua_newtable(state);
        running_[running].table = luaL_ref(state, LUA_REGISTRYINDEX);
    }
    lua_rawgeti(state, LUA_REGISTRYINDEX, running_[running].table);
    if (std::exchange(running_[running].stale, false)) {
        const Data& data = running_[running].script->data;
        std::optional<Data> whole = program.defaults.complete(data);
        if (whole && std::ranges::any_of(data, [](const auto& entry) {
                return entry.first.find("[named ") != std::string::npos;
            })) {
            const Data current = withCurrentKeys(state, data, names);
            whole = program.defaults.complete(current).value_or(current);
        }
        restoreData(state, whole ? *whole : data, lua_gettop(state), names);
    }
}

void Runner::noteWrite(Script& script) {
    script.error.clear();
    script.failedCode = 0;
    for (RunningSlot& running : running_) {
        running.stale = running.stale || running.script == &script;
    }
}

void Runner::noteRestored(Actor self, Script& script) {
    if (hasRunOutOfMemory(script)) {
        noteWrite(script);  // The system may have more memory now.
    } else if (!script.error.empty() && !mayTryAgain(script, programs_.find(script.file))) {
        self.log("from earlier: " + describeSuspension(script), LogLevel::warning);
    }
}

void Runner::suspend(Actor self, Script& script, std::string_view error, std::uint64_t code) {
    constexpr std::size_t longest = 1000;
    if (script.error.empty()) {
        script.error = error.substr(0, longest);
        const std::optional<Limit> limit = code != 0 ? limitIn(script.error) : std::nullopt;
        script.failedCode = code + (limit ? interpreter_.quota().allowance(*limit) : 0);
        worldMemory().addIndirect(self, std::ssize(script.error));
        self.log(describeSuspension(script), LogLevel::error);
    }
}

void Runner::reloadFiles() {
    const std::vector<std::string> changed = programs_.refresh(interpreter_.world());
    if (!changed.empty()) {
        forEachScript([&](Actor actor, Script& script) {
            if (std::count(changed.begin(), changed.end(), script.file) > 0) {
                call(actor, script, "onReloaded");
            }
        });
    }
}

void Runner::forEachScript(const std::function<void(Actor, Script&)>& visit) {
    std::vector<std::pair<Actor, Slot>> due;
    for (const GraftActor handle : actors_) {
        const Actor actor(interpreter_.world().context(), handle);
        for (Slot slot = actor.slots().next(); slot; slot = actor.slots().next(slot)) {
            due.emplace_back(actor, slot);
        }
    }
    for (const auto& [actor, slot] : due) {
        if (Script* const script = actor.alive() ? actor.slots().get<Script>(slot) : nullptr) {
            visit(actor, *script);
        }
    }
}

}  // namespace graft::lua
