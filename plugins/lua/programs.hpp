#pragma once

#include "defaults.hpp"
#include "interpreter.hpp"

#include <map>
#include <string>
#include <vector>

namespace graft::lua {

/// A script's file, compiled and run once, so that its hooks are defined.
struct Program {
    /// Empty unless there is no code to run.
    std::string problem;
    std::string source;
    /// Of the source; zero with a problem.
    std::uint64_t digest = 0;

    /// Its global variables, in Lua's registry.
    int globals = LUA_NOREF;
    /// The line of each function among those.
    std::map<std::string, int, std::less<>> functions;
    Defaults defaults;
};

/// Pushes the `string` library that the file was given, with what the file has added.
void pushFileStrings(lua_State* state, int globals);

/// The programs that have been asked for, as their files now have them.
class Programs {
public:
    explicit Programs(Interpreter& interpreter) : interpreter_(&interpreter) {}

    /// It lasts as long as this does. Unless it has a problem, it changes only in `refresh`.
    const Program& find(const std::string& file);

    /// Takes the files that have changed, and gives their names. One with a mistake is logged, and
    /// its old program stays.
    std::vector<std::string> refresh();

    /// Runs each file's own statements afresh, which frees what its local variables have gathered.
    /// Gives the file that had the most.
    std::string restartAll();

private:
    void load(const std::string& file, Program& program);
    Program compile(const std::string& file, std::string_view source);
    void pushGlobals(lua_State* state);

    Interpreter* interpreter_;
    int libraries_ = LUA_NOREF;
    std::map<std::string, Program> programs_;
    std::uint64_t revision_ = 0;
};

}  // namespace graft::lua
