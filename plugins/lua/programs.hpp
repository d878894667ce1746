#pragma once

#include "common/asset_cache.hpp"
#include "defaults.hpp"
#include "hook_scope.hpp"
#include "hooks.hpp"
#include "interpreter.hpp"

#include <array>
#include <string>

namespace graft::lua {

struct HookFunction {
    /// Its file and line, as an error begins. Empty if the file lacks the hook.
    std::string place;
    /// Whether it has a parameter after the actor.
    bool takesArgument = false;
    /// For a tick hook: see `onlyReadsFields`.
    bool onlyReadsArgument = false;
};

/// A script's file, compiled and run once, so that its hooks are defined.
struct Program : common::CachedAsset {
    bool has(Hook hook) const { return !hooks[indexOf(hook)].place.empty(); }

    /// Its global variables, in Lua's registry. It has none with a problem, or until it has been
    /// run again after `restartAll`.
    int globals = LUA_NOREF;
    std::array<HookFunction, hookNames.size()> hooks;
    Defaults defaults;
    /// See `canReachDeclaredData`.
    bool reachesDefaults = false;
    Account* account = nullptr;
};

/// Pushes the `string` library that the file was given, with what the file has added.
void pushFileStrings(lua_State* state, int globals);

class Programs : public common::AssetCache<Programs, Program> {
public:
    explicit Programs(Interpreter& interpreter) : interpreter_(&interpreter) {}

    /// The Program lasts as long as the cache. Unless it has a problem, it changes only in
    /// `refresh` and after `restartAll`. A limit that prevents loading becomes its problem.
    const Program& find(const std::string& file) {
        const Program* const known = findEntry(file);
        return known != nullptr && known->globals != LUA_NOREF ? *known : request(file);
    }

    StringMethods& stringMethods() { return stringMethods_; }

    /// After a collection: frees what all files' locals hold, and returns the file that held most.
    /// Each file's own statements run again when it is next requested.
    std::string restartAll();

private:
    friend AssetCache;

    static constexpr auto read = &Asset::readText;
    static constexpr const char* afterRefusal = "The old script runs on";

    const Program& request(const std::string& file);
    /// `modules` are used in place of the assets of their names.
    Program make(World world, const std::string& file, std::string_view source,
                 common::AssetTexts modules = {});
    void release(Program& program);
    void pushGlobals(lua_State* state);

    Interpreter* interpreter_;
    int libraries_ = LUA_NOREF;
    StringMethods stringMethods_;
    Program refusal_;
};

}  // namespace graft::lua
