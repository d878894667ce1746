// Queries of changes and rosters against a comparison of every actor, through random changes.
#include "support/property.hpp"
#include "support/scribe_stage.hpp"

#include <algorithm>
#include <optional>
#include <random>

namespace graft::test {
namespace {

class Scribbler : public ScribeStage {
public:
    Scribbler() {
        must(typed().pool("s.Page").create({.size = 20, .grows = true}));
        pages_ = spawnMany(300, "s.Page");
        actors_ = pages_;
        must(world().keepHistory({.frames = 16, .interval = 4}));
    }

    void play(std::uint32_t seed) {
        random_.seed(seed);
        change();
        // Each watcher looks at times of its own.
        for (Watcher& watcher : watchers_) {
            if (below(3) == 0) {
                step(static_cast<int>(below(2)));
                compare(watcher);
            }
        }
    }

    /// How often an actor was rightly left out, and how often one had changed.
    std::size_t skipped() const { return skipped_; }
    std::size_t changed() const { return changed_; }

private:
    using Ink = scribe::Ink;
    using Seal = scribe::Seal;

    struct State {
        int level = 0;
        bool live = false;
        bool enabled = false;
        bool sealed = false;
        bool operator==(const State&) const = default;
    };

    struct Watcher {
        Moment moment;
        std::map<GraftActor, State> seen;
        Roster<Ink> roster;
        host::Survey::Roster surveyed;
    };

    void TestBody() override {}

    unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }
    GraftActor anyone() {
        // Half of the time it is one of the latest, since those are the most varied.
        const std::size_t among = below(2) == 0 ? actors_.size() : 12;
        return actors_[actors_.size() - 1 - below(among)];
    }

    // Many of these are refused, as for an actor that is gone. That must not matter either.
    void change() {
        constexpr std::array archetypes{"s.Page", "s.Page",  "s.Letter", "s.Envelope",
                                        "",       "s.Novel", "s.Diary"};
        constexpr std::array components{"s.Ink", "s.Ink", "s.Seal", "s.Seal", "s.Brush", "s.Press"};
        const Actor actor = typed(anyone());
        switch (below(16)) {
            case 0:
            case 1:
                return note(typed().spawn({.archetype = archetypes[below(archetypes.size())],
                                           .layer = below(2) == 0 ? "attic" : ""}));
            case 2:
                return note(below(2) == 0 ? typed().acquire("s.Page") : typed().clone(actor));
            case 3:
            case 4:
                return perhapsInACallback([&, name = components[below(components.size())]] {
                    actor.fields().has(name) ? actor.fields().remove(name)
                                             : actor.fields().add(name);
                });
            case 5:
                return perhapsInACallback([&] { actor.destroy(); });
            case 6:
                below(2) == 0 ? actor.setActive(!actor.active())
                              : actor.setEnabled<Ink>(!actor.enabled<Ink>());
                return;
            case 7:
                return must(world().setPresented("attic", below(2) == 0));
            case 8:
                actor.fields().write("s.Ink", "level", static_cast<int>(below(1000)));
                return;
            case 9:
                actor.send(scribe::Dip{});
                return;
            case 10:
            case 11:
                *typed().resource<scribe::Errand>() = {static_cast<scribe::Way>(1 + below(6)),
                                                       actor};
                return step();
            case 12:
                if (Ink* ink = actor.get<Ink>()) {
                    ++ink->level;
                }
                return;
            case 13:
                return compact();
            default:
                return below(4) == 0 ? replaceEverything() : step();
        }
    }

    void note(Actor actor) {
        if (actor) {
            actors_.push_back(actor.handle());
        }
    }

    void perhapsInACallback(const std::function<void()>& action) {
        bool isDue = true;
        if (below(2) == 0) {
            must(typed().query().with<Ink>().each(
                [&](Actor) { std::exchange(isDue, false) ? action() : void(); }));
        }
        isDue ? action() : void();
    }

    /// Switches so many off that others move into their rows.
    void compact() {
        const bool half = below(2) == 0;
        for (std::size_t i = 0; i < pages_.size(); ++i) {
            typed(pages_[i]).setActive((i < pages_.size() / 2) == half);
        }
        step(8);
    }

    void replaceEverything() {
        switch (below(4)) {
            case 0:
                return restore();
            case 1:
                if (world().rewind(1 + below(3)) && below(2) == 0) {
                    must(world().replay());
                }
                return;
            case 2:
                must(runtime().reload({"scribe"}));
                return;
            default:
                // It goes there and back, since this test has the layout of the first version.
                must(rebuild({"scribe_v2"}));
                (void)world().set(anyone(), "s.Ink", "level", host::Value(-1));
                must(rebuild({"scribe_v1"}));
        }
    }

    std::map<GraftActor, State> byBruteForce() const {
        std::map<GraftActor, State> states;
        for (const GraftActor handle : actors_) {
            if (const Actor actor = typed(handle); actor.alive() && actor.has<Ink>()) {
                states[handle] = {actor.get<const Ink>()->level, actor.live(), actor.enabled<Ink>(),
                                  actor.has<Seal>()};
            }
        }
        return states;
    }

    void compare(Watcher& watcher) {
        const std::map<GraftActor, State> now = byBruteForce();
        const Handles queried = changedSince<Ink>(watcher.moment);
        const Handles sealed = changedSince<Seal, Ink>(watcher.moment);
        RC_ASSERT(handlesIn(survey().changedSince("s.Ink", watcher.moment)) == queried);
        Handles added;
        for (const auto& [actor, state] : now) {
            const auto seen = watcher.seen.extract(actor);
            if (!seen) {
                added.insert(actor);
            }
            if (!seen || seen.mapped() != state) {
                RC_ASSERT(queried.contains(actor));
                RC_ASSERT(sealed.contains(actor) == state.sealed);
                changed_ += seen ? 1U : 0U;
            }
        }
        skipped_ += now.size() - queried.size();
        Handles removed;
        for (const auto& [actor, state] : watcher.seen) {
            removed.insert(actor);
        }
        const auto changes = watcher.roster.update(world().view());
        survey().update(watcher.surveyed, "s.Ink");
        RC_ASSERT(handlesIn(changes.added) == added);
        RC_ASSERT(handlesIn(changes.removed) == removed);
        RC_ASSERT(changes.added.size() + changes.removed.size() == added.size() + removed.size());
        RC_ASSERT(handlesIn(watcher.surveyed.added()) == added);
        RC_ASSERT(handlesIn(watcher.surveyed.removed()) == removed);
        watcher.seen = now;
        watcher.moment = typed().now();
    }

    std::mt19937 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): it is seeded for each change
    std::vector<GraftActor> pages_;
    std::vector<GraftActor> actors_;
    std::array<Watcher, 2> watchers_;
    std::size_t skipped_ = 0;
    std::size_t changed_ = 0;
};

TEST(ChangesAndRosters, MissNothingThatBruteForceFinds) {
    std::size_t skipped = 0;
    std::size_t changed = 0;
    constexpr int runs = isShortRun ? 8 : 30;
    EXPECT_TRUE(holds(runs, 200, [&](const std::vector<std::uint32_t>& seeds) {
        Scribbler scribbler;
        for (const std::uint32_t seed : seeds) {
            scribbler.play(seed);
        }
        skipped += scribbler.skipped();
        changed += scribbler.changed();
    }));
    EXPECT_GT(changed, std::size_t{10} * runs) << "too little changes to show anything";
    EXPECT_GT(skipped, changed) << "too little is left out to show anything";
}

}  // namespace
}  // namespace graft::test
