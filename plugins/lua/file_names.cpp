#include "file_names.hpp"

#include "data_paths.hpp"
#include "file_tables.hpp"

#include <algorithm>

namespace graft::lua {
namespace {

/// No name contains the separator, since a bracket in a key is escaped.
constexpr std::string_view nameSeparator = " [or] ";

/// In the table of names: the variables with which names begin.
constexpr lua_Integer variablesKey = 1;

std::vector<std::string_view> namesIn(std::string_view text) {
    std::vector<std::string_view> names;
    for (std::size_t end = 0; end != std::string_view::npos;) {
        end = text.find(nameSeparator);
        names.push_back(text.substr(0, end));
        text.remove_prefix(end != std::string_view::npos ? end + nameSeparator.size() : 0);
    }
    return names;
}

/// Calls `visit(step, isStable)` for each table and function that the value leads to, with it at
/// the top. A stable step is a field. Other steps show how a value is used, which edits often
/// change.
template <class Visit>
void forEachStep(lua_State* state, int value, Visit visit) {
    Interpreter& interpreter = Interpreter::of(state);
    interpreter.chargeFrame(1);
    const auto offer = [&](auto step, bool isStable) {
        interpreter.chargeFrame(1);
        if (lua_istable(state, -1) || lua_isfunction(state, -1)) {
            visit(step(), isStable);
        }
        lua_pop(state, 1);
    };
    const auto field = [](std::string_view key) { return detail::pathTo("_", key).substr(1); };
    if (lua_isfunction(state, value) && lua_iscfunction(state, value) == 0) {
        for (int place = 1; const char* const local = lua_getupvalue(state, value, place);
             ++place) {
            std::string_view(local) == "_ENV" ? lua_pop(state, 1)
                                              : offer([&] { return field(local); }, false);
        }
    }
    if (!lua_istable(state, value)) {
        return;
    }
    for (lua_pushnil(state); lua_next(state, value) != 0;) {
        if (lua_type(state, -2) == LUA_TSTRING) {
            const std::string_view key = textAt(state, -2);
            offer([&] { return field(key); }, !key.starts_with("__"));
        } else if (lua_isinteger(state, -2) != 0) {
            offer([&] { return detail::pathTo({}, lua_tointeger(state, -2)); }, false);
        } else {
            lua_pop(state, 1);
        }
    }
    if (pushScriptMetatable(state, value)) {
        offer([] { return std::string(metatableStep); }, false);
    }
}

/// Pushes what one name leads to, or nil.
void pushByName(lua_State* state, int names, std::string_view name) {
    lua_rawgeti(state, names, variablesKey);
    const int value = lua_gettop(state);
    while (!name.empty()) {
        const std::string wanted = withStep("_", takeStep(name)).substr(1);
        lua_pushnil(state);
        forEachStep(state, value, [&](const std::string& step, bool /*isStable*/) {
            if (step == wanted) {
                lua_copy(state, -1, value + 1);
            }
        });
        lua_remove(state, value);
    }
}

/// Works level by level in name order, so that a file always gives the same names. Stable names
/// come first, and a value with a stable name gets no unstable name.
class Namer {
public:
    Namer(lua_State* state, int names) : state_(state), names_(names), held_(names + 1) {
        lua_newtable(state);
    }

    void nameAll() {
        lua_rawgeti(state_, names_, variablesKey);
        follow({.ancestors = {}}, true);
        std::vector<Found> declared;
        std::erase_if(stable_, [&](const Found& each) {
            return each.name == "data" && (declared.push_back(each), true);
        });
        nameWaiting();
        // Each slot has its own copies of these tables, so they get no names from here.
        for (Found& each : declared) {
            each.isDeclared = true;
            stable_.push_back(std::move(each));
        }
        nameWaiting();
        for (const auto& [object, known] : known_) {
            if (!known.names.empty()) {
                lua_rawgeti(state_, held_, known.number);
                pushText(state_, known.names);
                lua_pushvalue(state_, -1);
                lua_pushvalue(state_, -3);
                lua_rawset(state_, names_);
                lua_rawset(state_, names_);
            }
        }
        lua_settop(state_, names_);
    }

private:
    struct Found {
        std::string name{};
        const void* object = nullptr;
        std::vector<const void*> ancestors;
        bool isDeclared = false;
    };

    struct Known {
        /// The value's index in the table at `held_`.
        lua_Integer number = 0;
        std::string names;
        int visits = 0;
        /// The round in which it got its first name.
        int round = 0;
    };

    /// Pops the value, and notes what it leads to.
    void follow(Found from, bool areVariables) {
        const bool isDeclared = from.isDeclared && lua_istable(state_, -1);
        if (from.isDeclared && !isDeclared) {
            // A function may lead back to a default, which has no name yet.
            from.ancestors.clear();
        }
        from.ancestors.push_back(from.object);
        forEachStep(state_, lua_gettop(state_), [&](const std::string& step, bool isStable) {
            const void* const object = lua_topointer(state_, -1);
            if (from.name.size() + step.size() > longestName ||
                std::ranges::count(from.ancestors, object) > 0) {
                return;
            }
            if (Known& known = known_[object]; known.number == 0) {
                lua_pushvalue(state_, -1);
                lua_rawseti(state_, held_, known.number = std::ssize(known_));
            }
            (isStable || areVariables ? stable_ : unstable_)
                .push_back({withStep(from.name, step), object, from.ancestors, isDeclared});
        });
        lua_pop(state_, 1);
    }

