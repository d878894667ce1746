#include "mathematics.hpp"

#include <graft/math.hpp>

namespace graft::lua {
namespace {

template <double (*function)(double)>
int mathOfNumber(lua_State* state) {
    lua_pushnumber(state, function(luaL_checknumber(state, 1)));
    return 1;
}

int mathAtan(lua_State* state) {
    const double y = luaL_checknumber(state, 1);
    lua_pushnumber(state, math::atan2(y, luaL_optnumber(state, 2, 1)));
    return 1;
}

int mathPow(lua_State* state) {
    const double base = luaL_checknumber(state, 1);
    lua_pushnumber(state, math::pow(base, luaL_checknumber(state, 2)));
    return 1;
}

double logarithmToBase(double x, double base) {
    if (base == 2) {
        return math::log2(x);
    }
    return base == 10 ? math::log10(x) : math::log(x) / math::log(base);
}

int mathLog(lua_State* state) {
    const double x = luaL_checknumber(state, 1);
    lua_pushnumber(state, lua_isnoneornil(state, 2)
                              ? math::log(x)
                              : logarithmToBase(x, luaL_checknumber(state, 2)));
    return 1;
}

}  // namespace

void usePortableMath(lua_State* state) {
    static constexpr luaL_Reg functions[] = {{"acos", mathOfNumber<math::acos>},
                                             {"asin", mathOfNumber<math::asin>},
                                             {"atan", mathAtan},
                                             {"atan2", mathAtan},
                                             {"cos", mathOfNumber<math::cos>},
                                             {"exp", mathOfNumber<math::exp>},
                                             {"log", mathLog},
                                             {"log10", mathOfNumber<math::log10>},
                                             {"pow", mathPow},
                                             {"sin", mathOfNumber<math::sin>},
                                             {"tan", mathOfNumber<math::tan>},
                                             {nullptr, nullptr}};
    luaL_setfuncs(state, functions, 0);
}

}  // namespace graft::lua
