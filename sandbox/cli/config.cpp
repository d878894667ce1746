#include "cli/config.hpp"

#include <graft/host/json.hpp>
#include <graft/host/paths.hpp>
#include <graft/host/text_file.hpp>
#include <graft/tools/command.hpp>
#include <graft/tools/error_cause.hpp>

#include <map>
#include <tuple>

namespace graft::sandbox {
namespace {

using Paths = std::vector<std::filesystem::path>;

/// From a string or a list of them.
std::optional<Paths> pathsIn(const host::Value& value, const std::filesystem::path& folder) {
    const auto* list = value.as<host::Value::List>();
    Paths paths;
    for (const host::Value& each : list != nullptr ? *list : host::Value::List{value}) {
        const auto* text = each.as<std::string>();
        if (text == nullptr || text->empty()) {
            return std::nullopt;
        }
        // MinGW's normal form of \\server\share has lost a backslash.
        const std::filesystem::path path = folder / host::pathFromUtf8(*text);
        paths.push_back(host::utf8Of(path).starts_with(R"(\\)") ? path : path.lexically_normal());
    }
    return paths;
}

/// Each `take` function returns its setting's problem, or an empty string.
std::string takeWatchdog(const host::Value& value, RunOptions& options) {
    constexpr double longest = 3600;
    const double seconds = tools::parseNumber(host::toJson(value)).value_or(-1);
    if (seconds < 0 || seconds > longest) {
        return "expected seconds up to 3600, or 0 for none";
    }
    options.watchdog = options.watchdog.value_or(seconds);
    return "";
}

std::string takePath(const host::Value& value, const std::filesystem::path& folder,
                     std::optional<std::filesystem::path>& path) {
    const std::optional<Paths> paths = pathsIn(value, folder);
    if (!paths || paths->size() != 1) {
        return "expected a path";
    }
    path = path.value_or(paths->front());
    return "";
}

std::string takeSetting(const host::Value::Member& setting, const std::filesystem::path& folder,
                        RunOptions& options) {
    const std::map<std::string_view, Paths*> lists{{"plugins", &options.directories},
                                                   {"scenes", &options.scenes},
                                                   {"assets", &options.assets},
                                                   {"sources", &options.build.sources}};
    if (const auto list = lists.find(setting.name); list != lists.end()) {
        const std::optional<Paths> paths = pathsIn(setting.value, folder);
        if (paths && list->second->empty()) {
            *list->second = *paths;
        }
        return paths ? "" : "expected a path, or a list of paths";
    }
    if (setting.name == "version") {
        return "";
    }
    if (setting.name == "schema" || setting.name == "saves") {
        return takePath(setting.value, folder,
                        setting.name == "schema" ? options.schema : options.saves);
    }
    if (setting.name == "watchdog") {
        return takeWatchdog(setting.value, options);
    }
    if (setting.name != "build" && setting.name != "prepare") {
        return "the keys are plugins, scenes, assets, prepare, build, sources, schema, saves, "
               "watchdog and version";
    }
    BuildOptions& build = options.build;
    const auto [given, place] = setting.name == "build"
                                    ? std::tie(build.command, build.folder)
                                    : std::tie(build.preparation, build.preparationFolder);
    const auto* command = setting.value.as<std::string>();
    if (command != nullptr && given.empty()) {
        given = *command;
        place = folder;
    }
    return command != nullptr ? "" : "expected a command, as a string";
}

}  // namespace

host::Status readConfig(const std::filesystem::path& file, RunOptions& options) {
    const auto refusal = [&](GraftStatus code, const std::string& problem) {
        return host::Error{code, host::utf8Of(file) + ": " + problem};
    };
    const host::Result<std::string> text = host::readFile(file, std::size_t{1} << 20U);
    if (!text) {
        return refusal(text.error().code, text.error().code == GRAFT_ERROR_OVER_LIMIT
                                              ? "it is larger than the limit of 1 MiB"
                                              : tools::causeOf(text.error()));
    }
    const host::Result<host::Value> config = host::parseJson(*text);
    if (!config || config->as<host::Value::Object>() == nullptr) {
        return refusal(GRAFT_ERROR_SYNTAX, config ? "expected an object" : config.error().message);
    }
    // First, since another version may have other keys.
    if (const host::Value* version = config->find("version"); version != nullptr && *version != 1) {
        return refusal(GRAFT_ERROR_UNSUPPORTED,
                       "version: this sandbox reads version 1, not " + host::toJson(*version));
    }
    for (const host::Value::Member& setting : *config->as<host::Value::Object>()) {
        if (const std::string problem = takeSetting(setting, file.parent_path(), options);
            !problem.empty()) {
            return refusal(GRAFT_ERROR_BAD_VALUE, setting.name + ": " + problem);
        }
    }
    return {};
}

}  // namespace graft::sandbox