    /// A round names all that fields lead to. Its unstable steps begin the next round.
    void nameWaiting() {
        left_ = mostNames;
        for (; !stable_.empty(); stable_ = std::exchange(unstable_, {}), ++round_) {
            while (!stable_.empty()) {
                std::vector<Found> level = std::exchange(stable_, {});
                std::ranges::sort(level, {}, &Found::name);
                for (Found& each : level) {
                    give(std::move(each));
                }
            }
        }
    }

    void give(Found found) {
        Known& known = known_[found.object];
        if (left_ == 0 || known.visits >= mostNamesOfValue ||
            (!known.names.empty() && known.round != round_)) {
            return;
        }
        --left_;
        ++known.visits;
        if (lua_rawgeti(state_, held_, known.number) == LUA_TFUNCTION || !found.isDeclared) {
            known.names.append(known.names.empty() ? "" : nameSeparator).append(found.name);
            known.round = round_;
        }
        follow(std::move(found), false);
    }

    /// A file may have any number of tables, and their names take the scripts' memory.
    static constexpr int mostNames = 1 << 15;
    static constexpr int mostNamesOfValue = 16;
    static constexpr std::size_t longestName = 255;

    lua_State* state_;
    int names_;
    int held_;
    int left_ = 0;
    int round_ = 0;
    std::map<const void*, Known> known_;
    std::vector<Found> stable_;
    std::vector<Found> unstable_;
};

/// A local hides the global of the same name, which is then a field of `_ENV`.
void pushVariables(lua_State* state, int globals, int locals) {
    lua_newtable(state);
    lua_newtable(state);
    const int hidden = lua_gettop(state);
    const int variables = hidden - 1;
    for (lua_pushnil(state); lua_next(state, locals) != 0;) {
        lua_pushvalue(state, -2);
        lua_insert(state, -2);
        lua_rawset(state, variables);
    }
    for (lua_pushnil(state); lua_next(state, globals) != 0; lua_pop(state, 2)) {
        lua_pushvalue(state, -2);
        const bool isFree =
            lua_rawget(state, locals) == LUA_TNIL || lua_rawequal(state, -1, -2) != 0;
        lua_pushvalue(state, -3);
        lua_pushvalue(state, -3);
        lua_rawset(state, isFree ? variables : hidden);
    }
    lua_setfield(state, variables, "_ENV");
}

}  // namespace

// The names are stored in the globals, with the globals table as the key. No script can reach it.
void nameFileValues(lua_State* state, int globals, int locals) {
    luaL_checkstack(state, 16, nullptr);
    lua_pushvalue(state, globals);
    lua_newtable(state);
    const int names = lua_gettop(state);
    pushVariables(state, globals, locals);
    lua_rawseti(state, names, variablesKey);
    Namer(state, names).nameAll();
    rememberFileTables(state, names);
    lua_rawset(state, globals);
}

void pushFileNames(lua_State* state, int globals) {
    lua_pushvalue(state, globals);
    lua_rawget(state, globals);
}

void pushDeclaredData(lua_State* state, int names) {
    lua_rawgeti(state, names, variablesKey);
    lua_getfield(state, -1, "data");
    lua_remove(state, -2);
}

std::string pushNamedValue(lua_State* state, int names, std::string_view text) {
    luaL_checkstack(state, 8, nullptr);
    pushText(state, text);
    if (lua_rawget(state, names) != LUA_TNIL) {
        return {};
    }
    const int value = lua_gettop(state);
    const auto refuse = [&](std::string_view name, const std::string& reason) {
        lua_settop(state, value - 1);
        lua_pushnil(state);
        return std::string(name) + reason;
    };
    const std::vector<std::string_view> before = namesIn(text);
    std::string_view kept;
    std::string_view gone;
    for (const std::string_view name : before) {
        pushByName(state, names, name);
        if (lua_isnil(state, -1)) {
            gone = name;
        } else if (kept.empty() || lua_rawequal(state, -1, value) != 0) {
            kept = name;
            lua_copy(state, -1, value);
        } else {
            return refuse(kept, " and " + std::string(name) +
                                    ", which are no longer the same; undo that edit, or write the "
                                    "name that is meant to the slot's data");
        }
        lua_pop(state, 1);
    }
    // With one name lost and another gained, the name that is left may have passed to other code.
    lua_pushvalue(state, value);
    const bool hasGained =
        lua_rawget(state, names) == LUA_TSTRING &&
        std::ranges::any_of(namesIn(textAt(state, -1)), [&](std::string_view name) {
            return std::ranges::count(before, name) == 0;
        });
    lua_pop(state, 1);
    return kept.empty() || (!gone.empty() && hasGained)
               ? refuse(gone, ", which the file no longer has; define that name again")
               : std::string();
}

}  // namespace graft::lua
