#include "arguments.hpp"

#include <graft/host/json.hpp>
#include <graft/host/paths.hpp>
#include <graft/host/text_file.hpp>

#include <cmath>

namespace graft::c {

std::string_view textOf(const char* text, std::string_view name) {
    const std::string_view whole = &required(text, name);
    if (!host::isUtf8(whole)) {
        fail(GRAFT_ERROR_INVALID_ARGUMENT, name, " is not UTF-8");
    }
    return whole;
}

std::string_view optionalTextOf(const char* text, std::string_view name) {
    return text != nullptr ? textOf(text, name) : std::string_view();
}

std::string_view bytesOf(const void* bytes, std::size_t size) {
    return {arrayOf(static_cast<const char*>(bytes), size, "bytes").data(), size};
}

std::filesystem::path pathOf(const char* text, std::string_view name) {
    return host::pathFromUtf8(textOf(text, name));
}

std::filesystem::path optionalPathOf(const char* text, std::string_view name) {
    return text != nullptr ? pathOf(text, name) : std::filesystem::path();
}

std::vector<std::filesystem::path> pathsOf(const char* const* texts, std::size_t count,
                                           std::string_view name) {
    const std::string item = "one of " + std::string(name);
    std::vector<std::filesystem::path> paths;
    for (const char* text : arrayOf(texts, count, name)) {
        paths.push_back(pathOf(text, item));
    }
    return paths;
}

host::Value valueOf(const char* json) {
    return must(host::parseJson(textOf(json, "json")));
}

double secondsOf(double seconds, std::string_view name, double byDefault) {
    if (!std::isfinite(seconds) || seconds < 0) {
        fail(GRAFT_ERROR_INVALID_ARGUMENT, name, " must be finite, and not below zero");
    }
    return seconds > 0 ? seconds : byDefault;
}

void checkFlags(std::uint32_t flags, std::uint32_t allowed) {
    if (const std::uint32_t others = flags & ~allowed; others != 0) {
        fail(GRAFT_ERROR_INVALID_ARGUMENT, "flags has ", std::to_string(others),
             ", which this call does not take");
    }
}

bool hasOnlyFlag(GraftHostFlags flags, GraftHostFlags flag) {
    checkFlags(flags, flag);
    return flags != 0;
}

host::Force forceOf(GraftHostFlags flags) {
    return hasOnlyFlag(flags, GRAFT_HOST_FORCE) ? host::Force::yes : host::Force::no;
}

host::HistoryOptions historyOptionsOf(const GraftHistoryOptions* given,
                                      host::HistoryOptions defaults) {
    const GraftHistoryOptions options = readStruct(given, "the history's options");
    return {.frames = options.frames != 0 ? options.frames : defaults.frames,
            .memory = options.memory != 0 ? options.memory : defaults.memory,
            .interval = options.interval != 0 ? options.interval : defaults.interval};
}

}  // namespace graft::c
