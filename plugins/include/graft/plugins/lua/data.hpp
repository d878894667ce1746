// The flat form in which the World keeps a script's `data`.
#pragma once
#include <graft/hide_macros.h>

#include <graft/graft.hpp>

#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <variant>

namespace graft::lua {

/// The first stands for an empty table.
using Scalar = std::variant<std::monostate, bool, std::int64_t, double, std::string, ActorRef>;

/// By paths such as "wave" and "enemies[2].hp". In a key, a backslash stands before each dot,
/// opening bracket and backslash. Other words in brackets stand for what is no plain value, such as
/// a table that is held twice; see docs/standard/lua.md.
using Data = std::map<std::string, Scalar>;

namespace detail {

/// After a path: the value there is nil, whatever default it has.
inline constexpr std::string_view nilMark = "[nil]";

/// The path of an entry of the table at `path`.
inline std::string pathTo(std::string path, std::string_view key) {
    path += path.empty() && !key.empty() ? "" : ".";
    for (const char letter : key) {
        path.append(letter == '.' || letter == '[' || letter == '\\' ? 1 : 0, '\\') += letter;
    }
    return path;
}

inline std::string pathTo(const std::string& path, std::int64_t index) {
    return path + "[" + std::to_string(index) + "]";
}

/// Puts a value of a scene there. A whole number becomes an integer, null is nil, and a list
/// counts from 1.
inline void addTo(Data& data, const std::string& path, const Stored& value) {
    if (value.isList() || value.isObject()) {
        for (std::size_t i = 0; i < value.size(); ++i) {
            addTo(data,
                  value.isList() ? pathTo(path, static_cast<std::int64_t>(i) + 1)
                                 : pathTo(path, value.nameAt(i)),
                  value.at(i));
        }
        if (value.size() == 0 && !path.empty()) {
            data[path];
        }
    } else if (value.isNumber()) {
        const double number = value.number();
        const bool isWhole = std::trunc(number) == number && std::abs(number) < 0x1p63;
        data[path] = isWhole ? Scalar(value.integer()) : Scalar(number);
    } else if (value.isNull()) {
        data[path + std::string(nilMark)] = true;
    } else {
        data[path] = value.isText() ? Scalar(std::string(value.text())) : Scalar(value.boolean());
    }
}

}  // namespace detail
}  // namespace graft::lua

#include <graft/restore_macros.h>
