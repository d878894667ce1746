#include "data.hpp"
#include "data_paths.hpp"
#include "file_names.hpp"
#include "key_index.hpp"
#include "libraries.hpp"
#include "values.hpp"

#include <charconv>
#include <optional>

namespace graft::lua {
namespace {

std::string unescaped(std::string_view text) {
    std::string plain;
    for (; !text.empty(); text.remove_prefix(1)) {
        text.remove_prefix(text.front() == '\\' && text.size() > 1 ? 1 : 0);
        plain += text.front();
    }
    return plain;
}

/// Whether the whole text is a `Number`.
template <class Number>
bool readNumber(std::string_view text, Number& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size();
}

struct ScalarPusher {
    lua_State* state;
    void operator()(std::monostate /*table*/) const { lua_newtable(state); }
    void operator()(bool value) const { lua_pushboolean(state, value ? 1 : 0); }
    void operator()(std::int64_t number) const { lua_pushinteger(state, number); }
    void operator()(double number) const { lua_pushnumber(state, number); }
    void operator()(const std::string& text) const { pushText(state, text); }
    void operator()(ActorRef actor) const { pushActor(state, actor.handle()); }
};

/// Most entries are such, and need no search for their place.
bool isPlainInRoot(std::string_view path, const Scalar& value) {
    return plainNameAt(path).size() == path.size() &&
           !std::holds_alternative<std::monostate>(value);
}

class Restorer {
public:
    Restorer(lua_State* state, int root, int names)
        : state_(state),
          root_(root),
          names_(names),
          keys_(lua_gettop(state) + 1),
          parent_(keys_ + 1),
          metatables_(parent_ + 1) {
        lua_settop(state, metatables_);
    }

    void restore(const Data& data) {
        std::vector<std::pair<std::string_view, const std::string*>> copies;
        // Shared tables come first, so that paths which lead through them can be followed.
        for (const auto& [path, value] : data) {
            entry_ = path;
            if (!path.ends_with(']')) {
                continue;
            }
            if (const std::string_view mark = takeMark(entry_); mark == fromMark) {
                copies.emplace_back(entry_, std::get_if<std::string>(&value));
            } else if (mark == sameMark) {
                restoreEntry(mark, value);
            }
        }
        for (const auto& [path, value] : data) {
            entry_ = path;
            if (isPlainInRoot(path, value)) {
                Interpreter::of(state_).chargeFrame(1);
                pushText(state_, path);
                std::visit(ScalarPusher{state_}, value);
                lua_rawset(state_, root_);
            } else if (const std::string_view mark = takeMark(entry_);
                       mark != fromMark && mark != sameMark) {
                restoreEntry(mark, value);
            }
        }
        if (lua_istable(state_, metatables_)) {
            setMetatables();
        }
        for (const auto& [path, original] : copies) {
            entry_ = path;
            restoreOriginal(original);
        }
        lua_settop(state_, keys_ - 1);
    }

private:
    void setMetatables() {
        for (lua_pushnil(state_); lua_next(state_, metatables_) != 0;) {
            if (!lua_istable(state_, -1)) {
                raise(state_, "a metatable in the data is no table");
            }
            checkMetatable(state_, lua_gettop(state_));
            Interpreter::of(state_).noteMetatable(lua_gettop(state_));
            lua_setmetatable(state_, -2);
        }
    }

    /// Makes the table at `keys_` or `metatables_`, which most data does not need.
    int madeIfAbsent(int index) {
        if (lua_isnil(state_, index)) {
            lua_newtable(state_);
            lua_replace(state_, index);
        }
        return index;
    }

    /// A copy is complete without its original, so a name that no longer exists is no error.
    void restoreOriginal(const std::string* name) {
        if (name == nullptr) {
            fail();
        }
        Interpreter::of(state_).chargeFrame(1);
        pushTable(entry_);
        pushNamedValue(state_, names_, *name);
        if (lua_istable(state_, -1)) {
            setOriginal(state_, metatables_ + 1, metatables_ + 2);
        }
        lua_settop(state_, metatables_);
    }

    void restoreEntry(std::string_view mark, const Scalar& value) {
        Interpreter::of(state_).chargeFrame(1);
        pushPlaceOfEntry();
        if (mark != nilMark) {
            std::holds_alternative<std::monostate>(value) ? enter() : setValue(mark, value);
        }
        lua_settop(state_, metatables_);
    }

    /// For the table and the key at the top.
    void setValue(std::string_view mark, const Scalar& value) {
        const auto* text = std::get_if<std::string>(&value);
        if (mark.empty()) {
            std::visit(ScalarPusher{state_}, value);
        } else if (text == nullptr) {
            fail();
        } else {
            mark == sameMark ? pushTable(*text) : pushNamed(*text);
        }
        lua_rawset(state_, -3);
    }

    [[noreturn]] void fail() const {
        raise(state_, shownPath(entry_) + " is no path that the data can have");
    }

    void pushNamed(std::string_view name) {
        const bool isOwnIndex = name.ends_with(ownIndexNote);
        name.remove_suffix(isOwnIndex ? ownIndexNote.size() : 0);
        if (const std::string problem = pushNamedValue(state_, names_, name); !problem.empty()) {
            raise(state_, shownPath(entry_) + " refers to " + problem);
        }
        if (isOwnIndex && lua_istable(state_, -1)) {
            restoreGainedIndex(state_, lua_gettop(state_));
        }
    }

