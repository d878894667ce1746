#include "interpreter.hpp"

#include "key_index.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace graft::lua {
namespace {

constexpr int stride = 1000;
constexpr unsigned mebibyteShift = 20;
/// An instruction can compare or copy a huge string, so their count alone bounds no time.
constexpr int mostSeconds = 10;

/// In the registry, while a file's own statements run.
constexpr const char* localsName = "graft.locals";

void noteLocals(lua_State* state, const lua_Debug& frame) {
    lua_getfield(state, LUA_REGISTRYINDEX, localsName);
    const int locals = lua_gettop(state);
    // Lua's own slots come last, and have names in parentheses.
    const char* name = lua_getlocal(state, &frame, 1);
    for (int place = 2; name != nullptr && *name != '('; ++place) {
        if (lua_getfield(state, locals, name) == LUA_TNIL) {
            lua_pop(state, 1);
        } else {
            lua_pushboolean(state, 0);
        }
        lua_setfield(state, locals, name);
        lua_settop(state, locals);
        name = lua_getlocal(state, &frame, place);
    }
    lua_settop(state, locals - 1);
}

}  // namespace

void raise(lua_State* state, const std::string& message) {
    pushText(state, message);
    lua_error(state);
    std::abort();  // It does not return, though its declaration does not say so.
}

Interpreter::Interpreter(World world) : world_(world) {
    state_.reset(lua_newstate(allocate, this));
    if (!state_) {
        throw std::bad_alloc();
    }
    *static_cast<Interpreter**>(lua_getextraspace(state())) = this;
}

const Interpreter::Caller& Interpreter::caller() const {
    if (run_->caller.script == nullptr) {
        raise(state(),
              "only a hook can reach the World; a file's own statements run at any reload");
    }
    return run_->caller;
}

// Beyond the limit it only calls for a check, whose error has a line. At twice the limit it
// refuses.
void* Interpreter::allocate(void* self, void* block, std::size_t before, std::size_t after) {
    constexpr std::size_t large = 1U << 16U;
    constexpr double bytesAnInstruction = 256;
    auto& interpreter = *static_cast<Interpreter*>(self);
    const std::size_t had = block != nullptr ? before : 0;
    const std::size_t total = interpreter.bytes_ - had + after;
    const std::size_t most = interpreter.mostBytes();
    BlockHeader* const header = block != nullptr ? static_cast<BlockHeader*>(block) - 1 : nullptr;
    if (after == 0) {
        std::free(header);
        interpreter.bytes_ = total;
        return nullptr;
    }
    if (after > had && interpreter.run_ != nullptr && (total > most || after >= large)) {
        if (total > 2 * most) {
            return nullptr;
        }
        interpreter.run_->budget -= static_cast<double>(after) / bytesAnInstruction;
        if (total > most || interpreter.run_->budget < 0) {
            interpreter.checkEvery(1);
        }
    }
    auto* const grown =
        static_cast<BlockHeader*>(std::realloc(header, sizeof(BlockHeader) + after));
    if (grown == nullptr) {
        return nullptr;
    }
    interpreter.bytes_ = total;
    grown->number = ++interpreter.blocks_;  // No object is ever resized.
    return grown + 1;
}

std::size_t Interpreter::mostBytes() const {
    const std::size_t limit = std::size_t{limits_.mebibytes} << mebibyteShift;
    return overfull_ ? limit + limit / 4 : limit;
}

std::size_t Interpreter::collect() {
    lua_gc(state(), LUA_GCCOLLECT);
    return bytes_;
}

bool Interpreter::takeOverfull() {
    return std::exchange(overfull_, false) && collect() > mostBytes() / 2;
}

void Interpreter::checkEvery(int instructions) {
    const bool isInFile = run_ != nullptr && run_->isInFile;
    lua_sethook(state(), onEvent, LUA_MASKCOUNT | (isInFile ? LUA_MASKRET : 0), instructions);
}

void Interpreter::callFile() {
    lua_newtable(state());
    lua_setfield(state(), LUA_REGISTRYINDEX, localsName);
    run_->isInFile = true;
    checkEvery(stride);
    lua_call(state(), 0, 0);
    run_->isInFile = false;
    checkEvery(stride);
    lua_getfield(state(), LUA_REGISTRYINDEX, localsName);
    lua_pushnil(state());
    lua_setfield(state(), LUA_REGISTRYINDEX, localsName);
}

void Interpreter::onEvent(lua_State* state, lua_Debug* where) {
    if (where->event == LUA_HOOKCOUNT) {
        onCount(state);
    } else if (lua_getinfo(state, "S", where); std::string_view(where->what) == "main") {
        noteLocals(state, *where);
    }
}

