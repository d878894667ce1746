#include "window/desktop.hpp"

#include <xcb/xcb.h>

#include <csignal>

namespace graft::test {

Desktop::Desktop()
    : server_({"Xvfb", "-displayfd", "1", "-screen", "0", "2000x1200x24", "-dpi", "96", "-nolisten",
               "tcp", "-noreset"}) {
    if (!eventually([&] { return server_.output().ends_with('\n'); })) {
        throw std::runtime_error("Xvfb has not started: " + server_.errors());
    }
    display_ = "DISPLAY=:" + std::to_string(std::stoi(server_.output()));
}

Desktop::~Desktop() {
    game_.reset();
    server_.signal(SIGTERM);  // So that it removes its socket.
    server_.wait();
}

Words Desktop::environment() const {
    // No test is to depend on the machine's OpenGL, or to reach the user's input method or
    // speakers.
    return {display_,
            "SDL_RENDER_DRIVER=software",
            "SDL_FRAMEBUFFER_ACCELERATION=0",
            "SDL_AUDIODRIVER=dummy",
            "XMODIFIERS=@im=none",
            "DBUS_SESSION_BUS_ADDRESS=disabled:",
            "DBUS_SYSTEM_BUS_ADDRESS=disabled:"};
}

void Desktop::open(Words arguments, const Words& variables) {
    Words all = environment();
    all.insert(all.end(), variables.begin(), variables.end());
    game_.emplace(std::move(arguments), all);
    awaitWindow();
}

void Desktop::attach(const fs::path& path) {
    game_.emplace(Words{path}, environment(), "attach");
    awaitWindow();
}

void Desktop::awaitWindow() {
    awaitDraws(3);
    window_ = std::to_string(std::stol(mustRun(
        {display_, "xdotool", "search", "--sync", "--onlyvisible", "--class", "graft-sandbox"})));
    xdotool({"windowfocus", "--sync", window_});
}

void Desktop::awaitDraws(int count) {
    const auto draws = [&] { return numberOf(partOf(game().value("window"), {"draws"})); };
    const double enough = draws() + count;
    ASSERT_TRUE(eventually([&] { return draws() >= enough; }));
}

void Desktop::xdotool(Words words) {
    words.insert(words.begin(), {display_, "xdotool"});
    mustRun(std::move(words));
    awaitDraws(5);
}

void Desktop::moveTo(Point point) {
    xdotool({"mousemove", "--window", window_, std::to_string(point.x), std::to_string(point.y)});
}

void Desktop::click(const std::string& control) {
    moveTo(placeOn(control));
    xdotool({"click", "1"});
}

void Desktop::clickLast(const std::string& control) {
    moveTo(placeOn(control));
    mustRun({display_, "xdotool", "click", "1"});
}

void Desktop::drag(Point from, Point to, const std::string& button) {
    moveTo(from);
    xdotool({"mousedown", button});
    moveTo(to);
    xdotool({"mouseup", button});
}

void Desktop::type(const std::string& control, const std::string& text, const std::string& key) {
    click(control);
    xdotool({"key", "ctrl+a"});
    xdotool({"type", "--", text});
    xdotool({"key", key});
}

void Desktop::askToClose() {
    const std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> link(
        xcb_connect(display_.substr(display_.find(':')).c_str(), nullptr), xcb_disconnect);
    ASSERT_EQ(xcb_connection_has_error(link.get()), 0);
    const auto atom = [&](std::string_view name) {
        const xcb_intern_atom_cookie_t asked =
            xcb_intern_atom(link.get(), 0, static_cast<std::uint16_t>(name.size()), name.data());
        const std::unique_ptr<xcb_intern_atom_reply_t, void (*)(void*)> reply(
            xcb_intern_atom_reply(link.get(), asked, nullptr), std::free);
        return reply->atom;
    };
    xcb_client_message_event_t message{};
    message.response_type = XCB_CLIENT_MESSAGE;
    message.format = 32;
    message.window = static_cast<xcb_window_t>(std::stoul(window_));
    message.type = atom("WM_PROTOCOLS");
    message.data.data32[0] = atom("WM_DELETE_WINDOW");
    const xcb_void_cookie_t sent = xcb_send_event_checked(link.get(), 0, message.window, 0,
                                                          reinterpret_cast<const char*>(&message));
    ASSERT_EQ(xcb_request_check(link.get(), sent), nullptr);
}

bool Desktop::shows(const std::string& control) {
    return partOf(game().value("window"), {"controls"}).find(control) != nullptr;
}

std::vector<double> Desktop::areaOf(const std::string& control) {
    const host::Value window = game().value("window");
    std::vector<double> area;
    for (const host::Value& part : *partOf(window, {"controls", control}).as<host::Value::List>()) {
        area.push_back(numberOf(part));
    }
    return area;
}

Desktop::Point Desktop::placeOn(const std::string& control, double share) {
    const std::vector<double> area = areaOf(control);
    return {static_cast<int>(area[0] + share * area[2]), static_cast<int>(area[1] + area[3] / 2)};
}

Desktop::Point Desktop::placeOf(double x, double y) {
    const host::Value view = partOf(game().value("window"), {"view"});
    const double pixels = areaOf("viewport")[3] / numberOf(partOf(view, {"height"}));
    const Point middle = placeOn("viewport");
    return {middle.x + static_cast<int>((x - numberOf(partOf(view, {"x"}))) * pixels),
            middle.y - static_cast<int>((y - numberOf(partOf(view, {"y"}))) * pixels)};
}

}  // namespace graft::test
