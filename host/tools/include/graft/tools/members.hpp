// Reading replies. What is missing, or of another kind, reads as null, zero, false or empty.
#pragma once
#include <graft/hide_macros.h>

#include <graft/host/value.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace graft::tools {

const host::Value& memberOrNull(const host::Value& object, std::string_view name);

/// A string, or a handle as the console prints it.
std::string textOf(const host::Value& value);
std::string textOf(const host::Value& object, std::string_view name);

/// Any number, also one that JSON spells as a string, such as "NaN".
std::optional<double> asNumber(const host::Value& value);
double numberOf(const host::Value& object, std::string_view name);
std::uint64_t countOf(const host::Value& value);
std::uint64_t countOf(const host::Value& object, std::string_view name);

bool isTrue(const host::Value& object, std::string_view name);

std::span<const host::Value> elementsOf(const host::Value& list);
std::span<const host::Value> elementsOf(const host::Value& object, std::string_view name);

}  // namespace graft::tools

#include <graft/restore_macros.h>
