#pragma once

#include <graft/plugins/lua.hpp>

#include <lua.hpp>

#include <cstddef>
#include <ctime>
#include <memory>
#include <string>

namespace graft::lua {

/// Raises a Lua error. This is Lua's C++ build, so destructors run.
[[noreturn]] void raise(lua_State* state, const std::string& message);

inline std::string_view textAt(lua_State* state, int index) {
    std::size_t size = 0;
    const char* text = luaL_checklstring(state, index, &size);
    return {text, size};
}

inline void pushText(lua_State* state, std::string_view text) {
    lua_pushlstring(state, text.data(), text.size());
}

/// A Lua state, and the limits on what runs in it.
class Interpreter {
public:
    /// Whose hook is running. The actor is null while a file's own statements run.
    struct Caller {
        Actor self;
        Script* script = nullptr;
    };

    explicit Interpreter(World world);
    Interpreter(const Interpreter&) = delete;
    Interpreter& operator=(const Interpreter&) = delete;
    ~Interpreter() = default;

    static Interpreter& of(lua_State* state) {
        return **static_cast<Interpreter**>(lua_getextraspace(state));
    }

    World world() const { return world_; }
    lua_State* state() const { return state_.get(); }

    /// Raises an error unless a hook is running.
    const Caller& caller() const;

    /// Runs `body(lua_State*)` with an empty stack and a budget of its own. Gives the error, which
    /// starts with a file and a line, or with `place` if no script was running; or nothing.
    template <class Body>
    std::string run(const Caller& caller, const std::string& place, Body body) {
        return protect(
            caller, place, [](lua_State* state, void* kept) { (*static_cast<Body*>(kept))(state); },
            &body);
    }

    /// Calls the file's statements at the top, and replaces them with a table of their outermost
    /// locals. A name that several of those have gives `false`.
    void callFile();

    /// Counts work that was not done in Lua's own instructions, and raises an error beyond a limit.
    void charge(double instructions);

    /// Raises an error about a line that is no longer running. No script may be there to catch it.
    [[noreturn]] void raiseAt(const std::string& file, int line, const std::string& message);

    /// Logs up to `longestLine` bytes, and charges for them. `about` may be null.
    void log(ActorRef about, std::string_view text);
    static constexpr std::size_t longestLine = 1U << 16U;

    /// Objects are numbered in the order of their making, which no address changes. It is for a
    /// table or a closure, by its `lua_topointer`.
    static lua_Integer numberOf(const void* object) {
        return (static_cast<const BlockHeader*>(object) - 1)->number;
    }

    /// Frees all garbage, and gives the bytes that are left.
    std::size_t collect();

    /// Between calls: whether one has met the limit on memory, and most of that is still in use.
    bool takeOverfull();

private:
    using Function = void (*)(lua_State*, void*);

    /// Lies before each block that Lua gets.
    struct alignas(std::max_align_t) BlockHeader {
        lua_Integer number;
    };

    struct Run {
        Caller caller;
        Function function;
        void* body;
        double budget;
        std::clock_t began = 0;
        /// The error that is on its way has been given its place.
        bool placed = false;
        bool isInFile = false;
    };

    static void* allocate(void* self, void* block, std::size_t before, std::size_t after);
    static void onEvent(lua_State* state, lua_Debug* where);
    static void onCount(lua_State* state);
    static int enter(lua_State* state);
    static int placeError(lua_State* state);

    std::string protect(const Caller& caller, const std::string& place, Function function,
                        void* body);
    void checkEvery(int instructions);
    std::size_t mostBytes() const;

    World world_;
    Limits limits_;
    std::size_t bytes_ = 0;
    lua_Integer blocks_ = 0;
    /// A call has met the limit. What others hold may be the cause, so it gets a quarter more.
    bool overfull_ = false;
    Run* run_ = nullptr;
    std::unique_ptr<lua_State, decltype(&lua_close)> state_{nullptr, lua_close};
};

}  // namespace graft::lua
