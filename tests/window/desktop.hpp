#pragma once

#include "support/pilot.hpp"

#include <optional>

namespace graft::test {

/// An X server of the test's own, the sandbox in a window there, and a user's hands.
class Desktop : public testing::Test {
protected:
    struct Point {
        int x = 0;
        int y = 0;
    };

    Desktop();
    ~Desktop() override;

    /// What a program needs to find this desktop.
    Words environment() const;

    /// Starts the sandbox, and waits for its window. `variables` replace those of `environment`.
    void open(Words arguments, const Words& variables = {});
    /// The same for a window on a game that listens.
    void attach(const fs::path& path);
    Pilot& game() { return *game_; }

    /// Each sends real events, and waits until the window has dealt with them.
    void xdotool(Words words);
    void moveTo(Point point);
    void click(const std::string& control);
    void drag(Point from, Point to, const std::string& button = "1");
    /// Clicks a field, replaces its text, and presses a key.
    void type(const std::string& control, const std::string& text,
              const std::string& key = "Return");
    /// As a window manager does, for a click on the window's cross. It does not wait.
    void askToClose();
    /// For a control that closes the window. It does not wait either.
    void clickLast(const std::string& control);

    /// As another program would paste it.
    std::string readClipboard();

    /// In the window: a place across a control, and where a point of the World is shown.
    Point placeOn(const std::string& control, double share = 0.5);
    Point placeOf(double x, double y);
    bool shows(const std::string& control);
    const std::string& windowId() const { return window_; }

private:
    std::vector<double> areaOf(const std::string& control);
    void awaitDraws(int count);
    void awaitWindow();

    Process server_;
    std::string display_;
    std::string window_;
    std::optional<Pilot> game_;
};

}  // namespace graft::test
