// The flow of the game: the title, entering and leaving levels, checkpoints, and the ending.
//
// game.json and hero.json are persistent. Each other scene is switched to, and so ends the one
// before it.
#include "quest_parts.hpp"

namespace platformer {
namespace {

using graft::Flow;
using graft::core::Input;
using graft::core::ScreenText;

/// The demo has a slot of its own, so that it never overwrites a player's game.
const char* slotOf(graft::World world) {
    return world.resource<Session>()->isDemo ? "demo" : "game";
}

void dismissHero(graft::World world) {
    if (const Actor hero = heroOf(world)) {
        world.flow().unloadScene(hero.scene());
    }
}

/// Shows the title as the game starts, and again when the player asks for it.
struct Director {
    // With a level on the command line too, that level is played.
    void update(Actor self, const Tick& tick, graft::Resource<Input> input,
                graft::Resource<Session> session) const {
        const graft::World world = self.world();
        const bool wantsToLeave = input->wasPressed(session->isDemo ? ~Key{} : leaving);
        if (tick.frame == 1 ? !world.find("entrance") && !world.find("menu")
                            : heroOf(world) && wantsToLeave) {
            world.flow().switchScene("title.json");
        }
    }

    static constexpr Key leaving = Key::escape | Key::padBack;
};
GRAFT_TYPE(Director, "quest.Director");

struct Menu {
    std::string firstLevel;
    float secondsToDemo = 4;
    bool canContinue = false;
    /// A new game saves over the old one at its first flag, so it takes a second key.
    bool hasWarned = false;

    void start(Actor self) const {
        dismissHero(self.world());
        self.world().flow().findSlot("game");
    }

    void update(Actor self, const Tick& tick, ScreenText& label, graft::Resource<Input> input) {
        const Flow flow = self.world().flow();
        canContinue = canContinue || flow.outcome(Flow::Kind::findSlot).succeeded();
        if (flow.outcome(Flow::Kind::open).failed()) {
            canContinue = false;
        }
        label.text = hasWarned ? "Enter again: replace the saved game\n" : "Enter: new game\n";
        label.text += canContinue ? "C: continue\nEscape: quit" : "Escape: quit";

        const bool wantsNewGame = input->wasPressed(Key::enter | Key::padSouth);
        secondsToDemo -= hasWarned ? 0 : tick.dt;
        if (input->wasPressed(Key::c | Key::padWest) && canContinue) {
            flow.open("game");
        } else if (input->wasPressed(Key::escape)) {
            flow.quit();
        } else if (wantsNewGame && canContinue && !hasWarned) {
            hasWarned = true;
        } else if (wantsNewGame || secondsToDemo <= 0) {
            self.world().resource<Session>()->isDemo = secondsToDemo <= 0;
            flow.switchScene(firstLevel);
        }
    }
};
GRAFT_TYPE(Menu, "quest.Menu");

/// Puts the hero at the start of a level, and first loads the hero if there is none.
struct Entrance {
    graft::Sequence sequence;

    void update(Actor self, const Tick& tick, const Transform& at) {
        const Actor hero = heroOf(self.world());
        sequence.run(self, tick, [&](graft::Steps& steps) {
            if (steps.once("call") && !hero) {
                self.world().flow().loadScene("hero.json");
            }
            if (steps.waitUntil("greet", static_cast<bool>(hero))) {
                hero.set(Transform{.position = at.position});
                hero.get<Body>()->velocity = {};
                self.log("to " + std::string(self.scene()));
            }
        });
    }
};
GRAFT_TYPE(Entrance, "quest.Entrance");

/// Heals the hero, and saves the whole World.
struct Checkpoint {
    bool isReached = false;

    void onTrigger(Actor self, const graft::Trigger& trigger) {
        auto* health = trigger.other.get<Health>();
        if (isReached || health == nullptr || health->hp == 0) {
            return;
        }
        isReached = true;
        health->hp = health->maximum;
        ++self.get<Sprite>()->frame;
        playSound(self.world(), "fanfare.wav");
        self.world().flow().save(slotOf(self.world()));
    }
};
GRAFT_TYPE(Checkpoint, "quest.Checkpoint");

/// Takes a defeated hero back to the last checkpoint, or to the title if none was saved.
struct Respawn {
    bool hasCheckpoint = false;

    void update(Actor self, const Tick& /*tick*/) {
        const Flow flow = self.world().flow();
        // A World that was just opened holds neither outcome of `save`, but one of `open`.
        hasCheckpoint = hasCheckpoint || flow.outcome(Flow::Kind::save).succeeded() ||
                        flow.outcome(Flow::Kind::open).succeeded();
        if (flow.outcome(Flow::Kind::open).failed()) {
            flow.switchScene("title.json");
        }
    }

    void onMessage(Actor self, const graft::Message& message) const {
        if (message.as<Defeated>() == nullptr) {
            return;
        }
        self.log("is defeated");
        if (hasCheckpoint) {
            self.world().flow().open(slotOf(self.world()));
        } else {
            self.world().flow().switchScene("title.json");
        }
    }
};
GRAFT_TYPE(Respawn, "quest.Respawn");

struct Exit {
    std::string to;

    void onTrigger(Actor self, const graft::Trigger& trigger) const {
        if (visitorOf(trigger) != nullptr) {
            self.world().flow().switchScene(to);
        }
    }
};
GRAFT_TYPE(Exit, "quest.Exit");

struct Ending {
    float secondsLeft = 5;

    void start(Actor self) const {
        const auto* inventory = heroOf(self.world()).get<const Inventory>();
        const std::string coins =
            std::to_string(inventory != nullptr ? inventory->count("coin") : 0);
        self.get<ScreenText>()->text = "The crown is yours,\nand " + coins + " coins";
        self.log("with " + coins + " coins");
        playSound(self.world(), "fanfare.wav");
        dismissHero(self.world());
    }

    void update(Actor self, const Tick& tick) {
        secondsLeft -= tick.dt;
        if (secondsLeft <= 0) {
            self.world().flow().switchScene("title.json");
        }
    }
};
GRAFT_TYPE(Ending, "quest.Ending");

}  // namespace
}  // namespace platformer

GRAFT_PLUGIN(plugin, "quest", "1.0.0") {
    using namespace platformer;
    plugin.dependsOn("core", "1.0");
    plugin.dependsOn("physics", "1.0");
    plugin.dependsOn("hero", "1.0");
    plugin.uses<Input>();
    plugin.uses<Body>();
    plugin.uses<Session>();
    plugin.uses<Health>();
    plugin.uses<Inventory>();
    plugin.uses<Defeated>();

    plugin.component<Director>();
    plugin.component<Menu>();
    plugin.component<Entrance>();
    plugin.component<Checkpoint>().needs<Sprite>();
    plugin.component<Respawn>();
    plugin.component<Exit>();
    plugin.component<Ending>().needs<ScreenText>();
    describeItems(plugin);
}
