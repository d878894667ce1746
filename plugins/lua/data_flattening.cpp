#include "data.hpp"
#include "data_paths.hpp"
#include "libraries.hpp"
#include "values.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

namespace graft::lua {
namespace {

/// A table's entries are stored under the first of its shortest paths. The choice depends on no
/// address, so the same data always gives the same save.
class Flattener {
public:
    /// Without `names` and `check`, it refuses functions and skips metatables.
    Flattener(lua_State* state, std::optional<int> names, FileTableCheck* check)
        : state_(state), names_(names), check_(check), held_(lua_gettop(state) + 1) {
        luaL_checkstack(state, 24, nullptr);
        lua_newtable(state);
    }

    Data flatten(int root) {
        tables_.push_back({{}, hold(root), 0});
        // Metatables and keys come last, since they may be tables that the data holds as values.
        while (addAll(tables_) || addAll(metatables_) || addKeyed()) {
        }
        lua_pop(state_, 1);
        return std::move(data_);
    }

private:
    struct Found {
        std::string path;
        /// The value's index in the table at `held_`.
        lua_Integer number;
        int depth;
        /// A metatable, or a metatable's field. The file's tables are not copied there.
        bool isCode = false;
    };

    /// An entry whose key is a table. Its `path` is still the path of the containing table.
    struct Keyed {
        Found value;
        const void* key;
        lua_Integer keyNumber;
    };

    lua_Integer hold(int index) {
        lua_pushvalue(state_, index);
        lua_rawseti(state_, held_, ++count_);
        return count_;
    }

    std::optional<std::string> nameOf(int index) {
        lua_pushvalue(state_, index);
        std::optional<std::string> name;
        if (names_ && lua_rawget(state_, *names_) == LUA_TSTRING) {
            name = textAt(state_, -1);
        }
        lua_pop(state_, 1);
        return name;
    }

    /// For a table of the file that the data holds itself.
    std::string share(int index, std::string name) {
        check_->addShared(index);
        return hasGainedIndex(state_, *names_, index) ? name.append(ownIndexNote) : name;
    }

    /// Records which of the file's tables `table` is, or is a copy of.
    void addOriginal(int table, const std::string& path, std::optional<std::string> name) {
        if (name) {
            check_->addCopied(table);
        } else if (names_ && pushOriginal(state_, table)) {
            name = nameOf(-1);
            check_->addShared(lua_gettop(state_));
            lua_pop(state_, 1);
        }
        if (name && !path.empty()) {
            data_[path + std::string(fromMark)] = std::move(*name);
        }
    }

    /// Raises an error if the function has no name.
    std::string needName(int index, const std::string& what) {
        if (std::optional<std::string> name = nameOf(index)) {
            check_->addShared(index);
            return std::move(*name);
        }
        if (!names_) {
            raise(state_, what + " is a function, which another script cannot be given");
        }
        const std::string problem =
            what +
            " is a function that a hook has made, which the World cannot keep; define it "
            "outside the hooks";
        lua_Debug function{};
        lua_pushvalue(state_, index);
        lua_getinfo(state_, ">S", &function);
        if (function.linedefined <= 0) {
            raise(state_, problem);
        }
        Interpreter::of(state_).raiseAt(function.short_src, function.linedefined, problem);
    }

    bool addAll(std::vector<Found>& waiting) {
        std::vector<Found> level = std::exchange(waiting, {});
        std::ranges::sort(level, {}, &Found::path);
        for (const Found& found : level) {
            lua_rawgeti(state_, held_, found.number);
            const std::optional<std::string> name = nameOf(held_ + 1);
            if (name && !found.path.empty() &&
                (found.isCode || isHeldByName(state_, *names_, held_ + 1))) {
                data_[found.path + std::string(namedMark)] = share(held_ + 1, *name);
            } else if (const auto [known, isNew] =
                           paths_.try_emplace(lua_topointer(state_, -1), found.path);
                       isNew) {
                addOriginal(held_ + 1, found.path, name);
                addEntries(held_ + 1, found, &waiting == &metatables_);
            } else {
                sizeLimit_.take(state_, "data", known->second.size(), 0);
                data_[found.path + std::string(sameMark)] = known->second;
            }
            lua_settop(state_, held_);
        }
        return !level.empty();
    }

