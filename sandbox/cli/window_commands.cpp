#include "cli/window_commands.hpp"

#include <graft/host/paths.hpp>
#include <graft/tools/members.hpp>

#include <array>

namespace graft::sandbox {
namespace {

tools::Reply replyFor(const host::Status& status) {
    return status ? tools::Reply(host::Value()) : status.error();
}

tools::Reply takeScreenshot(Display& display, const AskGame& ask, const std::string& file) {
    return replyFor(writeScreenshot(display, ask, host::pathFromUtf8(file)));
}

tools::Reply selectActor(Display& display, const AskGame& ask, const std::string& actor) {
    tools::Reply found = actor.empty() ? host::Value() : ask(tools::commandLine({"find", actor}));
    if (!found) {
        return found;
    }
    display.select(tools::textOf(*found, "handle"));
    return host::Value();
}

tools::Reply showPanel(Display& display, const AskGame& /*ask*/, const std::string& panel) {
    return replyFor(display.show(panel));
}

tools::Reply describeWindow(Display& display, const AskGame& /*ask*/, const std::string& /*word*/) {
    return display.describe();
}

constexpr auto windowTable = std::to_array<WindowCommand>({
    {"screenshot FILE", takeScreenshot},
    {"select [ACTOR]", selectActor},
    {"show PANEL", showPanel},
    {"window", describeWindow},
});

}  // namespace

tools::Reply WindowCommand::run(Display* display, const AskGame& ask,
                                const std::string& word) const {
    if (display == nullptr) {
        return host::Error{GRAFT_ERROR_UNSUPPORTED,
                           "this run has no window; with --screenshot it draws one off screen"};
    }
    return act(*display, ask, word);
}

std::span<const WindowCommand> windowCommands() {
    return windowTable;
}

host::Status writeScreenshot(Display& display, const AskGame& ask,
                             const std::filesystem::path& file) {
    // The game may have another working folder.
    std::error_code ignored;
    const tools::Reply checked = ask(
        tools::commandLine({"checkshot", host::utf8Of(std::filesystem::absolute(file, ignored))}));
    return checked ? display.screenshot(file) : checked.error();
}

}  // namespace graft::sandbox
