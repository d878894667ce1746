#include "rig.hpp"
#include "support/scratch.hpp"
#include "targets.hpp"

#include <graft/host/json.hpp>
#include <graft/tools/tools.hpp>

#include <sstream>

namespace graft::fuzz {
namespace {

/// Not one that could reach a file outside the working folder, nor one that rightly takes long.
bool mayRun(std::string_view line) {
    line.remove_prefix(line.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    const host::Result<std::string> word = tools::takeWord(line);
    const std::string command = word ? *word : "";
    if (command == "also") {
        return mayRun(line);
    }
    const auto has = [](std::string_view text, const char* part) {
        return text.find(part) != std::string_view::npos;
    };
    if (has(command, "save") || has(command, "load") || has(command, "open") ||
        has(command, "schema")) {
        return !has(line, "/") && !has(line, "\\") && !has(line, "..");
    }
    const host::Result<std::string> count = tools::takeWord(line);
    return command != "step" || !count || tools::parseCount(*count).value_or(0) < 20;
}

class InFolder {
public:
    explicit InFolder(const std::filesystem::path& folder) {
        std::filesystem::current_path(folder);
    }
    InFolder(const InFolder&) = delete;
    InFolder& operator=(const InFolder&) = delete;
    ~InFolder() {
        std::error_code gone;
        std::filesystem::current_path(before_, gone);
    }

private:
    std::filesystem::path before_ = std::filesystem::current_path();
};

bool answerLines(std::string_view bytes) {
    const InFolder inFolder(emptiedFolder());
    test::writeText("./scene.json",
                    R"({"actors": [{"name": "cage", "archetype": "z.Cage"}, // Noted.
        {"name": "thing", "archetype": "k.Thing"}]})");
    Rig rig;
    must(rig.world().loadScene("scene.json"));
    tools::Tools tools(rig.runtime());
    must(tools.useWorld(rig.world(),
                        {.history = {.frames = 8, .interval = 4}, .play = tools::PlayOptions{}}));
    const std::unique_ptr<tools::Channel> channel = tools.connect();

    bool accepted = true;
    std::istringstream lines{std::string(bytes)};
    for (std::string line; std::getline(lines, line);) {
        if (mayRun(line)) {
            channel->send(line);
            const std::string reply = host::toJson(channel->receive({}).value());
            require(reply.find('\n') == std::string::npos, "a line gets one line");
            while (const std::optional<host::Value> more = channel->receive({})) {
                require(tools::isEvent(*more), "a line gets one reply");
            }
            must(host::parseJson(reply));
            accepted = accepted && reply.starts_with(R"({"ok":true)");
        }
    }
    rig.requireSound();
    return accepted;
}

std::vector<std::string> dialogues() {
    return {R"(spawn z.Guest "a guest"
set "a guest" z.Plain other "cage"
set thing k.Everything bag [{"name": "apple"}]
get thing k.Everything bag[0].name
add thing z.Note
enable thing z.Note false
remove thing z.Note
clone #1:1 twin
active twin false
destroy cage
savescene
reloadscene scene.json
unloadscene scene.json
loadscene scene.json
)",
            R"(send cage z.Ping {"word": "w"}
emit z.Ping
step 6
save game.json
rewind 3
replay 2
history
open game.json --force
play
timescale 2.5
pause true
step
stop
clock
)",
            R"(place z.Stone {"x": 1}
rename cage pen
also layer pen yard
peek yard false
undo
redo
join 7
peers
leave 7
savescene
)",
            R"(pool z.Stone 2 grow
acquire z.Stone s
detail s 2
components s
slots cage
resource z.Weather wind 3
present cellar false
count z.Stone
actors ca
hash
plugins
profile true actors
costs
report
faults
parked
purge
hold true
help
)"};
}

}  // namespace

Target consoleTarget() {
    return {"console", answerLines, dialogues};
}

}  // namespace graft::fuzz
