// Where no hook or observer hears of a step, the host takes it together with others. Two games get
// the same random calls here, and one of them is kept from those short cuts.
#include "fixtures/tracer.hpp"
#include "support/herd_stage.hpp"

#include <array>
#include <random>

namespace graft::test {
namespace {

constexpr std::array motleyNames{"motley.Quiet",   "motley.Waking",   "motley.Starting",
                                 "motley.Rousing", "motley.Enabling", "motley.Ending",
                                 "motley.Mixed",   "motley.Hearing",  "motley.Extra"};

class MotleyGame : public Stage {
public:
    explicit MotleyGame(unsigned seed) : random_(seed) { load({"motley", "grump"}); }

    /// Observers hear of every arrival and departure, and with a plugin suspended each component
    /// has to be asked about.
    void forbidShortCuts() {
        start_ = Start::atOnce;  // It is the default, but a spawn that says so begins as a draft.
        const auto ignore = [](GraftWorld*, void*, const GraftObserverEvent*) -> GraftStatus {
            return GRAFT_OK;
        };
        for (const GraftObserverKind kind : {GRAFT_OBSERVE_ADDED, GRAFT_OBSERVE_REMOVED,
                                             GRAFT_OBSERVE_CREATED, GRAFT_OBSERVE_DESTROYED}) {
            for (const char* type : {"motley.Quiet", "motley.Extra", "motley.Hearing"}) {
                GraftObserver observer{};
                observer.structSize = sizeof(observer);
                observer.kind = kind;
                observer.type = idOf(type);
                observer.notify = ignore;
                must(detail::call<&GraftWorldApi::observe>(viewOf("motley").context(), &observer,
                                                           nullptr));
            }
        }
        host::World& other = runtime().createWorld();
        must(other.spawn({"grump.Grump"}));
        ASSERT_FALSE(other.step(1));
        trace();
    }

    /// It tells of a suspended plugin, which later frames do not.
    host::Status firstFrame() { return world().step(0.25); }

    /// Makes one call, and gives its outcome and all the hooks that it ran.
    Trace play() {
        const std::string result = call();
        Trace heard = trace();
        heard.push_back(result);
        return heard;
    }

    /// A save, but for the note that a suspended plugin will have to catch up.
    std::string state() const {
        std::string save = must(world().saveBytes(host::SaveFormat::json));
        const std::string_view note = "\"catchUp\": true,\n";
        return save.find(note) != std::string::npos ? save.erase(save.find(note), note.size())
                                                    : save;
    }

private:
    void TestBody() override {}

    std::size_t below(std::size_t bound) { return random_() % bound; }

    std::string call() {
        const GraftActor one = actors_[below(actors_.size())];
        const char* const name = motleyNames[below(motleyNames.size())];
        const bool on = below(2) == 0;
        switch (below(14)) {
            case 0:
            case 1:
            case 2:
                return spawnOne({.archetype = name, .active = below(4) != 0, .start = start_});
            case 3:
                return spawnOne({.archetype = name,
                                 .name = on ? "named" : "",
                                 .layer = below(2) == 0 ? "cellar" : "",
                                 .start = static_cast<Start>(below(3))});
            case 4:
                return outcome(world().destroy(one));
            case 5:
                return outcome(world().add(one, name));
            case 6:
                return outcome(on ? world().add(one, "motley.Extra")
                                  : world().remove(one, "motley.Extra"));
            case 7:
                return outcome(world().remove(one, name));
            case 8:
                return outcome(world().setEnabled(one, name, on));
            case 9:
                return outcome(world().send(one, "motley.Nudge"));
            case 10:
                return outcome(world().step(0.25));
            case 11:
                return outcome(world().setPresented(on ? "cellar" : "", below(4) != 0));
            default:
                return outcome(world().setActive(one, on));
        }
    }

    std::string spawnOne(const Spawn& spawn) {
        const host::Result<GraftActor> made = world().spawn(spawn);
        actors_[below(actors_.size())] = made ? *made : 0;
        return outcome(made);
    }

    std::mt19937 random_;
    Start start_ = Start::byDefault;
    std::array<GraftActor, 5> actors_{};
};

TEST(ShortCuts, RunTheSameHooksAndLeaveTheSameWorldAsTheLongWay) {
    constexpr unsigned seeds = isShortRun ? 2 : 10;
    std::size_t hooksHeard = 0;
    for (unsigned seed = 0; seed < seeds; ++seed) {
        MotleyGame quick(seed);
        MotleyGame slow(seed);
        slow.forbidShortCuts();
        ASSERT_TRUE(quick.firstFrame());
        ASSERT_FALSE(slow.firstFrame());
        for (int call = 0; call < 1500; ++call) {
            const Trace heard = quick.play();
            ASSERT_EQ(heard, slow.play()) << "seed " << seed << ", call " << call;
            hooksHeard += heard.size() - 1;
            if (call % 100 == 99) {
                ASSERT_EQ(quick.state(), slow.state()) << "seed " << seed << ", call " << call;
            }
        }
    }
    EXPECT_GT(hooksHeard, 500 * seeds);
}

using ShortCut = HerdStage;

TEST_F(ShortCut, OfAnAddStartsAWaitingScriptAsTheLongWayDoes) {
    load({"tracer_v1"});
    const auto hooksOfAnAdd = [&] {
        const GraftActor goat = spawn("herd.Goat", "x");
        must(typed().each([&](Actor, const herd::Butting&) {
            actor("tracer", goat).slots().add(tracer::Script{"S"});
        }));
        trace();
        must(world().add(goat, "herd.Brand"));
        Trace heard = trace();
        must(world().destroy(goat));
        return heard;
    };
    const Trace first = hooksOfAnAdd();  // The first of a type has to make its storage.
    EXPECT_EQ(first, (Trace{"x: S.start", "x: S.onActivate", "x: S.onEnable"}));
    EXPECT_EQ(hooksOfAnAdd(), first);
}

TEST_F(ShortCut, OverUnusedTickGroupsKnowsOfAnArchetypeThatOnlyASaveHas) {
    const GraftActor cow = breed(1).front().handle();
    std::string save = must(world().saveBytes(host::SaveFormat::json));
    for (const auto& [from, to] : {std::pair<std::string, std::string>("herd.Cow", "gone.Cow"),
                                   {"pre_physics", "post_update"}}) {
        ASSERT_TRUE(contains(save, from));
        for (std::size_t at = save.find(from); at != std::string::npos; at = save.find(from)) {
            save.replace(at, from.size(), to);
        }
    }
    must(world().openBytes(save, "save"));
    step(5);
    EXPECT_EQ(get(cow, "herd.Grazing", "ticks"), "5");
}

}  // namespace
}  // namespace graft::test
