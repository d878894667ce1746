#include "rig.hpp"
#include "support/raw_end.hpp"
#include "support/scratch.hpp"
#include "targets.hpp"

#include <graft/host/json.hpp>
#include <graft/tools/tools.hpp>

#include <algorithm>
#include <future>
#include <sstream>

namespace graft::fuzz {
namespace {

/// Not one that could reach a file outside the working folder, nor one that rightly takes long.
bool mayRun(std::string_view line) {
    line.remove_prefix(line.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    const host::Result<std::string> word = tools::takeWord(line);
    const std::string command = word ? *word : "";
    if (command == "also" || command == "amend" || (command == "in" && tools::takeWord(line))) {
        return mayRun(line);
    }
    const auto has = [](std::string_view text, const char* part) {
        return text.find(part) != std::string_view::npos;
    };
    if (has(command, "save") || has(command, "load") || has(command, "open") ||
        has(command, "schema") || has(command, "shot") || has(command, "asset")) {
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

/// `talk` gets the tools of a small game, and says whether all was accepted.
template <class Talk>
bool withGame(Talk talk) {
    const InFolder inFolder(emptiedFolder());
    test::writeText("./scene.json",
                    R"({"actors": [{"name": "cage", "archetype": "z.Cage"}, // Noted.
        {"name": "thing", "archetype": "k.Thing"}]})");
    Rig rig;
    must(rig.world().loadScene("scene.json"));
    tools::Tools tools(rig.runtime());
    must(tools.useWorld(rig.world(),
                        {.history = {.frames = 8, .interval = 4}, .play = tools::PlayOptions{}}));
    const bool accepted = talk(tools);
    rig.requireSound();
    return accepted;
}

bool answerLines(tools::Tools& tools, std::string_view bytes) {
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
            require(!reply.starts_with(R"({"ok":false,"error":"exception","message":"the command)"),
                    "no command throws");
            accepted = accepted && reply.starts_with(R"({"ok":true)");
        }
    }
    return accepted;
}

/// The first byte gives the size of the pieces in which the rest is written to a real socket.
bool answerStream(tools::Tools& tools, std::string_view bytes) {
    const std::size_t piece = bytes.empty() ? 1 : 1 + static_cast<unsigned char>(bytes.front());
    std::string sent;
    std::size_t lines = 0;
    std::istringstream input{std::string(bytes.substr(bytes.empty() ? 0 : 1))};
    for (std::string line; std::getline(input, line);) {
        if (mayRun(line) && line.find("detach") == std::string::npos &&
            line.find("\\u") == std::string::npos) {
            sent += line + "\n";
            ++lines;
        }
    }
    sent += "detach\nspawn z.Stone unheard\nhalf a li";

    must(tools.listen("game.sock"));
    test::RawEnd client = test::RawEnd::at("game.sock");
    std::future<std::vector<host::Value>> reading = std::async(std::launch::async, [&] {
        std::vector<host::Value> messages;
        for (std::string line; !(line = client.readLine()).empty();) {
            messages.push_back(must(host::parseJson(line)));
        }
        return messages;
    });
    const std::future<void> writing = std::async(std::launch::async, [&] {
        for (std::size_t start = 0; start < sent.size(); start += piece) {
            client.write(std::string_view(sent).substr(start, piece));
        }
    });
    while (reading.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
        tools.sleepUntil(std::chrono::steady_clock::now() + std::chrono::milliseconds(1));
    }
    std::vector<host::Value> replies = reading.get();
    std::erase_if(replies, tools::isEvent);
    require(replies.size() == lines + 1, "each line up to `detach` gets one reply");
    return std::ranges::all_of(
        replies, [](const host::Value& reply) { return static_cast<bool>(tools::replyIn(reply)); });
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
)",
            R"(subscribe log
subscribe reports
subscribe get thing k.Everything
status
types
type k.Everything
find cage
describe thing
page {"search": "g", "folded": ["cage"], "first": 1, "count": 5, "reveal": "thing"}
place z.Stone {"x": 1}
add #2:1 core.Shape
view {"width": 640, "height": 480, "x": 1, "y": 2, "zoom": 2, "selected": "#2:1", "colliders": true}
pick {"x": 1, "y": 0, "reach": 1}
step 3
seek 1
log 0
frametimes
in 1 also amend set thing k.Everything bag {"was": [], "now": [{"name": "fig"}]}
report lines
unsubscribe
)"};
}

}  // namespace

Target consoleTarget() {
    const auto run = [](std::string_view bytes) {
        return withGame([&](tools::Tools& tools) { return answerLines(tools, bytes); });
    };
    return {"console", run, dialogues};
}

Target linkTarget() {
    const auto run = [](std::string_view bytes) {
        return withGame([&](tools::Tools& tools) { return answerStream(tools, bytes); });
    };
    const auto seeds = [] {
        std::vector<std::string> streams = dialogues();
        for (char piece = 0; std::string & stream : streams) {
            stream.insert(0, 1, piece = static_cast<char>(piece + 7));
        }
        return streams;
    };
    return {"link", run, seeds};
}

}  // namespace graft::fuzz
