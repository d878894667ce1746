#include "programs.hpp"

#include "bindings.hpp"
#include "data.hpp"
#include "file_names.hpp"
#include "libraries.hpp"
#include "modules.hpp"
#include "parameter_use.hpp"

#include <algorithm>

namespace graft::lua {
namespace {

/// Its address is a key in a file's globals.
constexpr char stringsKey = 0;

/// Replaces the table at the top with a deep copy.
void copyTop(lua_State* state) {
    lua_newtable(state);
    for (lua_pushnil(state); lua_next(state, -3) != 0;) {
        if (lua_istable(state, -1)) {
            copyTop(state);
        }
        lua_pushvalue(state, -2);
        lua_insert(state, -2);
        lua_rawset(state, -4);
    }
    lua_remove(state, -2);
}

int refuseAssignment(lua_State* state) {
    const std::string name = luaL_tolstring(state, 2, nullptr);
    raise(state, name == "data" ? "a hook cannot replace data; assign to its fields"
                                : "a hook cannot assign to the global " + name +
                                      ", which a reload would lose; use data." + name);
}

/// For the function at the top, which it pops.
HookFunction describeHook(lua_State* state, Hook hook, const std::string& file,
                          std::string_view source) {
    const char* const parameter = lua_getlocal(state, nullptr, 2);
    lua_Debug function{};
    lua_getinfo(state, ">Su", &function);
    // A module may define a hook.
    const std::string_view home = std::string_view(function.source).substr(1);
    return {(*function.source == '@' ? std::string(home) : file) + ":" +
                std::to_string(function.linedefined) + ": ",
            function.nparams > 1 || function.isvararg != 0,
            isTickHook(hook) && home == file && function.nparams > 1 && parameter != nullptr &&
                onlyReadsFields(source, function.linedefined, function.lastlinedefined, parameter)};
}

void findHooks(lua_State* state, int globals, const std::string& file, Program& program) {
    for (std::size_t hook = 0; hook < hookNames.size(); ++hook) {
        if (lua_getfield(state, globals, hookNames[hook]) == LUA_TFUNCTION) {
            program.hooks[hook] =
                describeHook(state, static_cast<Hook>(hook), file, program.source);
        } else {
            lua_pop(state, 1);
        }
    }
}

}  // namespace

void pushFileStrings(lua_State* state, int globals) {
    lua_rawgetp(state, globals, &stringsKey);
}

const Program& Programs::request(const std::string& file) {
    Quota& quota = interpreter_->quota();
    const bool isNew = findEntry(file) == nullptr;
    std::optional<std::string> problem = quota.checkFrame(nullptr);
    problem = problem || !isNew ? problem : quota.checkWorld(nullptr);
    if (problem) {
        refusal_.problem = std::move(*problem);
        return refusal_;
    }
    Program& program = entries()[file];
    if (isNew || !program.problem.empty()) {
        load(interpreter_->world(), file, program);
    } else {
        program = make(interpreter_->world(), file, std::string(program.source), program.parts);
    }
    if (isNew) {
        // The host keeps the name and the text too, and a script can ask for any number of names.
        constexpr std::int64_t bytesOfFile = 4096;
        constexpr std::int64_t bytesOfFolder = 256;
        quota.worldMemory().addPermanent(
            bytesOfFile + bytesOfFolder * std::ranges::count(file, '/') + 4 * std::ssize(file) +
            3 * program.bytes() + std::ssize(program.problem) +
            WorldMemory::bytesOf(program.defaults.declared()));
    }
    return program;
}

std::string Programs::restartAll() {
    std::string largestFile;
    std::size_t most = 0;
    for (auto& [file, program] : entries()) {
        if (program.globals != LUA_NOREF && program.account->heapBytes > most) {
            most = program.account->heapBytes;
            largestFile = file;
        }
        release(program);
    }
    interpreter_->collect();
    return largestFile;
}

void Programs::release(Program& program) {
    if (program.globals != LUA_NOREF) {
        stringMethods_.forget(interpreter_->state());
    }
    luaL_unref(interpreter_->state(), LUA_REGISTRYINDEX, std::exchange(program.globals, LUA_NOREF));
}

// Each program has copies of the libraries, so that programs cannot affect each other through them.
void Programs::pushGlobals(lua_State* state) {
    if (libraries_ == LUA_NOREF) {
        bindActors(state);
        pushLibraries(state);
        pushWorld(state);
        lua_setfield(state, -2, "world");
        stringMethods_.prepare(state);
        libraries_ = luaL_ref(state, LUA_REGISTRYINDEX);
    }
    lua_rawgeti(state, LUA_REGISTRYINDEX, libraries_);
    copyTop(state);
    lua_getfield(state, -1, LUA_STRLIBNAME);
    lua_rawsetp(state, -2, &stringsKey);
}

Program Programs::make(World /*world*/, const std::string& file, std::string_view source,
                       common::AssetTexts modules) {
    constexpr int globals = 1;
    constexpr int guard = 2;
    constexpr int environment = 3;
    Program program;
    program.source = source;
    program.parts = std::move(modules);
    std::string syntaxError;
    int outerStrings = LUA_NOREF;
    program.account = &interpreter_->quota().worldMemory().accountOf(file);
    program.problem = interpreter_->run(
        {.self = {}, .account = program.account}, file + ": ", [&](lua_State* state) {
            pushGlobals(state);
            lua_newtable(state);
            lua_pushboolean(state, 0);
            lua_setfield(state, guard, "__metatable");
            for (const char* event : {"__index", "__newindex"}) {
                lua_pushvalue(state, globals);
                lua_setfield(state, guard, event);
            }
            // The script sees its globals through an empty table, which takes no write after this.
            lua_newtable(state);
            lua_pushvalue(state, guard);
            lua_setmetatable(state, environment);
            const Modules required(state, globals, environment, program.parts);
            if (!interpreter_->loadFile(file, source)) {
                syntaxError = textAt(state, -1);
                return;
            }
            lua_pushvalue(state, environment);
            lua_setupvalue(state, -2, 1);
            pushFileStrings(state, globals);
            swapStringMethods(state);
            stringMethods_.noteExchange();
            outerStrings = luaL_ref(state, LUA_REGISTRYINDEX);
            interpreter_->callFile();
            required.addToLocals();
            lua_pushcfunction(state, refuseAssignment);
            lua_setfield(state, guard, "__newindex");

            findHooks(state, globals, file, program);
            nameFileValues(state, globals, lua_gettop(state));
            pushFileNames(state, globals);
            if (const int type = lua_getfield(state, globals, "data"); type == LUA_TTABLE) {
                const int names = lua_gettop(state) - 1;
                FileTableCheck check(state, names);
                program.reachesDefaults = canReachDeclaredData(state, names);
                program.defaults = Defaults(dataAt(state, names + 1, names, check));
            } else if (type != LUA_TNIL) {
                raise(state, "data must be a table");
            }
            lua_settop(state, globals);
            program.globals = luaL_ref(state, LUA_REGISTRYINDEX);
        });
    if (outerStrings != LUA_NOREF) {
        interpreter_->run({}, {}, [&](lua_State* state) {
            lua_rawgeti(state, LUA_REGISTRYINDEX, outerStrings);
            swapStringMethods(state);
            luaL_unref(state, LUA_REGISTRYINDEX, outerStrings);
        });
    }
    if (!syntaxError.empty()) {
        program.problem =
            syntaxError.starts_with("attempt to load") ? file + ": " + syntaxError : syntaxError;
    }
    program.digest = program.problem.empty() ? program.digestOfTexts() : 0;
    return program;
}

}  // namespace graft::lua
