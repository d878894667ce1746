#include "searching.hpp"

#include "matcher.hpp"

#include <algorithm>

namespace graft::lua {
namespace {

/// Where the third argument says to begin, counted from 0. It may lie beyond the text.
std::size_t startIn(lua_State* state, std::string_view text) {
    const auto size = static_cast<lua_Integer>(text.size());
    const lua_Integer given = luaL_optinteger(state, 3, 1);
    return static_cast<std::size_t>(
        std::clamp<lua_Integer>(given < 0 ? size + given : given - 1, 0, size + 1));
}

bool takeAnchor(std::string_view& pattern) {
    const bool isAnchored = pattern.starts_with('^');
    pattern.remove_prefix(isAnchored ? 1 : 0);
    return isAnchored;
}

int pushNoMatch(lua_State* state) {
    lua_pushnil(state);
    return 1;
}

int pushRange(lua_State* state, std::size_t begin, std::size_t end) {
    lua_pushinteger(state, static_cast<lua_Integer>(begin) + 1);
    lua_pushinteger(state, static_cast<lua_Integer>(end));
    return 2;
}

std::size_t findPlainly(std::string_view text, std::string_view wanted, std::size_t from,
                        StepCounter& steps) {
    /// The system's search for one byte reads many at once.
    constexpr std::size_t skippedAStep = 64;
    if (wanted.size() > text.size()) {
        return std::string_view::npos;
    }
    const std::size_t starts = text.size() - wanted.size() + 1;
    for (; from < starts; ++from) {
        const std::size_t at = wanted.empty() ? from : text.substr(0, starts).find(wanted[0], from);
        steps.add(1 + (std::min(at, starts) - from) / skippedAStep);
        if (at == std::string_view::npos) {
            break;
        }
        const auto same = static_cast<std::size_t>(
            std::ranges::mismatch(wanted, text.substr(at)).in1 - wanted.begin());
        steps.add(same / StepCounter::bytesAStep);
        if (same == wanted.size()) {
            return at;
        }
        from = at;
    }
    return std::string_view::npos;
}

/// For `find`, which gives the range before the captures, and for `match`.
int searchOnce(lua_State* state, bool givesRange) {
    const std::string_view text = textAt(state, 1);
    std::string_view pattern = textAt(state, 2);
    const bool isAnchored = takeAnchor(pattern);
    std::size_t begin = startIn(state, text);
    const std::size_t last = isAnchored ? std::min(begin, text.size()) : text.size();
    Matcher matcher(state, text, pattern);
    std::optional<std::size_t> end;
    while (begin <= last && !(end = matcher.matchAt(begin))) {
        ++begin;
    }
    matcher.steps().chargeRest();
    if (!end) {
        return pushNoMatch(state);
    }
    const int pushed = givesRange ? pushRange(state, begin, *end) : 0;
    return pushed + (!givesRange || matcher.hasCaptures() ? matcher.pushCaptures() : 0);
}

/// Its upvalues are the text, the pattern, where to go on, and whether a match has ended there.
int nextMatch(lua_State* state) {
    const std::string_view text = textAt(state, lua_upvalueindex(1));
    const auto from = static_cast<std::size_t>(lua_tointeger(state, lua_upvalueindex(3)));
    const bool followsMatch = lua_toboolean(state, lua_upvalueindex(4)) != 0;
    Matcher matcher(state, text, textAt(state, lua_upvalueindex(2)));
    for (std::size_t begin = from; begin <= text.size(); ++begin) {
        const std::optional<std::size_t> end = matcher.matchAt(begin);
        if (end && (!followsMatch || *end != from)) {
            matcher.steps().chargeRest();
            lua_pushinteger(state, static_cast<lua_Integer>(*end));
            lua_replace(state, lua_upvalueindex(3));
            lua_pushboolean(state, 1);
            lua_replace(state, lua_upvalueindex(4));
            return matcher.pushCaptures();
        }
    }
    matcher.steps().chargeRest();
    return 0;
}

/// Builds the result of `gsub`, whose third argument gives the replacements.
class Replacer {
public:
    Replacer(lua_State* state, Matcher& matcher) : state_(state), matcher_(&matcher) {
        luaL_buffinit(state, &result_);
    }

    void keep(std::string_view text) { luaL_addlstring(&result_, text.data(), text.size()); }

