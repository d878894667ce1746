#include "interpreter.hpp"

#include "c_locale.hpp"
#include "call_chains.hpp"
#include "key_index.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace graft::lua {
namespace {

/// In the registry, while a file's own statements run.
constexpr const char* localsName = "graft.locals";

/// In instructions.
constexpr double costOfRun = 50;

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

Interpreter::Interpreter(World world) : world_(world), quota_(world) {
    state_.reset(lua_newstate(allocate, this));
    // A new stack is smaller than this, so it is reallocated and becomes the latest block.
    if (!state_ || lua_checkstack(state(), 8 * LUA_MINSTACK) == 0) {
        throw std::bad_alloc();
    }
    heap_.findStack();
    *static_cast<Interpreter**>(lua_getextraspace(state())) = this;
}

Quota& Interpreter::quota() {
    if (run_ == nullptr) {
        quota_.beginCall();
    }
    return quota_;
}

const Interpreter::Caller& Interpreter::caller() const {
    if (run_->caller.script == nullptr) {
        raise(state(),
              "only a hook can reach the World; a file's own statements run at any reload");
    }
    return run_->caller;
}

void Interpreter::renewBudget() {
    const double budget = quota_.limits().instructions;
    run_->spentEarlier += costOfRun + budget - std::exchange(run_->budget, budget);
    quota_.addInstructions(run_->caller.account, costOfRun);
    areChainsCut_ = false;
}

// In pieces, since the parser's time can grow with the square of an expression's length.
bool Interpreter::loadFile(const std::string& file, std::string_view source) {
    const lua_Reader readPiece = [](lua_State* state, void* kept, std::size_t* size) {
        constexpr std::size_t bytesOfPiece = 1024;
        of(state).checkTime();
        auto& rest = *static_cast<std::string_view*>(kept);
        const std::string_view piece = rest.substr(0, bytesOfPiece);
        rest.remove_prefix(*size = piece.size());
        return piece.data();
    };
    const int status = lua_load(state(), readPiece, &source, ("@" + file).c_str(), "t");
    checkTime();
    return status == LUA_OK;
}

void Interpreter::callFile() {
    lua_newtable(state());
    lua_setfield(state(), LUA_REGISTRYINDEX, localsName);
    run_->isInFile = true;
    setHook();
    lua_call(state(), 0, 0);
    run_->isInFile = false;
    setHook();
    lua_getfield(state(), LUA_REGISTRYINDEX, localsName);
    lua_pushnil(state());
    lua_setfield(state(), LUA_REGISTRYINDEX, localsName);
}

void Interpreter::callModule() {
    const auto leave = [](Run* run) { --run->modules; };
    ++run_->modules;
    const std::unique_ptr<Run, decltype(leave)> running(run_, leave);
    lua_call(state(), 0, 1);
}

void Interpreter::onEvent(lua_State* state, lua_Debug* where) {
    Interpreter& self = of(state);
    if (std::exchange(self.isCollectorHurried_, false)) {
        hurryCollector(state, false);
    }
    if (self.mayHaveLongChains()) {
        self.checkCallChains(*where);
    }
    if (where->event == LUA_HOOKCOUNT) {
        self.onCount();
    } else if (where->event != LUA_HOOKRET) {
        self.tick();  // Functions in C can call each other, with no instruction between them.
    } else if (self.run_->isInFile && self.run_->modules == 0 &&
               lua_getinfo(state, "S", where) != 0 && std::string_view(where->what) == "main") {
        noteLocals(state, *where);
    }
}

void Interpreter::raiseAt(const std::string& file, int line, const std::string& message) {
    run_->hasOwnPlace = true;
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
    } catch (const std::bad_alloc&) {
        raise(state, memoryRanOut);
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
    Run& run = *of(state).run_;
    run.placed = run.hasOwnPlace || !place.empty();
    pushText(state, isNamed ? message : place + message);
    return 1;
}

std::string Interpreter::protect(const Caller& caller, const std::string& place, Function function,
                                 void* body) {
    lua_State* const lua = state();
    std::optional<CLocale> locale;
    if (run_ == nullptr) {
        quota_.beginCall(caller.tick);
        locale.emplace();
        isCheckDue_ = false;
        counted_ = 0;
        setHook();
    }
    if (const auto spent =
            caller.script != nullptr ? quota_.checkFrame(caller.account) : std::nullopt) {
        return place + *spent;
    }
    if (lua_checkstack(lua, 8) == 0) {
        return place + "Lua's stack is full";
    }
    const double budget = quota_.limits().instructions;
    Run run{caller, function, body, budget};
    Run* const outer = std::exchange(run_, &run);
    lua_pushcfunction(lua, placeError);
    lua_pushcfunction(lua, enter);
    areChainsCut_ = false;
    const int status = lua_pcall(lua, 0, 0, -2);
    areChainsCut_ = false;
    run_ = outer;
    quota_.addInstructions(caller.account, costOfRun);
    if (run.isInFile) {
        setHook();
    }
    if (outer != nullptr) {
        // Otherwise each nested hook would multiply the outer hook's budget.
        outer->budget -= costOfRun + run.spentEarlier + budget - run.budget;
        if (outer->budget < 0) {
            checkSoon();
        }
    } else {
        if (std::exchange(hasKeyIndexes_, false)) {
            KeyIndex::forgetAll(lua);
        }
        quota_.addTime(caller.account);
    }
    std::string error = errorOf(status, run, place);
    lua_pop(lua, status != LUA_OK ? 2 : 1);
    return error;
}

std::string Interpreter::errorOf(int status, const Run& run, const std::string& place) const {
    constexpr std::size_t longest = 4096;
    if (status == LUA_OK) {
        return {};
    }
    const bool hasText = status != LUA_ERRMEM && lua_type(state(), -1) == LUA_TSTRING;
    std::string error = run.placed ? "" : place;
    if (hasText) {
        error += textAt(state(), -1).substr(0, longest);
    } else {
        error += wasRefused_ ? memoryIsRefused() : memoryRanOut;
    }
    return error.empty() ? "an error with no text" : error;
}

}  // namespace graft::lua
