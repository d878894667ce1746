// The panels in a Dear ImGui context of the test's own, of whichever version, with no window.
#include "support/pilot.hpp"
#include "support/stage.hpp"

#include <graft/panels/panels.hpp>
#include <graft/panels/ui_context.hpp>
#include <graft/tools/tools.hpp>

#include <imgui.h>

#include <deque>

namespace graft::test {
namespace {

/// As a distant game: each message goes through JSON, and lines run only when `deliver` is called.
class DistantChannel final : public tools::Channel {
public:
    explicit DistantChannel(tools::Tools& tools) : game_(tools.connect()) {}

    void send(std::string line) override { lines_.push_back(std::move(line)); }
    std::optional<host::Value> receive(std::chrono::milliseconds timeout) override {
        const std::optional<host::Value> message = game_->receive(timeout);
        return message ? std::optional(must(host::parseJson(host::toJson(*message)))) : message;
    }
    unsigned connection() const override { return 1; }
    std::string problem() const override { return ""; }

    void deliver() {
        for (std::string& line : std::exchange(lines_, {})) {
            game_->send(std::move(line));
        }
    }

private:
    std::unique_ptr<tools::Channel> game_;
    std::deque<std::string> lines_;
};

/// The parameter is the number of frames from one delivery to the next, or zero for a local game.
class OwnContext : public Stage, public testing::WithParamInterface<int> {
protected:
    OwnContext() : Stage({.standardDirectory = inBuild("lib/graft/plugins")}) {
        ImGuiIO& io = ImGui::GetIO();
        io.IniFilename = nullptr;
        io.DisplaySize = {1600, 1400};
        io.ConfigDragClickToInputText = true;
#if IMGUI_VERSION_NUM >= 19200
        io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
#else
        io.Fonts->Build();
#endif
#if IMGUI_VERSION_NUM < 18700
        io.KeyMap[ImGuiKey_Enter] = '\r';
#endif
#ifdef IMGUI_HAS_DOCK
        io.ConfigFlags |= ImGuiConfigFlags_DockingEnable;
#endif
        install("skills_v1", directory(), "");
        load({"witness", "everyday_v1"});
        scene(R"({"name": "hero", "components": {"w.Stats": {}, "w.Odd": {}, "e.Node": {}}},
                 {"name": "rich", "components": {"e.Standard": {}, "s.Caster": {}, "core.Shape": {},
                                                 "core.Transform": {}}})");
        must(tools.useWorld(world()));
        panels.context().keepMarks();
        rest();
    }

    std::unique_ptr<tools::Channel> openChannel() {
        if (GetParam() == 0) {
            return tools.connect();
        }
        auto channel = std::make_unique<DistantChannel>(tools);
        distant_ = channel.get();
        return channel;
    }

    void frame() {
        if (distant_ != nullptr && ImGui::GetFrameCount() % GetParam() == 0) {
            distant_->deliver();
        }
        tools.update();
        (void)tools.step(1.0 / 60);
        ImGui::GetIO().DeltaTime = 0.1F;
        ImGui::NewFrame();
        panels.drawWindows();
        ImGui::Render();
    }

    void rest() {
        for (int frames = 0; frames < 5 * (GetParam() + 1); ++frames) {
            frame();
        }
    }

    bool shows(const std::string& control) {
        return panels.context().marks(1).find(control) != nullptr;
    }

    ImVec2 placeOn(const std::string& control, float share = 0.5F) {
        const host::Value marks = panels.context().marks(1);
        const host::Value::List& area = *partOf(marks, {control}).as<host::Value::List>();
        const auto part = [&](std::size_t i) { return static_cast<float>(numberOf(area[i])); };
        return {part(0) + share * part(2), part(1) + part(3) / 2};
    }

    void mouse(ImVec2 place, bool isDown, int button = 0) {
#if IMGUI_VERSION_NUM >= 18700
        ImGui::GetIO().AddMousePosEvent(place.x, place.y);
        ImGui::GetIO().AddMouseButtonEvent(button, isDown);
#else
        ImGui::GetIO().MousePos = place;
        ImGui::GetIO().MouseDown[button] = isDown;
#endif
        frame();
    }

    void click(const std::string& control, float share = 0.5F, int button = 0) {
        const ImVec2 place = placeOn(control, share);
        for (const bool isDown : {false, false, true, false}) {
            mouse(place, isDown, button);
        }
        rest();
    }

