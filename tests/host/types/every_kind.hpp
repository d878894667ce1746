#pragma once

#include <string_view>

namespace graft::test {

/// A value of k.Everything with no field at its default, exactly as the host prints it.
inline constexpr std::string_view everyKind =
    R"({"flag":true,"small":-100,"big":18446744073709551615,"real":0.1,"colour":"green",)"
    R"("traits":["fast","shy"],"friend1":"#0:1","held":{"name":"sword","count":2,"cursed":true},)"
    R"("grid":[[1,2],[3,-4]],)"
    R"("belt":[{"name":"rope","count":3,"cursed":false},{"name":"torch","count":4,"cursed":false}],)"
    R"("text":"Grüße \u0000 \"世界\"\n","bag":[{"name":"apple","count":5,"cursed":false}],)"
    R"("bits":[true,false,true],"spare":{"name":"key","count":6,"cursed":false},"maybe":[null],)"
    R"("choice":{"k.Item":{"name":"coin","count":7,"cursed":false}},)"
    R"("prices":{"a":{"name":"ale","count":8,"cursed":false},"b":{"name":"bun","count":9,"cursed":false}},)"
    R"("palettes":[[-1,["blue"]],[10,["red","green"]]]})";

}  // namespace graft::test
