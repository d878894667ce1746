// Every key, and the input of peers.
#include "support/standard_stage.hpp"

#include <graft/plugins/core/buttons.hpp>

namespace graft::test {
namespace {

using core::Button;
using core::Key;

class CoreInput : public StandardStage {
protected:
    void loadCore() {
        linkEngine<core::Input, core::PeerInputs, core::Buttons, core::PeerButtons>({"core"});
    }

    Actor actorOf(std::uint64_t peer) const {
        const Actor actor = make("");
        must(actor.setPeer(peer));
        return actor;
    }

    void hold(std::string_view resource, std::string_view path, host::Value::List names) const {
        must(world().setResource(resource, path, std::move(names)));
    }

    /// The keys of the entries, which both resources must agree on.
    std::string entries() const {
        std::string inputs;
        std::string buttons;
        for (const auto& entry : engine().resource<core::PeerInputs>()->peers) {
            inputs += entry.first + " ";
        }
        for (const auto& entry : engine().resource<core::PeerButtons>()->peers) {
            buttons += entry.first + " ";
        }
        return inputs == buttons ? inputs : "they differ";
    }
};

TEST_F(CoreInput, AButtonIsPressedAndReleasedForOneFrameEach) {
    loadCore();
    const core::Buttons& buttons = core::buttonsOf(actorOf(0));
    hold("core.Buttons", "held", {"f11", "padLeft", "200"});
    frames();
    EXPECT_TRUE(buttons.wasPressed(Button::f11) && buttons.wasPressed(Button{200}));
    EXPECT_EQ(buttons.axis(Button::padLeft, Button::padRight), -1);
    hold("core.Buttons", "held", {"f11"});
    frames();
    EXPECT_TRUE(buttons.isHeld(Button::f11) && buttons.pressed.empty());
    EXPECT_TRUE(buttons.wasReleased(Button::padLeft));
    frames();
    EXPECT_TRUE(buttons.released.empty());
}

TEST_F(CoreInput, APeerHasEntriesFromJoiningToLeavingAlsoIfCoreComesLater) {
    must(world().addPeer(7));
    loadCore();
    EXPECT_EQ(entries(), "7 ");
    must(world().addPeer(UINT64_MAX));
    EXPECT_EQ(entries(), "18446744073709551615 7 ");
    reload("core");
    must(world().removePeer(7));
    EXPECT_EQ(entries(), "18446744073709551615 ");
    must(world().setResource("core.PeerInputs", "peers",
                             host::Value::Object{{"stranger", host::Value::Object{}}}));
    frames();
    EXPECT_EQ(entries(), "18446744073709551615 ");
}

TEST_F(CoreInput, EachActorGetsTheInputOfItsPeer) {
    loadCore();
    must(world().addPeer(7));
    must(world().addPeer(9));
    hold("core.Input", "held", {"a"});
    hold("core.PeerInputs", "peers.7.held", {"b"});
    hold("core.PeerButtons", "peers.7.held", {"keypad5"});
    *engine().resource<core::PeerInputs>()->find(9) = {.held = Key::c, .wheel = 2};
    frames();
    EXPECT_EQ(core::inputOf(actorOf(0)).pressed, Key::a);
    EXPECT_EQ(core::inputOf(actorOf(7)).pressed, Key::b);
    EXPECT_EQ(core::inputOf(actorOf(9)).pressed, Key::c);
    EXPECT_EQ(core::inputOf(actorOf(9)).wheel, 0);
    EXPECT_EQ(core::inputOf(actorOf(8)).held, Key{});
    EXPECT_TRUE(core::buttonsOf(actorOf(7)).wasPressed(Button::keypad5));
    EXPECT_FALSE(core::buttonsOf(actorOf(9)).isHeld(Button::keypad5));
    hold("core.PeerInputs", "peers.7.held", {});
    frames();
    EXPECT_EQ(core::inputOf(actorOf(7)).released, Key::b);
    EXPECT_EQ(core::inputOf(actorOf(9)).pressed, Key{});
}

TEST_F(CoreInput, ThePeersInputIsReplayedAndSaved) {
    loadCore();
    const ActorRef guest = actorOf(7);
    must(world().keepHistory());
    frames();
    must(world().addPeer(7));
    hold("core.PeerButtons", "peers.7.held", {"f1"});
    frames();
    engine().resource<core::PeerInputs>()->find(7)->held = Key::space;
    frames();
    must(world().rewind(3));
    EXPECT_EQ(entries(), "");
    EXPECT_FALSE(must(world().replay()).difference);
    restore(host::SaveFormat::json);
    EXPECT_EQ(core::inputOf(guest.in(engine())).pressed, Key::space);
    EXPECT_TRUE(core::buttonsOf(guest.in(engine())).isHeld(Button::f1));
}

}  // namespace
}  // namespace graft::test