void Interpreter::onCount(lua_State* state) {
    Interpreter& self = of(state);
    const int counted = lua_gethookcount(state);
    self.charge(std::max(counted, stride));
    if (self.bytes_ > self.mostBytes() && self.collect() > self.mostBytes()) {
        self.overfull_ = true;
    }
    if (self.bytes_ > self.mostBytes()) {
        raise(state, "the scripts use more than " + std::to_string(self.limits_.mebibytes) +
                         " MiB; see lua.Limits");
    }
    if (counted != stride) {
        self.checkEvery(stride);
    }
}

void Interpreter::charge(double instructions) {
    run_->budget -= instructions;
    bool isLate = false;
    if (instructions >= stride) {
        const std::clock_t now = std::clock();
        run_->began = run_->began != 0 ? run_->began : now;
        isLate = now - run_->began > mostSeconds * CLOCKS_PER_SEC;
    }
    if (run_->budget < 0 || isLate) {
        // From now on every instruction fails, so that `pcall` cannot go on with the loop.
        checkEvery(1);
        raise(state(), isLate
                           ? "it has run for more than " + std::to_string(mostSeconds) + " seconds"
                           : "it takes more than " + std::to_string(limits_.instructions) +
                                 " instructions; see lua.Limits");
    }
}

void Interpreter::raiseAt(const std::string& file, int line, const std::string& message) {
    run_->placed = true;
    raise(state(), file + ":" + std::to_string(line) + ": " + message);
}

void Interpreter::log(ActorRef about, std::string_view text) {
    constexpr double instructionsALine = 100;
    text = text.substr(0, longestLine);
    charge(instructionsALine + static_cast<double>(text.size()));
    about.in(world_).log(text);
}

int Interpreter::enter(lua_State* state) {
    const Run& run = *of(state).run_;
    try {
        run.function(state, run.body);
    } catch (const std::exception& exception) {
        raise(state, exception.what());
    }
    return 0;
}

int Interpreter::placeError(lua_State* state) {
    const std::string message(lua_isstring(state, 1) != 0
                                  ? textAt(state, 1)
                                  : std::string("an error that is a ") + luaL_typename(state, 1));
    std::string place;
    bool isNamed = false;
    lua_Debug frame{};
    // Lua has often named one of this run's frames already. Reaching a level walks all below it.
    constexpr int mostLevels = 32;
    for (int level = 1; !isNamed && level <= mostLevels && lua_getstack(state, level, &frame) != 0;
         ++level) {
        lua_getinfo(state, "Slf", &frame);
        const bool isEntry = lua_tocfunction(state, -1) == enter;
        lua_pop(state, 1);
        if (isEntry) {
            break;
        }
        const std::string file = std::string(frame.short_src) + ":";
        isNamed = frame.currentline > 0 && message.starts_with(file);
        if (frame.currentline > 0 && place.empty()) {
            place = file + std::to_string(frame.currentline) + ": ";
        }
    }
    of(state).run_->placed = of(state).run_->placed || !place.empty();
    pushText(state, isNamed ? message : place + message);
    return 1;
}

std::string Interpreter::protect(const Caller& caller, const std::string& place, Function function,
                                 void* body) {
    lua_State* const lua = state();
    if (run_ == nullptr) {
        limits_ = *world_.resource<Limits>();
        limits_.mebibytes = std::max(limits_.mebibytes, 1U);
        checkEvery(stride);
    }
    if (lua_checkstack(lua, 8) == 0) {
        return place + "Lua's stack is full";
    }
    Run run{caller, function, body, static_cast<double>(limits_.instructions)};
    Run* const outer = std::exchange(run_, &run);
    lua_pushcfunction(lua, placeError);
    lua_pushcfunction(lua, enter);
    const int status = lua_pcall(lua, 0, 0, -2);
    run_ = outer;
    if (run.isInFile) {
        checkEvery(stride);
    }
    if (outer != nullptr) {
        // Or each hook that a hook causes would multiply what it can do.
        constexpr double costOfRun = 50;
        outer->budget -= costOfRun + limits_.instructions - run.budget;
        if (outer->budget < 0) {
            checkEvery(1);
        }
    } else {
        KeyIndex::forgetAll(lua);
    }
    std::string error;
    if (status != LUA_OK) {
        error = (run.placed ? "" : place) +
                std::string(status == LUA_ERRMEM || lua_type(lua, -1) != LUA_TSTRING
                                ? "not enough memory; see lua.Limits"
                                : textAt(lua, -1));
        error = error.empty() ? "an error with no text" : error;
    }
    lua_pop(lua, status != LUA_OK ? 2 : 1);
    return error;
}

}  // namespace graft::lua
