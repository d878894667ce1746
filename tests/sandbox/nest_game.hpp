#pragma once

#include "support/pilot.hpp"

#include <optional>

namespace graft::test {

/// The sandbox with the plugin `nest` and some scenes.
class NestGame : public testing::Test {
protected:
    NestGame() { install("nest_v1", plugins()); }

    fs::path plugins() const { return folder / "plugins"; }
    fs::path scene(std::size_t index = 0) const {
        return folder / ("scene" + std::to_string(index) + ".json");
    }
    static std::string quoted(const fs::path& path) { return host::toJson(utf8Of(path)); }

    void start(const std::vector<std::string>& scenes, const Words& options = {}) {
        arguments = {plugins(), "--headless"};
        arguments.insert(arguments.end(), options.begin(), options.end());
        for (std::size_t i = 0; i < scenes.size(); ++i) {
            writeText(scene(i), scenes[i]);
            arguments.insert(arguments.end(), {"--scene", scene(i)});
        }
        restart();
    }

    void restart() { game.emplace(arguments); }

    void run(std::initializer_list<std::string> commands) {
        for (const std::string& command : commands) {
            game->value(command);
        }
    }

    std::string json(const std::string& command) { return game->json(command); }
    /// The whole reply, ok or not.
    std::string ask(const std::string& command) { return game->process().ask(command); }
    /// A file on one line.
    std::string textOf(std::size_t index = 0) const {
        return host::toJson(must(host::parseJson(readText(scene(index)))));
    }

    Scratch folder;
    Words arguments;
    std::optional<Pilot> game;
};

}  // namespace graft::test
