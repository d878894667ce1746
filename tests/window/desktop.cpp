#include "window/desktop.hpp"

#include <xcb/xcb.h>

#include <csignal>

namespace graft::test {
namespace {

template <class Reply>
using XReply = std::unique_ptr<Reply, void (*)(void*)>;
using XLink = std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)>;

/// `variable` is "DISPLAY=:NUMBER".
XLink linkToDisplay(const std::string& variable) {
    XLink link(xcb_connect(variable.substr(variable.find(':')).c_str(), nullptr), xcb_disconnect);
    if (xcb_connection_has_error(link.get()) != 0) {
        throw std::runtime_error("Xvfb does not answer");
    }
    return link;
}

xcb_atom_t atomOf(const XLink& link, std::string_view name) {
    const xcb_intern_atom_cookie_t asked =
        xcb_intern_atom(link.get(), 0, static_cast<std::uint16_t>(name.size()), name.data());
    return XReply<xcb_intern_atom_reply_t>(xcb_intern_atom_reply(link.get(), asked, nullptr),
                                           std::free)
        ->atom;
}

}  // namespace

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
    const XLink link = linkToDisplay(display_);
    xcb_client_message_event_t message{};
    message.response_type = XCB_CLIENT_MESSAGE;
    message.format = 32;
    message.window = static_cast<xcb_window_t>(std::stoul(window_));
    message.type = atomOf(link, "WM_PROTOCOLS");
    message.data.data32[0] = atomOf(link, "WM_DELETE_WINDOW");
    const xcb_void_cookie_t sent = xcb_send_event_checked(link.get(), 0, message.window, 0,
                                                          reinterpret_cast<const char*>(&message));
    ASSERT_EQ(xcb_request_check(link.get(), sent), nullptr);
}

std::string Desktop::readClipboard() {
    const XLink link = linkToDisplay(display_);
    const xcb_window_t reader = xcb_generate_id(link.get());
    xcb_create_window(link.get(), 0, reader,
                      xcb_setup_roots_iterator(xcb_get_setup(link.get())).data->root, 0, 0, 1, 1, 0,
                      XCB_WINDOW_CLASS_INPUT_ONLY, XCB_COPY_FROM_PARENT, 0, nullptr);
    const xcb_atom_t clipboard = atomOf(link, "CLIPBOARD");
    xcb_convert_selection(link.get(), reader, clipboard, atomOf(link, "UTF8_STRING"), clipboard,
                          XCB_CURRENT_TIME);
    xcb_flush(link.get());
    EXPECT_TRUE(eventually([&] {
        const XReply<xcb_generic_event_t> event(xcb_poll_for_event(link.get()), std::free);
        return event && XCB_SELECTION_NOTIFY == (event->response_type & 0x7fU);
    }));
    constexpr std::uint32_t mostWords = 1024;
    const xcb_get_property_cookie_t asked =
        xcb_get_property(link.get(), 0, reader, clipboard, XCB_ATOM_ANY, 0, mostWords);
    const XReply<xcb_get_property_reply_t> text(xcb_get_property_reply(link.get(), asked, nullptr),
                                                std::free);
    return {static_cast<const char*>(xcb_get_property_value(text.get())),
            static_cast<std::size_t>(xcb_get_property_value_length(text.get()))};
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