    void type(const std::string& control, const char* text) {
        click(control);
        ImGui::GetIO().AddInputCharactersUTF8(text);
        rest();
        for (const bool isDown : {true, false}) {
#if IMGUI_VERSION_NUM >= 18700
            ImGui::GetIO().AddKeyEvent(ImGuiKey_Enter, isDown);
#else
            ImGui::GetIO().KeysDown['\r'] = isDown;
#endif
            frame();
        }
        rest();
    }

    std::string lastExchange() {
        const panels::UiContext::Exchange& last = panels.context().exchanges().back();
        return last.line + ": " + (last.reply ? host::toJson(*last.reply) : outcome(last.reply));
    }

private:
    std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context_{ImGui::CreateContext(),
                                                                    ImGui::DestroyContext};
    DistantChannel* distant_ = nullptr;

protected:
    tools::Tools tools{runtime()};
    panels::Panels panels{openChannel()};
};

TEST_P(OwnContext, TheInspectorEditsWhatIsSelected) {
    click("actor hero");
    type("w.Stats hp", "2.5");
    type("w.Stats rival", "rich");
    click("w.Stats bag add");
    click("w.Stats bag open", 0.05F);
    click("w.Stats bag[0] open", 0.05F);
    type("w.Stats bag[0].name", "a long name, 100% of it, which outgrows the field's buffer");
    click("e.Node next");
    click("e.Node next.next");
    type("e.Node next.next.weight", "4");
    type("name", "heroine");
    EXPECT_EQ(get(named("heroine"), "w.Stats"),
              R"({"hp":2.5,"level":1,"mood":"calm","bag":[{"name":"a long name, 100% of it, which )"
              R"(outgrows the field's buffer","weight":0.0}],"rival":"#1:1"})");
    EXPECT_EQ(get(named("heroine"), "e.Node", "next.next.weight"), "4");
}

TEST_P(OwnContext, ADragLosesNoneOfItsWayWhileTheGameIsYetToAnswer) {
    click("actor hero");
    ImVec2 place = placeOn("w.Stats level", 0.1F);
    for (const bool isDown : {false, false, true, true}) {
        mouse(place, isDown);
    }
    for (int move = 0; move < 20; ++move) {
        place.x += 10;
        mouse(place, true);
    }
    mouse(place, false);
    rest();
    EXPECT_EQ(get(named("hero"), "w.Stats", "level"), "41");
}

TEST_P(OwnContext, TheSliderRewindsAndAFieldsMenuSaysWhoChangedIt) {
    click("actor hero");
    const std::uint64_t unedited = world().frame();
    type("w.Stats hp", "3");
    click("w.Stats hp name", 0.5F, 1);
    click("menu who");
    EXPECT_TRUE(contains(lastExchange(), R"("hook":"outside input")"));
    EXPECT_TRUE(shows("past frame"));

    click("history", 0.05F);
    EXPECT_LT(world().frame(), unedited);
    EXPECT_EQ(get(named("hero"), "w.Stats", "hp"), "10.0");
    click("Replay");
    EXPECT_FALSE(tools.isHeld());
}

TEST_P(OwnContext, EveryPanelIsDrawnThroughAReloadThatChangesLayoutsAndAFault) {
    click("actor rich");
    install("everyday_v2", directory());
    must(runtime().reload());
    click("Resources");
    type("w.Tally count", "12");
    EXPECT_EQ(host::toJson(must(world().getResource("w.Tally", "count"))), "12");
    click("Environment");
    EXPECT_TRUE(shows("look lights"));
    click("Console");
    type("command", "set hero w.Odd maybe 13");
    EXPECT_TRUE(contains(host::toJson(panels.notices()), "unlucky"));
    click("Plugins");
    click("resume witness");
    EXPECT_FALSE(contains(host::toJson(must(tools.run("plugins"))), "suspended"));
    click("Profile");
    EXPECT_EQ(outcome(tools.run("costs")), "ok");
    click("Build");
    EXPECT_TRUE(contains(outcome(tools.run("costs")), "nothing is measured"));
}

TEST_P(OwnContext, TheListAsksOnlyForTheRowsInViewAndFindsTheSelection) {
    for (int i = 0; i < 5000; ++i) {
        spawn("w.Dummy");
    }
    spawn("w.Dummy", "last");
    rest();
    EXPECT_EQ(panels.countListed(), 5003U);
    EXPECT_FALSE(shows("actor last"));
    panels.context().select(tools.handleOf(named("last")));
    rest();
    EXPECT_TRUE(shows("actor last"));
    EXPECT_FALSE(shows("actor hero"));
}

INSTANTIATE_TEST_SUITE_P(Panels, OwnContext, testing::Values(0, 3));

}  // namespace
}  // namespace graft::test
