#include "data_changes.hpp"

#include "data_paths.hpp"
#include "values.hpp"

#include <algorithm>
#include <charconv>

namespace graft::lua {
namespace {

// Data within these stays within those of SizeLimit, which also counts each table and its path.
constexpr std::size_t mostEntriesInPlace = 4096;
constexpr std::size_t mostBytesInPlace = 1U << 18U;
constexpr int mostLevelsInPlace = 12;

/// Pushes the key of the first step, and returns the step's length. Zero unless the step is a plain
/// name or a position, spelled as flattening spells it.
std::size_t pushPlainKey(lua_State* state, std::string_view steps, bool isFirst) {
    if (steps.starts_with('[')) {
        lua_Integer position = 0;
        const char* const last = steps.data() + steps.size();
        const auto [end, error] = std::from_chars(steps.data() + 1, last, position);
        if (error != std::errc() || end == last || *end != ']' || position < 1 || steps[1] == '0') {
            return 0;
        }
        lua_pushinteger(state, position);
        return static_cast<std::size_t>(end + 1 - steps.data());
    }
    const std::size_t dot = isFirst ? 0 : 1;
    const std::string_view name = plainNameAt(steps.substr(dot));
    pushText(state, name);
    return name.empty() ? 0 : dot + name.size();
}

bool liesBelow(std::string_view path, std::string_view table) {
    return table.empty() ||
           (path.size() > table.size() &&
            (path[table.size()] == '.' || path[table.size()] == '[') && path.starts_with(table));
}

/// For the table at the top.
bool hasKeyCount(lua_State* state, std::size_t expected) {
    for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
        if (expected-- == 0) {
            return false;
        }
    }
    return expected == 0;
}

}  // namespace

bool DataChanges::find(lua_State* state, int table, int names, Data& data) {
    state_ = state;
    names_ = names;
    next_ = data.begin();
    end_ = data.end();
    values_ = bytes_ = 0;
    growth_ = 0;
    tables_.clear();
    changes_.clear();
    const int top = lua_gettop(state);
    luaL_checkstack(state, mostLevelsInPlace + 8, nullptr);
    lua_pushvalue(state, table);
    bool matches = data.size() <= mostEntriesInPlace && matchTable({}, 0);
    lua_settop(state, top);
    if (matches && tables_.size() > 1) {
        std::ranges::sort(tables_);
        matches = std::ranges::adjacent_find(tables_) == tables_.end();
    }
    if (matches) {
        Interpreter::of(state).chargeFrame(static_cast<double>(values_));
    }
    return matches;
}

bool DataChanges::matchTable(std::string_view path, int depth) {
    if (depth > mostLevelsInPlace || lua_getmetatable(state_, -1) != 0) {
        return false;
    }
    tables_.push_back(lua_topointer(state_, -1));
    std::size_t keys = 0;
    for (; next_ != end_ && liesBelow(next_->first, path); ++keys) {
        const std::string_view whole = next_->first;
        const std::size_t step = pushPlainKey(state_, whole.substr(path.size()), path.empty());
        if (step == 0 ||
            !matchValue(lua_rawget(state_, -2), whole.substr(0, path.size() + step), depth + 1)) {
            return false;
        }
        lua_pop(state_, 1);
    }
    values_ += keys;
    return hasKeyCount(state_, keys);
}

bool DataChanges::matchValue(int type, std::string_view path, int depth) {
    const bool isLastStep = path.size() == next_->first.size();
    const bool wasTable = !isLastStep || std::holds_alternative<std::monostate>(next_->second);
    if (wasTable != (type == LUA_TTABLE)) {
        return false;
    }
    if (isLastStep) {
        bytes_ += path.size();
        Scalar& kept = next_++->second;
        if ((!wasTable && !matchScalar(type, kept)) || bytes_ > mostBytesInPlace) {
            return false;
        }
    }
    if (!wasTable) {
        return true;
    }
    lua_pushvalue(state_, -1);
    const bool isOfFile = lua_rawget(state_, names_) != LUA_TNIL;
    lua_pop(state_, 1);
    // An entry for the table itself stands only for an empty one.
    const bool isListedTwice = isLastStep && next_ != end_ && liesBelow(next_->first, path);
    return !isOfFile && !isListedTwice && (isLastStep || liesBelow(next_->first, path)) &&
           matchTable(path, depth);
}

bool DataChanges::matchScalar(int type, Scalar& kept) {
    const auto* const keptText = std::get_if<std::string>(&kept);
    growth_ -= keptText != nullptr ? std::ssize(*keptText) : 0;
    if (type == LUA_TNUMBER && lua_isinteger(state_, -1) != 0) {
        changes_.emplace_back(&kept, std::int64_t{lua_tointeger(state_, -1)});
    } else if (type == LUA_TNUMBER) {
        changes_.emplace_back(&kept, lua_tonumber(state_, -1));
    } else if (type == LUA_TBOOLEAN) {
        changes_.emplace_back(&kept, lua_toboolean(state_, -1) != 0);
    } else if (type == LUA_TLIGHTUSERDATA) {
        changes_.emplace_back(&kept, ActorRef(Actor(nullptr, handleAt(state_, -1))));
    } else if (type == LUA_TSTRING) {
        const std::string_view text = textAt(state_, -1);
        growth_ += std::ssize(text);
        bytes_ += text.size();
        if (bytes_ <= mostBytesInPlace && (keptText == nullptr || *keptText != text)) {
            changes_.emplace_back(&kept, std::string(text));
        }
    } else {
        return false;
    }
    return true;
}

void DataChanges::apply() {
    for (auto& [kept, value] : changes_) {
        // An assignment would keep a long string's capacity, which no limit counts.
        std::holds_alternative<std::string>(*kept) ? kept->swap(value)
                                                   : void(*kept = std::move(value));
    }
    changes_.clear();
}

}  // namespace graft::lua