    void replace(std::string_view match) {
        if (lua_isstring(state_, replacement) != 0) {
            return fillIn(textAt(state_, replacement), match);
        }
        if (lua_istable(state_, replacement)) {
            matcher_->pushCapture(0);
            lua_gettable(state_, replacement);
        } else {
            lua_pushvalue(state_, replacement);
            lua_call(state_, matcher_->pushCaptures(), 1);
        }
        if (lua_toboolean(state_, -1) == 0) {
            lua_pop(state_, 1);
            return keep(match);
        }
        if (lua_isstring(state_, -1) == 0) {
            luaL_error(state_, "a replacement cannot be a %s", luaL_typename(state_, -1));
        }
        luaL_addvalue(&result_);
    }

    void pushResult() { luaL_pushresult(&result_); }

    static constexpr int replacement = 3;

private:
    void fillIn(std::string_view form, std::string_view match) {
        matcher_->steps().add(form.size() / StepCounter::bytesAStep);
        for (std::size_t at = form.find('%'); at != std::string_view::npos; at = form.find('%')) {
            keep(form.substr(0, at));
            const char name = at + 1 < form.size() ? form[at + 1] : '\0';
            if (name == '%' || name == '0') {
                keep(name == '%' ? "%" : match);
            } else if (name >= '1' && name <= '9') {
                matcher_->pushCapture(static_cast<std::size_t>(name - '1'));
                luaL_addvalue(&result_);
            } else {
                luaL_error(state_, "in a replacement, '%%' needs a digit or another '%%' after it");
            }
            form.remove_prefix(at + 2);
        }
        keep(form);
    }

    lua_State* state_;
    Matcher* matcher_;
    luaL_Buffer result_{};
};

}  // namespace

int stringFind(lua_State* state) {
    const std::string_view text = textAt(state, 1);
    const std::string_view wanted = textAt(state, 2);
    const bool isPlain = lua_toboolean(state, 4) != 0;
    if (!isPlain && wanted.find_first_of("^$%.[(*+-?") != std::string_view::npos) {
        return searchOnce(state, true);
    }
    StepCounter steps(state);
    steps.add(isPlain ? 0 : wanted.size());
    const std::size_t at = findPlainly(text, wanted, startIn(state, text), steps);
    steps.chargeRest();
    return at != std::string_view::npos ? pushRange(state, at, at + wanted.size())
                                        : pushNoMatch(state);
}

int stringMatch(lua_State* state) {
    return searchOnce(state, false);
}

int stringGmatch(lua_State* state) {
    const std::string_view text = textAt(state, 1);
    luaL_checkstring(state, 2);
    const std::size_t from = startIn(state, text);
    lua_settop(state, 2);
    lua_pushinteger(state, static_cast<lua_Integer>(from));
    lua_pushboolean(state, 0);
    lua_pushcclosure(state, nextMatch, 4);
    return 1;
}

int stringGsub(lua_State* state) {
    const std::string_view text = textAt(state, 1);
    std::string_view pattern = textAt(state, 2);
    const lua_Integer most = luaL_optinteger(state, 4, LUA_MAXINTEGER);
    luaL_argexpected(state,
                     lua_isstring(state, Replacer::replacement) ||
                         lua_istable(state, Replacer::replacement) ||
                         lua_isfunction(state, Replacer::replacement),
                     Replacer::replacement, "string, table or function");
    const bool isAnchored = takeAnchor(pattern);
    Matcher matcher(state, text, pattern);
    Replacer replacer(state, matcher);
    lua_Integer count = 0;
    std::size_t done = 0;
    for (std::size_t begin = 0; begin <= text.size() && count < most;) {
        const std::optional<std::size_t> end = matcher.matchAt(begin);
        // An empty match right after another does not count.
        if (end && (count == 0 || *end != done)) {
            replacer.keep(text.substr(done, begin - done));
            replacer.replace(text.substr(begin, *end - begin));
            ++count;
            begin = done = *end;
        } else {
            ++begin;
        }
        if (isAnchored) {
            break;
        }
    }
    matcher.steps().chargeRest();
    replacer.keep(text.substr(done));
    replacer.pushResult();
    lua_pushinteger(state, count);
    return 2;
}

}  // namespace graft::lua
