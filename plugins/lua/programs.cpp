#include "programs.hpp"

#include "bindings.hpp"
#include "data.hpp"
#include "file_names.hpp"
#include "libraries.hpp"

namespace graft::lua {
namespace {

/// Its address is a key in a file's globals.
constexpr char stringsKey = 0;

/// Replaces the table at the top with a copy, of the tables in it too.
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
    const auto [place, isNew] = programs_.try_emplace(file);
    if (isNew || !place->second.problem.empty()) {
        load(file, place->second);
    }
    return place->second;
}

std::vector<std::string> Programs::refresh() {
    std::vector<std::string> changed;
    const World world = interpreter_->world();
    if (revision_ != world.assetRevision()) {
        for (auto& [file, program] : programs_) {
            const std::uint64_t before = program.digest;
            load(file, program);
            if (program.digest != before && program.problem.empty()) {
                world.log("reloaded " + file);
                changed.push_back(file);
            }
        }
        revision_ = world.assetRevision();
    }
    return changed;
}

std::string Programs::restartAll() {
    std::string hoarder;
    std::size_t most = 0;
    for (auto& [file, program] : programs_) {
        const std::size_t before = interpreter_->collect();
        luaL_unref(interpreter_->state(), LUA_REGISTRYINDEX,
                   std::exchange(program.globals, LUA_NOREF));
        if (const std::size_t freed = before - std::min(before, interpreter_->collect());
            freed > most) {
            most = freed;
            hoarder = file;
        }
    }
    for (auto& [file, program] : programs_) {
        if (program.problem.empty()) {
            program = compile(file, program.source);
        }
    }
    return hoarder;
}

void Programs::load(const std::string& file, Program& program) {
    const Asset asset = interpreter_->world().asset(file);
    std::string_view source;
    const Result read = asset.readText(source);
    if (read && source == program.source && program.problem.empty() && program.digest != 0) {
        return;
    }
    Program next;
    if (!read) {
        next.problem = read.message();
    } else if (source == program.source && !source.empty() && !program.problem.empty()) {
        next = program;
    } else {
        next = compile(file, source);
    }
    if (!next.problem.empty() && asset.refuse()) {
        interpreter_->world().log("refused: " + next.problem + ". The old script runs on",
                                  LogLevel::error);
        load(file, program);
    } else {
        luaL_unref(interpreter_->state(), LUA_REGISTRYINDEX, program.globals);
        program = std::move(next);
    }
}

// Each program has copies of the libraries, so that none can reach another through them.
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

Program Programs::compile(const std::string& file, std::string_view source) {
    constexpr int globals = 1;
    constexpr int guard = 2;
    Program program;
    program.source = source;
    std::string syntaxError;
    int outerStrings = LUA_NOREF;
    program.problem = interpreter_->run({}, file + ": ", [&](lua_State* state) {
        pushGlobals(state);
        lua_newtable(state);
        lua_pushboolean(state, 0);
        lua_setfield(state, guard, "__metatable");
        for (const char* event : {"__index", "__newindex"}) {
            lua_pushvalue(state, globals);
            lua_setfield(state, guard, event);
        }
        if (luaL_loadbufferx(state, source.data(), source.size(), ("@" + file).c_str(), "t") !=
            LUA_OK) {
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
