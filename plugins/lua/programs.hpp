#pragma once

#include "common/asset_cache.hpp"
#include "defaults.hpp"
#include "interpreter.hpp"

#include <map>
#include <string>

namespace graft::lua {

/// A script's file, compiled and run once, so that its hooks are defined.
struct Program : common::CachedAsset {
    /// Its global variables, in Lua's registry. It has none with a problem, or until it has been
    /// run again after `restartAll`.
    int globals = LUA_NOREF;
    /// The line of each global function.
    std::map<std::string, int, std::less<>> functions;
    Defaults defaults;
    Account* account = nullptr;
};

/// Pushes the `string` library that the file was given, with what the file has added.
void pushFileStrings(lua_State* state, int globals);

class Programs : public common::AssetCache<Programs, Program> {
public:
    explicit Programs(Interpreter& interpreter) : interpreter_(&interpreter) {}

    /// The Program lasts as long as the cache. Unless it has a problem, it changes only in
    /// `refresh` and after `restartAll`. A limit that prevents loading becomes its problem.
    const Program& find(const std::string& file);

    /// After a collection: frees what all files' locals hold, and returns the file that held most.
    /// Each file's own statements run again when it is next requested.
    std::string restartAll();

private:
    friend AssetCache;

    static constexpr auto read = &Asset::readText;
    static constexpr const char* afterRefusal = "The old script runs on";

    Program make(World world, const std::string& file, std::string_view source);
    void release(Program& program);
    void pushGlobals(lua_State* state);

    Interpreter* interpreter_;
    int libraries_ = LUA_NOREF;
    Program refusal_;
};

}  // namespace graft::lua
