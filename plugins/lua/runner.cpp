#include "runner.hpp"

#include "data.hpp"
#include "file_names.hpp"
#include "sequences.hpp"
#include "values.hpp"

#include <algorithm>

namespace graft::lua {
namespace {

// The stack of the protected call that runs a hook.
constexpr int globalsIndex = 1;
constexpr int namesIndex = 2;
constexpr int tableIndex = 3;

/// Counts the growth of the running script's data. Raises an error if the World is too full.
void addGrowth(lua_State* state, std::int64_t growth) {
    if (growth != 0) {
        const Interpreter::Caller& caller = Interpreter::of(state).caller();
        Quota& quota = Interpreter::of(state).quota();
        if (const auto full = growth > 0 ? quota.checkWorld(caller.account) : std::nullopt) {
            raise(state, *full);
        }
        quota.worldMemory().open(caller.self);
        quota.worldMemory().add(*caller.account, caller.self, growth);
    }
}

bool hasBeenToldAll(const Script& script) {
    return script.due.awake == script.told.awake && script.due.started == script.told.started &&
           script.due.active == script.told.active && script.due.enabled == script.told.enabled;
}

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

void Runner::call(Actor self, Script& script, Hook hook, const Argument& argument) {
    if (!hasBeenToldAll(script)) {
        catchUp(self, script);
    }
    invoke(self, script, hook, argument);
}

void Runner::tick(Actor self, Script& script, Hook hook, const Tick& tick) {
    if (!hasBeenToldAll(script)) {
        catchUp(self, script);
    }
    if (const Program* const program = programOf(self, script);
        program != nullptr && program->has(hook)) {
        runHook(self, script, *program, hook, {}, &tick);
    }
}

bool Runner::catchUp(Actor self, Script& script, const Argument& entry) {
    struct Step {
        bool Progress::*part;
        Hook hook;
        bool becomes;
        /// A failed hook runs again once the script has been fixed.
        bool isRetried = false;
    };
    static constexpr Step steps[] = {{&Progress::awake, Hook::awake, true, true},
                                     {&Progress::started, Hook::start, true, true},
                                     {&Progress::enabled, Hook::onDisable, false},
                                     {&Progress::active, Hook::onDeactivate, false},
                                     {&Progress::active, Hook::onActivate, true},
                                     {&Progress::enabled, Hook::onEnable, true}};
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

Runner::Outcome Runner::invoke(Actor self, Script& script, Hook hook, const Argument& argument) {
    const Program* const program = programOf(self, script);
    return program != nullptr && program->has(hook)
               ? runHook(self, script, *program, hook, argument)
               : Outcome::done;
}

Runner::Outcome Runner::runHook(Actor self, Script& script, const Program& program, Hook hook,
                                const Argument& argument, const Tick* tick) {
    // A hook that its own slot has caused shares the table.
    const auto running = static_cast<std::size_t>(
        std::find_if(running_.begin(), running_.end(),
                     [&](const RunningSlot& each) { return each.script == &script; }) -
        running_.begin());
    const bool isOutermost = running == running_.size();
    const std::size_t first = firstRunning(script.file);
    const bool isFirst = first == running_.size();
    if (isOutermost) {
        running_.push_back({&script, false, true, false, {interpreter_.state(), namesIndex}});
    }
    const HookFunction& function = program.hooks[indexOf(hook)];
    const char* const name = hookNames[indexOf(hook)];
    bool refused = false;
    std::optional<HookScope> scope(std::in_place, interpreter_, programs_.stringMethods(),
                                   program.globals);
    const std::string error = interpreter_.run(
        {self, &script, program.account, tick}, function.place, [&](lua_State* state) {
            lua_rawgeti(state, LUA_REGISTRYINDEX, program.globals);
            pushFileNames(state, globalsIndex);
            pushTable(state, running, program);
            scope->enter(globalsIndex, tableIndex);
            interpreter_.renewBudget();
            lua_getfield(state, globalsIndex, name);
            pushActor(state, self.handle());
            pushArgument(state, function, argument);
            lua_call(state, 2, 1);
            refused = lua_isboolean(state, -1) && lua_toboolean(state, -1) == 0;
            if (script.error.empty() && !running_[running].stale) {
                storeTable(state, running, program, first, isFirst);
            }
        });
    scope.reset();
    if (isOutermost) {
        if (running_.back().hasTable) {
            lua_pushboolean(interpreter_.state(), 0);
            lua_rawseti(interpreter_.state(), LUA_REGISTRYINDEX, tableReferences_[running]);
        }
        for (const std::string& message : running_.back().heard) {
            tellSequences(script.data, message);
        }
        running_.pop_back();
    }
    if (error.empty()) {
        freeMemoryIfFull();
        return refused ? Outcome::refused : Outcome::done;
    }
    if (isFirst) {
        interpreter_.run({}, function.place, [&](lua_State* state) {
            lua_rawgeti(state, LUA_REGISTRYINDEX, program.globals);
            pushFileNames(state, globalsIndex);
            FileTableCheck::undoAll(state, namesIndex);
        });
    }
    suspend(self, script, error + " (in " + name + ")", program.digest);
    freeMemoryIfFull();
    return Outcome::failed;
}

void Runner::pushArgument(lua_State* state, const HookFunction& function,
                          const Argument& argument) {
    const Tick* const tick = interpreter_.caller().tick;
    if (!function.takesArgument || (tick == nullptr && !argument)) {
        lua_pushnil(state);
    } else if (tick != nullptr) {
        ticks_.push(state, *tick, function.onlyReadsArgument);
    } else {
        argument(state);
    }
}

void Runner::storeTable(lua_State* state, std::size_t running, const Program& program,
                        std::size_t first, bool isFirst) {
    Data& kept = interpreter_.caller().script->data;
    FileTableCheck& check = running_[first].check;
    std::optional<Data> flattened;
    if (!running_[running].hadDefaults || !changes_.find(state, tableIndex, namesIndex, kept)) {
        flattened = dataAt(state, tableIndex, namesIndex, check);
    }
    if (isFirst) {
        if (program.reachesDefaults) {
            check.addDeclaredData();
        }
        check.finish();
    }
    if (flattened) {
        program.defaults.markRemovals(*flattened, kept);
        addGrowth(state, WorldMemory::bytesOf(*flattened) - WorldMemory::bytesOf(kept));
        kept = std::move(*flattened);
    } else {
        addGrowth(state, changes_.growth());
        changes_.apply();
    }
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

void Runner::pushTable(lua_State* state, std::size_t running, const Program& program) {
    RunningSlot& slot = running_[running];
    const Data& data = slot.script->data;
    while (tableReferences_.size() <= running) {
        lua_pushboolean(state, 0);
        tableReferences_.push_back(luaL_ref(state, LUA_REGISTRYINDEX));
    }
    if (!slot.hasTable) {
        // Growing from nothing would cost more than filling it.
        constexpr std::size_t mostReserved = 16;
        lua_createtable(state, 0, static_cast<int>(std::min(data.size(), mostReserved)));
        lua_pushvalue(state, tableIndex);
        lua_rawseti(state, LUA_REGISTRYINDEX, tableReferences_[running]);
        slot.hasTable = true;
    } else {
        lua_rawgeti(state, LUA_REGISTRYINDEX, tableReferences_[running]);
        if (slot.stale) {
            clearTable(state, tableIndex);
        }
    }
    if (std::exchange(slot.stale, false)) {
        std::optional<Data> whole = program.defaults.complete(data);
        slot.hadDefaults = !whole;
        if (whole && std::ranges::any_of(data, [](const auto& entry) {
                return entry.first.find("[named ") != std::string::npos;
            })) {
            const Data current = withCurrentKeys(state, data, namesIndex);
            whole = program.defaults.complete(current).value_or(current);
        }
        restoreData(state, whole ? *whole : data, tableIndex, namesIndex);
    }
}

void Runner::hear(Script& script, std::string_view message) {
    const auto running = std::ranges::find(running_, &script, &RunningSlot::script);
    running != running_.end() ? void(running->heard.emplace(message))
                              : tellSequences(script.data, message);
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
                call(actor, script, Hook::onReloaded);
            }
        });
    }
}

void Runner::forEachScript(const std::function<void(Actor, Script&)>& visit) {
    if (!std::exchange(knowsAllActors_, true)) {
        actors_.clear();
        interpreter_.world().query().includeInactive().each([&](Actor actor) {
            if (actor.slots().next()) {
                track(actor);
            }
        });
    }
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
