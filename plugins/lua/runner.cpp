#include "runner.hpp"

#include "data.hpp"
#include "file_names.hpp"
#include "libraries.hpp"
#include "values.hpp"

#include <algorithm>

namespace graft::lua {
namespace {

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

    /// Not a destructor: while an error is on its way, Lua's stack is not ours.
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
        /// If it fails, it runs again once the script has been mended.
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
    if (!script.error.empty() && script.failedCode != program.digest) {
        script.error.clear();
        script.failedCode = 0;
    }
    if (script.error.empty() && !program.problem.empty()) {
        suspend(self, script, "lua.Script: file: " + program.problem, 0);
    }
    return script.error.empty() ? &program : nullptr;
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
    const auto open = static_cast<std::size_t>(
        std::find_if(open_.begin(), open_.end(),
                     [&](const Open& each) { return each.script == &script; }) -
        open_.begin());
    const bool isOutermost = open == open_.size();
    const std::size_t first = firstOpen(script.file);
    const bool isFirst = first == open_.size();
    if (isOutermost) {
        open_.push_back({&script, LUA_NOREF, true, {interpreter_.state(), names}});
    }
    const std::string place =
        script.file + ":" + std::to_string(program->functions.find(hook)->second) + ": ";
    bool refused = false;
    std::string error;
    const std::string outside = interpreter_.run({self, &script}, place, [&](lua_State* state) {
        lua_rawgeti(state, LUA_REGISTRYINDEX, program->globals);
        pushFileNames(state, globals);
        pushTable(state, open, *program, names);
        const DataScope scope(state, globals, table);
        error = interpreter_.run({self, &script}, place, [&](lua_State* inner) {
            lua_rawgeti(inner, LUA_REGISTRYINDEX, program->globals);
            lua_getfield(inner, globals, hook);
            pushActor(inner, self.handle());
            argument ? argument(inner) : lua_pushnil(inner);
            lua_call(inner, 2, 1);
            refused = lua_isboolean(inner, -1) && lua_toboolean(inner, -1) == 0;
        });
        scope.end();
        if (error.empty() && script.error.empty() && !open_[open].stale) {
            Data data = dataAt(state, table, names, open_[first].check);
            if (isFirst) {
                open_[first].check.finish();
            }
            program->defaults.markRemovals(data, script.data);
            script.data = std::move(data);
        }
    });
    if (isOutermost) {
        luaL_unref(interpreter_.state(), LUA_REGISTRYINDEX, open_.back().table);
        open_.pop_back();
    }
    if (error.empty() && outside.empty()) {
        relieveMemory();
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
    relieveMemory();
    return Outcome::failed;
}

std::size_t Runner::firstOpen(const std::string& file) const {
    const auto first =
        std::ranges::find_if(open_, [&](const Open& each) { return each.script->file == file; });
    return static_cast<std::size_t>(first - open_.begin());
}

void Runner::relieveMemory() {
    if (!open_.empty() || !interpreter_.takeOverfull()) {
        return;
    }
    const std::string hoarder = programs_.restartAll();
    forEachScript([&](Actor actor, Script& script) {
        if (script.file == hoarder) {
            suspend(
                actor, script,
                hoarder + ": its local variables have filled the scripts' memory; see lua.Limits",
                programs_.find(hoarder).digest);
        }
    });
}

void Runner::pushTable(lua_State* state, std::size_t open, const Program& program, int names) {
    if (open_[open].table == LUA_NOREF) {
        lua_newtable(state);
        open_[open].table = luaL_ref(state, LUA_REGISTRYINDEX);
    }
    lua_rawgeti(state, LUA_REGISTRYINDEX, open_[open].table);
    if (std::exchange(open_[open].stale, false)) {
        const Data& data = open_[open].script->data;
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
    for (Open& open : open_) {
        open.stale = open.stale || open.script == &script;
    }
}

void Runner::suspend(Actor self, Script& script, std::string error, std::uint64_t code) {
    constexpr std::size_t longest = 1000;
    error.resize(std::min(error.size(), longest));
    if (script.error.empty()) {
        self.log(error + "; this script is suspended until its file or its data changes",
                 LogLevel::error);
        script.error = std::move(error);
        script.failedCode = code;
    }
}

void Runner::reloadFiles() {
    const std::vector<std::string> changed = programs_.refresh();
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
