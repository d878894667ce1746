// Checks what a caller has passed. Each failure names the argument.
#pragma once

#include "failure.hpp"

#include <graft/host.h>
#include <graft/host/world.hpp>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <span>
#include <vector>

namespace graft::c {

template <class T>
T& required(T* pointer, std::string_view name) {
    if (pointer == nullptr) {
        fail(GRAFT_ERROR_INVALID_ARGUMENT, name, " is null");
    }
    return *pointer;
}

template <class T>
std::span<const T> arrayOf(const T* items, std::size_t count, std::string_view name) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): an item may be a pointer
    if (count > PTRDIFF_MAX / sizeof(T)) {
        fail(GRAFT_ERROR_INVALID_ARGUMENT, name, " cannot have ", std::to_string(count), " items");
    }
    return {count != 0 ? &required(items, name) : nullptr, count};
}

std::string_view textOf(const char* text, std::string_view name);
/// Empty for null.
std::string_view optionalTextOf(const char* text, std::string_view name);
std::string_view bytesOf(const void* bytes, std::size_t size);

std::filesystem::path pathOf(const char* text, std::string_view name);
std::filesystem::path optionalPathOf(const char* text, std::string_view name);
std::vector<std::filesystem::path> pathsOf(const char* const* texts, std::size_t count,
                                           std::string_view name);

host::Value valueOf(const char* json);

/// Finite, and not below zero. Zero gives `byDefault`.
double secondsOf(double seconds, std::string_view name, double byDefault);

/// Refuses any flag that is not among `allowed`.
void checkFlags(std::uint32_t flags, std::uint32_t allowed);
/// Whether the one flag that an entry takes is set.
bool hasOnlyFlag(GraftHostFlags flags, GraftHostFlags flag);
host::Force forceOf(GraftHostFlags flags);

/// How much of a growable struct both sides know.
template <class Struct>
std::size_t sharedSizeOf(const Struct* given, std::string_view name) {
    std::uint32_t size = 0;
    std::memcpy(&size, given, sizeof(size));
    if (size < sizeof(size)) {
        fail(GRAFT_ERROR_INVALID_ARGUMENT, name, " has a structSize of ", std::to_string(size),
             "; set it to the struct's sizeof");
    }
    return std::min<std::size_t>(size, sizeof(Struct));
}

/// A copy in which the members that the caller does not know are zero; all of them for null.
template <class Struct>
Struct readStruct(const Struct* given, std::string_view name) {
    Struct copy{};
    if (given != nullptr) {
        std::memcpy(&copy, given, sharedSizeOf(given, name));
    }
    return copy;
}

/// Null gives `defaults`, and so does each member that is zero.
host::HistoryOptions historyOptionsOf(const GraftHistoryOptions* given,
                                      host::HistoryOptions defaults);

}  // namespace graft::c