    void pushTable(std::string_view path) {
        if (path.empty()) {
            return lua_pushvalue(state_, root_);
        }
        pushPlace(path);
        enter();
    }

    /// Pushes the table and the key of the path's last step, and makes the tables on its way.
    void pushPlace(std::string_view path) {
        luaL_checkstack(state_, 8, nullptr);
        lua_pushvalue(state_, root_);
        for (pushKey(takeStep(path)); !path.empty(); pushKey(takeStep(path))) {
            enter();
        }
    }

    /// `pushPlace` for `entry_`, which mostly lies beside the entry before it.
    void pushPlaceOfEntry() {
        std::string_view last;
        for (std::string_view rest = entry_; !rest.empty();) {
            last = takeStep(rest);
        }
        const std::string_view parent = entry_.substr(0, entry_.size() - last.size());
        if (parent != parentPath_) {
            pushTable(parent);
            lua_copy(state_, -1, parent_);
            parentPath_ = parent;
        } else {
            lua_pushvalue(state_, parent_);
        }
        pushKey(last);
    }

    /// Replaces a table and a key with the table that is there.
    void enter() {
        lua_pushvalue(state_, -1);
        if (const int type = lua_rawget(state_, -3); type == LUA_TNIL) {
            lua_pop(state_, 1);
            lua_newtable(state_);
            lua_pushvalue(state_, -2);
            lua_pushvalue(state_, -2);
            lua_rawset(state_, -5);
        } else if (type != LUA_TTABLE) {
            fail();
        }
        lua_replace(state_, -3);
        lua_pop(state_, 1);
    }

    void pushKey(std::string_view step) {
        if (!step.starts_with('[')) {
            step.remove_prefix(step.starts_with('.') ? 1 : 0);
            step.find('\\') == std::string_view::npos ? pushText(state_, step)
                                                      : pushText(state_, unescaped(step));
        } else if (step == metatableStep) {
            lua_pushvalue(state_, madeIfAbsent(metatables_));
            lua_insert(state_, -2);
        } else if (step.starts_with(keyStep)) {
            lua_copy(state_, madeIfAbsent(keys_), -1);
            pushText(state_, step);
        } else if (!step.ends_with(']') || !pushBracketed(step.substr(1, step.size() - 2))) {
            fail();
        }
    }

    bool pushBracketed(std::string_view key) {
        if (lua_Integer index = 0; readNumber(key, index)) {
            lua_pushinteger(state_, index);
        } else if (double number = 0; readNumber(key, number) && !std::isnan(number)) {
            lua_pushnumber(state_, number);
        } else if (key == "true" || key == "false") {
            lua_pushboolean(state_, key == "true" ? 1 : 0);
        } else if (key.starts_with("same ")) {
            pushTable(unescaped(key.substr(key.find(' ') + 1)));
        } else if (key.starts_with("named ")) {
            pushNamed(unescaped(key.substr(key.find(' ') + 1)));
        } else {
            return pushHandle(key);
        }
        return true;
    }

    bool pushHandle(std::string_view key) {
        const std::size_t colon = key.find(':');
        std::uint32_t index = 0;
        std::uint32_t generation = 0;
        const bool isHandle = key.starts_with('#') && colon != std::string_view::npos &&
                              readNumber(key.substr(1, colon - 1), index) &&
                              readNumber(key.substr(colon + 1), generation) && generation != 0;
        pushActor(state_, GraftActor{generation} << 32U | index);
        return isHandle;
    }

    lua_State* state_;
    int root_;
    int names_;
    /// The index of a table from paths to the tables that are held only as keys.
    int keys_;
    /// The index of the table at `parentPath_`.
    int parent_;
    /// The index of a table from tables to metatables, which are checked and set once complete.
    int metatables_;
    std::string_view entry_;
    std::optional<std::string_view> parentPath_;
};

std::string currentPath(lua_State* state, std::string_view path, int names) {
    constexpr std::string_view named = "[named ";
    std::string current;
    while (!path.empty()) {
        std::string step(takeStep(path));
        if (step.starts_with(named) && step.ends_with(']')) {
            pushNamedValue(state, names,
                           unescaped(step.substr(named.size(), step.size() - named.size() - 1)));
            if (lua_rawget(state, names) == LUA_TSTRING) {
                step = stepFor("named", textAt(state, -1));
            }
            lua_pop(state, 1);
        }
        Interpreter::of(state).chargeFrame(1);
        current += step;
    }
    return current;
}

}  // namespace

Data withCurrentKeys(lua_State* state, const Data& data, int names) {
    Data current;
    for (const auto& [path, value] : data) {
        const auto* const text = std::get_if<std::string>(&value);
        std::string_view place = path;
        current[currentPath(state, path, names)] = text != nullptr && takeMark(place) == sameMark
                                                       ? Scalar(currentPath(state, *text, names))
                                                       : value;
    }
    return current;
}

void clearTable(lua_State* state, int table) {
    luaL_checkstack(state, 8, nullptr);
    KeyIndex::forget(state, table);
    lua_pushnil(state);
    lua_setmetatable(state, table);
    for (lua_pushnil(state); lua_next(state, table) != 0;) {
        lua_pop(state, 1);
        lua_pushvalue(state, -1);
        lua_pushnil(state);
        lua_rawset(state, table);
    }
}

void restoreData(lua_State* state, const Data& data, int table, int names) {
    if (!data.empty()) {
        luaL_checkstack(state, 16, nullptr);
        Restorer(state, table, names).restore(data);
    }
}

}  // namespace graft::lua