    void addEntries(int table, const Found& found, bool isMetatable) {
        bool any = false;
        for (lua_pushnil(state_); lua_next(state_, table) != 0; lua_pop(state_, 1), any = true) {
            if (lua_istable(state_, table + 1) && !nameOf(table + 1)) {
                sizeLimit_.take(state_, "data", found.path.size(), 0);
                keyed_.push_back({{found.path, hold(table + 2), found.depth + 1},
                                  lua_topointer(state_, table + 1),
                                  hold(table + 1)});
            } else {
                addValue(pathOfKey(found.path, table + 1), found.depth + 1, isMetatable);
            }
        }
        if (!any && !found.path.empty()) {
            data_[found.path];
        }
        if (names_ && pushScriptMetatable(state_, table)) {
            checkMetatable(state_, table + 1);
            sizeLimit_.take(state_, "data", found.path.size(), found.depth);
            metatables_.push_back(
                {found.path + std::string(metatableStep), hold(table + 1), found.depth + 1, true});
        }
    }

    std::string pathOfKey(const std::string& path, int key) {
        switch (lua_type(state_, key)) {
            case LUA_TSTRING:
                return detail::pathTo(path, textAt(state_, key));
            case LUA_TBOOLEAN:
                return path + (lua_toboolean(state_, key) != 0 ? "[true]" : "[false]");
            case LUA_TLIGHTUSERDATA:
                return path + "[" + textOfHandle(handleAt(state_, key)) + "]";
            case LUA_TTABLE:
            case LUA_TFUNCTION:
                return path + stepFor("named", needName(key, "a key of " + shownPath(path)));
            default:
                break;
        }
        if (lua_isinteger(state_, key) != 0) {
            return detail::pathTo(path, lua_tointeger(state_, key));
        }
        std::array<char, 32> digits{};
        char* const end =
            std::to_chars(digits.data(), digits.data() + digits.size(), lua_tonumber(state_, key))
                .ptr;
        return path + "[" + std::string(digits.data(), end) + "]";
    }

    /// Adds the entries whose keys have a path by now.
    bool addKeyed() {
        const std::size_t before = keyed_.size();
        for (Keyed& entry : std::exchange(keyed_, {})) {
            Interpreter::of(state_).chargeFrame(1);
            if (const auto known = paths_.find(entry.key); known != paths_.end()) {
                lua_rawgeti(state_, held_, entry.value.number);
                addValue(entry.value.path + stepFor("same", known->second), entry.value.depth,
                         false);
                lua_pop(state_, 1);
            } else {
                keyed_.push_back(std::move(entry));
            }
        }
        if (keyed_.size() == before) {
            placeKeys();
        }
        return before != 0;
    }

    /// Gives paths to the tables that are nothing but keys.
    void placeKeys() {
        std::map<lua_Integer, const Keyed*> byAge;
        for (const Keyed& entry : keyed_) {
            byAge.emplace(Heap::numberOf(entry.key), &entry);
        }
        for (const auto& [age, entry] : byAge) {
            // The numbers have equal lengths, so that the keys are restored in this order.
            constexpr int first = 100'000;
            tables_.push_back({std::string(keyStep) + std::to_string(first + keys_++) + "]",
                               entry->keyNumber, entry->value.depth});
        }
    }

    /// Adds the value at the top of the stack.
    void addValue(std::string path, int depth, bool isCode) {
        const int index = lua_gettop(state_);
        const int type = lua_type(state_, index);
        sizeLimit_.take(state_, "data",
                        path.size() + (type == LUA_TSTRING ? lua_rawlen(state_, index) : 0), depth);
        if (type == LUA_TTABLE) {
            tables_.push_back({std::move(path), hold(index), depth, isCode});
        } else if (type == LUA_TBOOLEAN) {
            data_[path] = lua_toboolean(state_, index) != 0;
        } else if (lua_isinteger(state_, index) != 0) {
            data_[path] = std::int64_t{lua_tointeger(state_, index)};
        } else if (type == LUA_TNUMBER) {
            data_[path] = lua_tonumber(state_, index);
        } else if (type == LUA_TSTRING) {
            data_[path] = std::string(textAt(state_, index));
        } else if (type == LUA_TLIGHTUSERDATA) {
            data_[path] = ActorRef(Actor(nullptr, handleAt(state_, index)));
        } else {
            data_[path + std::string(namedMark)] = needName(index, shownPath(path));
        }
    }

    lua_State* state_;
    std::optional<int> names_;
    FileTableCheck* check_;
    int held_;
    lua_Integer count_ = 0;
    int keys_ = 0;
    SizeLimit sizeLimit_;
    std::vector<Found> tables_;
    std::vector<Found> metatables_;
    std::vector<Keyed> keyed_;
    std::map<const void*, std::string> paths_;
    Data data_;
};

}  // namespace

Data dataAt(lua_State* state, int table, int names, FileTableCheck& check) {
    return Flattener(state, names, &check).flatten(table);
}

Data plainDataAt(lua_State* state, int table) {
    return Flattener(state, std::nullopt, nullptr).flatten(table);
}

}  // namespace graft::lua
