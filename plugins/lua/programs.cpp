#include "programs.hpp"

#include "bindings.hpp"
#include "data.hpp"
#include "file_names.hpp"
#include "libraries.hpp"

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

void listFunctions(lua_State* state, int globals, Program& program) {
    for (lua_pushnil(state); lua_next(state, globals) != 0;) {
        if (lua_type(state, -2) == LUA_TSTRING && lua_isfunction(state, -1)) {
            lua_Debug function{};
            lua_getinfo(state, ">S", &function);
            program.functions.emplace(textAt(state, -1), function.linedefined);
        } else {
            lua_pop(state, 1);
        }
    }
}

}  // namespace

void pushFileStrings(lua_State* state, int globals) {
    lua_rawgetp(state, globals, &stringsKey);
}

const Program& Programs::find(const std::string& file) {
    auto place = entries().find(file);
    if (place != entries().end() && place->second.globals != LUA_NOREF) {
        return place->second;
    }
    Quota& quota = interpreter_->quota();
    const bool isNew = place == entries().end();
    std::optional<std::string> problem = quota.checkFrame(nullptr);
    problem = problem || !isNew ? problem : quota.checkWorld(nullptr);
    if (problem) {
        refusal_.problem = std::move(*problem);
        return refusal_;
    }
    place = entries().try_emplace(file).first;
    Program& program = place->second;
    if (isNew || !program.problem.empty()) {
        load(interpreter_->world(), file, program);
    } else {
        program = make(interpreter_->world(), file, std::string(program.source));
    }
    if (isNew) {
        // The host keeps the name and the text too, and a script can ask for any number of names.
        constexpr std::int64_t bytesOfFile = 4096;
        constexpr std::int64_t bytesOfFolder = 256;
        quota.worldMemory().addPermanent(
            bytesOfFile + bytesOfFolder * std::ranges::count(file, '/') + 4 * std::ssize(file) +
            3 * std::ssize(program.source) + std::ssize(program.problem) +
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
    luaL_unref(interpreter_->state(), LUA_REGISTRYINDEX, std::exchange(program.globals, LUA_NOREF));
}

// Each program has copies of the libraries, so that programs cannot affect each other through them.
void Programs::pushGlobals(lua_State* state) {
    if (libraries_ == LUA_NOREF) {
        bindActors(state);
        pushLibraries(state);
        pushWorld(state);
        lua_setfield(state, -2, "world");
        libraries_ = luaL_ref(state, LUA_REGISTRYINDEX);
    }
    lua_rawgeti(state, LUA_REGISTRYINDEX, libraries_);
    copyTop(state);
    lua_getfield(state, -1, LUA_STRLIBNAME);
    lua_rawsetp(state, -2, &stringsKey);
}

Program Programs::make(World /*world*/, const std::string& file, std::string_view source) {
    constexpr int globals = 1;
    constexpr int guard = 2;
    Program program;
    program.source = source;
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
            if (!interpreter_->loadFile(file, source)) {
                syntaxError = textAt(state, -1);
                return;
            }
            // The script sees its globals through an empty table, which takes no write after this.
            lua_newtable(state);
            lua_pushvalue(state, guard);
            lua_setmetatable(state, -2);
            lua_setupvalue(state, -2, 1);
            pushFileStrings(state, globals);
            swapStringMethods(state);
            outerStrings = luaL_ref(state, LUA_REGISTRYINDEX);
            interpreter_->callFile();
            lua_pushcfunction(state, refuseAssignment);
            lua_setfield(state, guard, "__newindex");

            listFunctions(state, globals, program);
            nameFileValues(state, globals, lua_gettop(state));
            pushFileNames(state, globals);
            if (const int type = lua_getfield(state, globals, "data"); type == LUA_TTABLE) {
                const int names = lua_gettop(state) - 1;
                FileTableCheck check(state, names);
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
    program.digest = program.problem.empty() ? idOf(source) : 0;
    return program;
}

}  // namespace graft::lua
