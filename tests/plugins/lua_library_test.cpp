// The plugin's stand-ins for Lua's library: that they give what Lua's own functions give, and what
// they are charged.
#include "plugins/lua_stage.hpp"

#include <graft/math.hpp>

#include <lauxlib.h>
#include <lualib.h>

#include <bit>

namespace graft::test {
namespace {

using LuaLibrary = LuaStage;

/// Random numbers that are the same inside and outside the plugin.
constexpr const char* drawing = R"lua(
    local state = 1
    local function draw(most)
      state = state * 6364136223846793005 + 1442695040888963407
      return (state >> 33) % most + 1
    end
    local function pick(list) return list[draw(#list)] end
)lua";

/// What the statements give to `print`, one text at a time, in a Lua that the plugin has not
/// touched.
Trace printedByStockLua(const std::string& statements) {
    const std::unique_ptr<lua_State, decltype(&lua_close)> lua(luaL_newstate(), lua_close);
    luaL_openlibs(lua.get());
    const std::string source =
        "local lines = {} local function print(line) lines[#lines + 1] = line end " + statements +
        " return lines";
    if (luaL_dostring(lua.get(), source.c_str())) {
        throw std::runtime_error(lua_tostring(lua.get(), -1));
    }
    Trace lines;
    while (lua_rawgeti(lua.get(), 1, std::ssize(lines) + 1) == LUA_TSTRING) {
        lines.emplace_back(lua_tostring(lua.get(), -1));
        lua_pop(lua.get(), 1);
    }
    return lines;
}

TEST_F(LuaLibrary, RandomPatternsGiveWhatTheyGiveInStockLua) {
    const std::string statements = drawing + std::string(R"lua(
        local letters = { "a", "a", "a", "b", "b", "B", "1", " ", "(", ")", "%", "]", "-", "^", "\0", "\200" }
        local items = { "a", "a", "b", ".", ".", "%a", "%A", "%d", "%s", "%w", "%p", "%z", "%%", "%(",
          "[ab]", "[^a]", "[a-c%d]", "[]a]", "[^]]", "[a-]", "[%]-]", "[a-%%]", "[b-a]", "\0", "\200" }
        local repeats = { "", "", "", "*", "+", "-", "?" }
        local others = { "()", "%b()", "%bab", "%baa", "%f[%w]", "%f[^a]", "%f[%z]", "%1", "%2" }
        local strays = { "(", ")", "[", "]", "%", "^", "$", "*", "-", "?", "%b", "%f", "%0", "[^", "[%" }
        local function part(depth)
          local made = ""
          for _ = 1, draw(4) - (depth > 0 and 1 or 0) do
            local kind = draw(20)
            made = made .. (kind <= 12 and pick(items) .. pick(repeats)
              or kind <= 16 and depth < 2 and "(" .. part(depth + 1) .. ")"
              or kind <= 19 and pick(others) or pick(strays))
          end
          return made
        end
        local replacements = { "", "x", "<%0>", "%1%1", "%2", "%%", "%", "%a", 7,
          { a = "A", b = false, [1] = 1.5, [""] = "e", B = {} },
          function(first, second) return second or first == "a" and nil or #tostring(first) end }
        local function shown(fine, ...)
          local parts = table.pack(...)
          for i = 1, parts.n do parts[i] = string.format("%q", parts[i]) end
          return fine and table.concat(parts, " ") or "an error"
        end
        local function all(...)
          local found, step = {}, string.gmatch(...)
          repeat found[#found + 1] = shown(true, step()) until found[#found] == ""
          return table.concat(found, ", ")
        end
        for _ = 1, 20000 do
          local text = ""
          for _ = 2, draw(12) do text = text .. pick(letters) end
          local pattern = (draw(6) == 1 and "^" or "") .. part(0) .. (draw(6) == 1 and "$" or "")
          local from = draw(3) == 1 and draw(29) - 15 or nil
          local most = draw(4) == 1 and draw(4) - 2 or nil
          print((table.concat({ shown(true, text, pattern, from, most),
            shown(pcall(string.find, text, pattern, from)),
            shown(pcall(string.find, text, text:sub(draw(6), draw(6)), from, true)),
            shown(pcall(string.match, text, pattern, from)),
            shown(pcall(all, text, pattern, from)),
            shown(pcall(string.gsub, text, pattern, pick(replacements), most)) }, " | ")
            :gsub("\200", "~")))
        end
        for class in ("acdglpsuwxzACDGLPSUWXZq."):gmatch(".") do
          local members = class
          for byte = 0, 255 do members = members .. (string.char(byte):find("%" .. class) or 0) end
          print(members)
        end)lua");
    lua::allow(engine(), {.instructions = 1'000'000'000});
    run("function start() " + statements + " end");
    const Trace found = trace();
    const Trace expected = printedByStockLua(statements);
    for (std::size_t i = 0; i < std::min(found.size(), expected.size()); ++i) {
        ASSERT_EQ(found[i], expected[i]);
    }
    EXPECT_EQ(found.size(), 20'024U);
    EXPECT_EQ(expected.size(), found.size());
}

TEST_F(LuaLibrary, AMistakeInAPatternIsAnErrorAtItsLine) {
    EXPECT_TRUE(contains(logOf("\n;('a'):find('a[b')"),
                         ".lua:2: malformed pattern: it ends without the ']' of a set"));
    EXPECT_TRUE(contains(logOf("('a'):gsub('a', '%2')"), ".lua:1: the pattern has no capture 2"));
    EXPECT_TRUE(contains(logOf("('a'):match(('()'):rep(33))"), "it has more than 32 captures"));
}

TEST_F(LuaLibrary, EverydayWorkFitsTheDefaultLimits) {
    const std::pair<const char*, const char*> works[] = {
        {"local f = ('a'):rep(10) print(#((f .. ','):rep(4) .. "
         "f):match('(.-),(.-),(.-),(.-),(.*)'))",
         "10"},
        {"local n = 0 for _ in ('a line\\n'):rep(50000):gmatch('(.-)\\n') do n = n + 1 end "
         "print(n)",
         "50000"},
        {"print(#('hello {name}\\n'):rep(50000):gsub('{(.-)}', 'x'))", "400000"},
        {"print(#('word '):rep(200000):match('^%s*(.-)%s*$'))", "999999"},
        {"local s, at, n = ('field,'):rep(100000), 0, 0 "
         "repeat at = s:find(',', at + 1, true) n = n + 1 until not at print(n)",
         "100001"},
        {"local s, n = ('ab '):rep(50000), 0 for at = 1, #s, 3 do n = n + #s:match('^%a+', at) end "
         "print(n)",
         "100000"},
        {"local t, n = {}, 0 for i = 1, 50000 do t['k' .. i] = i end "
         "for _ in next, t do n = n + 1 end print(n)",
         "50000"},
        {"local t, n = setmetatable({}, {}), 0 for i = 1, 20000 do t[i] = i end "
         "for _ in next, t do n = n + 1 end print(n)",
         "20000"},
        {"local t, n = {}, 0 for i = 1, 20000 do t[i] = i end "
         "while next(t) do t[next(t)] = nil n = n + 1 end print(n)",
         "20000"},
        {"local t, n = {}, 0 for i = 1, 20000 do t[-i] = i n = n + next(t) end print(n)",
         "-200010000"},
        {"local t = {} for i = 1, 20000 do t[i] = i end "
         "for _ = 1, 19999 do for k in pairs(t) do t[k] = nil break end end print(next(t))",
         "20000 20000"},
        {"local t = {} for i = 1, 50000 do table.insert(t, #t + 1, i) end "
         "for _ = 2, 50000 do table.remove(t, #t) end print(#t)",
         "1"},
        {"local t = {} for i = 1, 20000 do t[i] = i * 7919 % 20011 end "
         "table.sort(t, function(a, b) return a > b end) print(#table.concat(t, ' ', 1, 2))",
         "11"},
        {"local s = ('x'):rep(70000) for _ = 1, 5000 do local _ = s .. 'y' end print(#s)",
         "70000"}};
    for (const auto& [statements, printed] : works) {
        EXPECT_EQ(logOf(statements), printed) << statements;
    }
}

TEST_F(LuaLibrary, AHookThatAHookCausesCostsWhatItDoes) {
    run(R"(function onMessage() data.heard = (data.heard or 0) + 1 end
           function update(self)
             for _ = 1, 6000 do self:sendNow("lua.Signal") end
             print(data.heard)
           end)");
    step();
    EXPECT_EQ(trace(), Trace{"6000"});
}

TEST_F(LuaLibrary, ASearchThatExplodesIsStoppedAlsoUnderPcall) {
    engine().resource<lua::Limits>()->instructions = 100'000;
    for (const char* search :
         {"string.match, ('a'):rep(40), ('a?'):rep(40) .. ('a'):rep(40)",
          "string.find, ('a'):rep(5000), '.-.-.-b'", "string.gsub, ('('):rep(50000), '%b()', ''",
          "('a'):rep(50000):gmatch('(a*)%1b')",
          "string.find, ('a'):rep(100000), ('a'):rep(50000) .. 'b', 1, true"}) {
        EXPECT_TRUE(contains(logOf(std::string("pcall(") + search + ") print('done')"),
                             ".lua:1: it takes more than 100000 instructions"))
            << search;
    }
}

TEST_F(LuaLibrary, NextAndPairsKeepTheirOrderWhileALargeTableChanges) {
    EXPECT_EQ(logOf(drawing + std::string(R"lua(
        local t, has, size = {}, {}, 120
        local function after(key)
          for other = key + 1, size do if has[other] then return other end end
          return nil
        end
        for _ = 1, 10000 do
          local key, action = draw(size), draw(100)
          if action <= 15 then t[key], has[key] = true, true
          elseif action <= 20 then t[key + 0.0], has[key] = true, true
          elseif action <= 25 then rawset(t, key, true) has[key] = true
          elseif action <= 30 then table.move({ true }, 1, 1, key, t) has[key] = true
          elseif action <= 60 then t[key], has[key] = nil, nil
          elseif action <= 90 then assert(tostring(next(t) or nil) == tostring(after(0)))
          elseif action == 91 then setmetatable(t, draw(3) == 1 and has or nil)
          elseif action <= 94 then assert((getmetatable(t) or has) == has)
          else
            local last = 0
            for each in action <= 97 and next or pairs(t), t do
              assert(tostring(each) == tostring(after(last)))
              last = each
            end
            assert(not after(last))
          end
        end
        print("in order"))lua")),
              "in order");
}

TEST_F(LuaLibrary, KeysThatAreTablesOrFunctionsGoInTheOrderOfTheirMaking) {
    EXPECT_EQ(logOf(R"lua(
        local made, last = {}, 0
        for i = 1, 3000 do
          local _ = { ("x"):rep(i), {} }
          made[i % 2 == 0 and {} or function() return i end] = i
        end
        for _, i in pairs(made) do last = i == last + 1 and i or -1 end
        print(last))lua"),
              "3000");
}

TEST_F(LuaLibrary, PairsAsksTheMetatable) {
    EXPECT_EQ(
        logOf("local t = setmetatable({ 1 }, { __pairs = function() return ipairs({ 7 }) end }) "
              "for key, value in pairs(t) do print(key, value) end"),
        "1 7");
}

TEST_F(LuaLibrary, WalkingATableOftenLeavesNoTraceOnIt) {
    run(R"(local kept = {}
           function update()
             for i = 1, 100 do data[i], kept[i] = i, i end
             local visits = 0
             for _ = 1, 5 do next(data) next(kept) end
             for key in pairs(kept) do kept[key + 100], visits = true, visits + 1 end
             print(getmetatable(data), getmetatable(kept), visits)
           end)");
    step(2);
    EXPECT_EQ(trace(), (Trace{"nil nil 100", "nil nil 200"}));
    EXPECT_FALSE(contains(get(named("x"), "@1", "data"), "metatable"));
}

TEST_F(LuaLibrary, MathGivesTheBitsOfTheSdk) {
    const std::vector<std::pair<std::string, double (*)(double)>> functions{
        {"sin(x)", math::sin},
        {"cos(x)", math::cos},
        {"tan(x)", math::tan},
        {"asin(x)", math::asin},
        {"acos(x)", math::acos},
        {"atan(x)", math::atan},
        {"exp(x)", math::exp},
        {"log(x)", math::log},
        {"log(x, 2)", math::log2},
        {"log(x, 10)", math::log10},
        {"log(x, 3)", [](double x) { return math::log(x) / math::log(3); }},
        {"atan(x, -3)", [](double x) { return math::atan2(x, -3); }},
        {"pow(x, 1.7)", [](double x) { return math::pow(x, 1.7); }}};
    for (const auto& [call, function] : functions) {
        std::uint64_t sum = 0;
        for (int i = 1; i <= 500; ++i) {
            sum += std::bit_cast<std::uint64_t>(function(i / 500.0));
        }
        EXPECT_EQ(logOf("local sum = 0 for i = 1, 500 do local x = i / 500 "
                        "sum = sum + string.unpack('i8', string.pack('d', math." +
                        call + ")) end print(sum)"),
                  std::to_string(static_cast<std::int64_t>(sum)))
            << call;
    }
}

}  // namespace
}  // namespace graft::test
