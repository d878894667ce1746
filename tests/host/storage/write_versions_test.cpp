// What counts as a change since a moment, and what does not.
#include "support/scribe_stage.hpp"

namespace graft::test {
namespace {

using scribe::Ink;
using scribe::Seal;
using scribe::Way;

class WriteVersions : public ScribeStage {
protected:
    using ScribeStage::ScribeStage;

    /// An actor with Ink and a Seal, of which the archetype may declare both, either or neither.
    GraftActor sealed(std::string_view archetype) {
        const GraftActor made = spawn(archetype);
        for (const char* component : {"s.Ink", "s.Seal"}) {
            if (!typed(made).fields().has(component)) {
                must(world().add(made, component));
            }
        }
        return made;
    }

    /// Which of the four ways to ask give the actor.
    std::string reportersOf(GraftActor actor, Moment moment) const {
        const std::array<host::Survey::Quantity, 1> level{{{"s.Ink", "level"}}};
        host::Survey::Samples samples;
        survey().sample("s.Seal", level, samples, moment);
        std::string names;
        for (const auto& [name, found] :
             {std::pair("query ", changedSince<Ink>(moment)),
              {"sibling ", changedSince<Seal, Ink>(moment)},
              {"survey ", handlesIn(survey().changedSince("s.Ink", moment))},
              {"sample ", handlesIn(samples.actors)}}) {
            names += found.contains(actor) ? name : "";
        }
        return names;
    }

    /// Whether `write` changes the actor's Ink, and is reported.
    testing::AssertionResult reports(GraftActor actor, const std::function<void()>& write) {
        const Moment moment = settle();
        const std::string before = get(actor, "s.Ink");
        if (const std::string early = reportersOf(actor, moment); !early.empty()) {
            return testing::AssertionFailure() << "before the write it is reported by " << early;
        }
        write();
        if (get(actor, "s.Ink") == before) {
            return testing::AssertionFailure() << "nothing was written";
        }
        const std::string reporters = reportersOf(actor, moment);
        return testing::AssertionResult(reporters == all) << "it is reported by " << reporters;
    }

    static constexpr std::string_view all = "query sibling survey sample ";
    static constexpr std::array shapes{"s.Letter", "s.Page", "s.Envelope", ""};
};

/// The parameter is the plugin's build: with today's headers, or with those of ABI 1.
class WritesOfAPlugin : public WriteVersions, public testing::WithParamInterface<const char*> {
protected:
    WritesOfAPlugin() : WriteVersions(GetParam()) {}
};

TEST_P(WritesOfAPlugin, FromASystemAreReported) {
    for (const char* shape : shapes) {
        const GraftActor target = sealed(shape);
        for (const Way way :
             {Way::get, Way::getMany, Way::set, Way::byName, Way::query, Way::optionalQuery}) {
            EXPECT_TRUE(reports(target,
                                [&] {
                                    *typed().resource<scribe::Errand>() = {way, typed(target)};
                                    step();
                                }))
                << shape << ", way " << static_cast<int>(way);
        }
    }
}

TEST_P(WritesOfAPlugin, FromATickHookAreReported) {
    for (const char* shape : shapes) {
        for (const char* writer : {"s.Quill", "s.Brush", "s.Press"}) {
            const GraftActor target = sealed(shape);
            must(world().add(target, writer));
            EXPECT_TRUE(reports(target, [&] { step(); })) << shape << ", " << writer;
            must(world().destroy(target));
        }
    }
    for (const char* archetype : {"s.Diary", "s.Newspaper"}) {
        const std::vector<GraftActor> many = spawnMany(700, archetype);
        must(world().setActive(many[100], false));
        for (const GraftActor target : {many[0], many[101], many[600], many[699]}) {
            EXPECT_TRUE(reports(target, [&] { step(); })) << archetype;
        }
    }
    const Moment moment = settle();
    step();
    EXPECT_EQ(changedSince<scribe::Quill>(moment).size(), 700U);
}

TEST_P(WritesOfAPlugin, FromAnotherHookAreReported) {
    for (const char* shape : shapes) {
        const GraftActor target = sealed(shape);
        EXPECT_TRUE(reports(target, [&] { must(typed(target).sendNow(scribe::Dip{})); })) << shape;
        EXPECT_TRUE(reports(target, [&] {
            must(world().send(target, "s.Dip"));
            step();
        })) << shape;
    }
}

TEST_P(WritesOfAPlugin, FromTheHookOfAnyEventAreReported) {
    const Actor other = typed(spawn("s.Envelope"));
    const Producers producers = typed().producers();
    for (const Actor target : {typed(spawn("s.Draft")), typed().spawn("s.Page", scribe::Blot{})}) {
        const Contact trigger{{target, 1, ColliderKind::trigger}, {other}};
        const Contact collision{{target}, {other}};
        must(target.subscribe<scribe::Dip>());
        const std::vector<std::function<void()>> events{
            [&] { must(target.set(Ink{3})); },
            [&] { must(producers.touch(trigger)); },
            [&] { must(producers.separate(trigger.first, trigger.second)); },
            [&] { must(producers.touch(collision)); },
            [&] { must(producers.separate(collision.first, collision.second)); },
            [&] {
                must(producers.correct(target, {1, 0, 0}));
            },
            [&] { must(producers.passMarker(target, "clip", "marker")); },
            [&] { must(producers.preview(scribe::Dip{})); },
            [&] { must(producers.endPreview()); },
            [&] { must(typed().emit(scribe::Dip{})); },
            [&] { target.sendAfter(0, scribe::Dip{}); },
            [&] { must(world().loadSceneText("{}", host::formatHandle(target.handle()))); }};
        for (const auto& raise : events) {
            SCOPED_TRACE(&raise - events.data());
            const Moment moment = settle();
            const int before = target.get<const scribe::Blot>()->calls;
            EXPECT_EQ(changedSince<scribe::Blot>(moment), Handles());
            raise();
            step();
            EXPECT_GT(target.get<const scribe::Blot>()->calls, before);
            EXPECT_TRUE(changedSince<scribe::Blot>(moment).contains(target.handle()));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(, WritesOfAPlugin, testing::Values("scribe_v1", "scribe_v3"));

TEST_F(WriteVersions, WritesOfTheEngineAreReported) {
    for (const char* shape : shapes) {
        const GraftActor target = sealed(shape);
        EXPECT_TRUE(reports(target, [&] { set(target, "s.Ink", "level", "7"); })) << shape;
        EXPECT_TRUE(reports(target, [&] { ++typed(target).get<Ink>()->level; })) << shape;
        EXPECT_TRUE(reports(target, [&] {
            must(typed().query().with<Seal>().each([](Actor, Ink& ink) { ++ink.level; }));
        })) << shape;
    }
}

TEST_F(WriteVersions, AnEditOfASceneIsReported) {
    const auto level = [](const std::string& number) {
        return R"({"actors": [{"name": "a", "archetype": "s.Letter", "components": {"s.Ink": )"
               R"({"level": )" +
               number + "}}}]}";
    };
    must(world().loadSceneText(level("1"), "level"));
    EXPECT_TRUE(reports(named("a"), [&] { must(world().reloadSceneText(level("2"), "level")); }));
}

TEST_F(WriteVersions, AWriteThroughAPointerFromBeforeTheMomentIsReported) {
    const GraftActor target = sealed("s.Letter");
    step();
    Ink* const ink = typed(target).get<Ink>();
    const Moment moment = typed().now();
    ink->level = 1;
    EXPECT_EQ(reportersOf(target, moment), all);
    step(3);
    EXPECT_EQ(reportersOf(target, moment), all);

    Moment inHook;
    must(world().add(target, "s.Reader"));
    set(target, "s.Reader", "mostPatience", "0");
    during(host::formatHandle(target) + ": too much ink", [&] {
        Ink* const held = typed(target).get<Ink>();
        inHook = typed().now();
        held->level = 0;
    });
    step(3);
    EXPECT_NE(inHook.value, 0U);
    EXPECT_EQ(reportersOf(target, inHook), all);
}

TEST_F(WriteVersions, ReadingAndIdleFramesAreNotReported) {
    std::vector<ActorRef> actors{typed(spawn("s.Novel"))};
    for (const char* shape : shapes) {
        actors.emplace_back(typed(sealed(shape)));
        must(world().add(actors.back().handle(), "s.Reader"));
    }
    must(world().keepHistory({.frames = 8, .interval = 2}));
    const Moment moment = settle();
    step(20);
    std::vector<const Ink*> values(actors.size());
    must(typed().getMany(actors.data(), actors.size(), values.data()));
    for (const ActorRef each : actors) {
        for (int time = 0; time < 2; ++time) {  // The second time it is looked up inline.
            EXPECT_NE(each.in(typed()).get<const Ink>(), nullptr);
        }
        EXPECT_EQ(each.in(typed()).fields().read("s.Ink", "level").number(), 0);
        EXPECT_EQ(get(each.handle(), "s.Ink", "level"), "0");
    }
    must(typed().query().with<Ink>().each([](Actor, const Seal&, const Ink*) {}));
    must(world().saveBytes(host::SaveFormat::json));
    EXPECT_NE(world().hash(), 0U);
    for (const ActorRef each : actors) {
        EXPECT_EQ(reportersOf(each.handle(), moment), "");
    }
    EXPECT_EQ(changedSince<scribe::Reader>(moment), Handles());
}

TEST_F(WriteVersions, AnyTickOfAnAbi1PluginCountsAsAWrite) {
    const GraftActor novel = spawn("s.Novel");
    must(rebuild({"scribe_v3"}));
    const Moment moment = settle();
    step();
    EXPECT_EQ(reportersOf(novel, moment), all);
    EXPECT_EQ(changedSince<scribe::Reader>(moment), Handles{novel});
}

TEST_F(WriteVersions, AWriteBringsOnlyItsNeighboursAlongAndOnlyForItsType) {
    const std::vector<GraftActor> letters = spawnMany(2000, "s.Letter");
    const Moment moment = settle();
    typed(letters[1000]).get<Ink>()->level = 1;
    const Handles changed = changedSince<Ink>(moment);
    EXPECT_TRUE(changed.contains(letters[1000]));
    EXPECT_LE(changed.size(), 512U);
    EXPECT_EQ(changedSince<Seal>(moment), Handles());
}

TEST_F(WriteVersions, CreationSwitchesAndOtherComponentsCountAsChanges) {
    for (const std::string shape : shapes) {
        const GraftActor target =
            typed().spawn({.archetype = shape, .layer = "attic"}, Ink{}, Seal{}).handle();
        const auto isReported = [&](const std::function<host::Status()>& change) {
            const Moment moment = settle();
            must(change());
            return changedSince<Ink>(moment).contains(target) &&
                   changedSince<Seal>(moment).contains(target);
        };
        for (const bool on : {false, true}) {
            EXPECT_TRUE(isReported([&] { return world().setActive(target, on); })) << shape;
            EXPECT_TRUE(isReported([&] { return world().setEnabled(target, "s.Ink", on); }))
                << shape;
            EXPECT_TRUE(isReported([&] { return world().setPresented("attic", on); })) << shape;
        }
        EXPECT_TRUE(isReported([&] { return world().add(target, "s.Reader"); })) << shape;
        EXPECT_TRUE(isReported([&] { return world().remove(target, "s.Reader"); })) << shape;
        const Moment moment = settle();
        EXPECT_EQ(reportersOf(typed().clone(typed(target)).handle(), moment), all) << shape;
    }
}

TEST_F(WriteVersions, AnInstanceThatAPoolHandsOutAgainIsReported) {
    must(typed().pool("s.Letter").create({.size = 1}));
    must(typed().acquire("s.Letter", Ink{5}).destroy());
    const Moment moment = settle();
    EXPECT_EQ(changedSince<Ink>({}), Handles());
    EXPECT_EQ(reportersOf(typed().acquire("s.Letter").handle(), moment), all);
}

TEST_F(WriteVersions, AWriteIsStillReportedAfterCompactionHasMovedItsActor) {
    const std::vector<GraftActor> pages = spawnMany(1000, "s.Page");
    const GraftActor last = pages.back();
    must(world().add(last, "s.Seal"));
    step();
    for (std::size_t i = 0; i < 200; ++i) {
        must(world().destroy(pages[i]));
    }
    const Moment moment = settle();
    Ink* const before = typed(last).get<Ink>();
    before->level = 1;
    step(8);
    ASSERT_NE(typed(last).get<const Ink>(), before);
    EXPECT_EQ(reportersOf(last, moment), all);
}

TEST_F(WriteVersions, EverythingHasChangedAfterAReloadOrARestoreAndWhatDiffersAfterARewind) {
    const GraftActor page = sealed("s.Page");
    must(world().keepHistory());
    step(3);
    const auto changesAll = [&](const std::function<void()>& event) {
        const Moment moment = settle();
        event();
        step(2);
        return survey().changedSince("s.Ink", moment) == std::vector{page} &&
               survey().changedSince("s.Ink", settle()).empty();
    };
    EXPECT_FALSE(changesAll([&] { must(world().rewind(2)); }));
    must(world().keepHistory({.interval = 1}));
    step(2);
    typed(page).get<Ink>()->level += 1;
    const std::uint64_t written = world().frame();
    EXPECT_TRUE(changesAll([&] { must(world().rewind(world().frame() - written + 1)); }));
    EXPECT_TRUE(changesAll([&] { restore(); }));
    EXPECT_TRUE(changesAll([&] { must(runtime().reload({"scribe"})); }));
    EXPECT_TRUE(changesAll([&] { must(rebuild({"scribe_v2"})); }));
}

TEST_F(WriteVersions, EachWorldHasItsOwnAndTakesAStrangeMomentForTheEarliest) {
    host::World& second = runtime().createWorld();
    const host::Survey other(second);
    const GraftActor here = spawn("s.Page");
    const GraftActor there = must(second.spawn({"s.Page"}));
    must(second.step(0.1));
    const Moment mine = settle();
    const Moment theirs = other.now();
    set(here, "s.Ink", "level", "1");
    EXPECT_TRUE(other.changedSince("s.Ink", theirs).empty());
    step();
    EXPECT_EQ(other.changedSince("s.Ink", mine), std::vector{there});
    for (const Moment strange : {Moment{}, theirs, Moment{UINT64_MAX}}) {
        EXPECT_EQ(survey().changedSince("s.Ink", strange), std::vector{here});
    }
    EXPECT_TRUE(survey().changedSince("s.Unknown", {}).empty());
}

class Rosters : public ScribeStage {
protected:
    /// Those added, and those removed.
    using Difference = std::pair<Handles, Handles>;

    /// Of both kinds of roster, which must agree.
    Difference update() {
        const auto [added, removed] = roster_.update(world().view());
        survey().update(surveyed_, "s.Ink");
        Difference found{handlesIn(added), handlesIn(removed)};
        EXPECT_EQ(found, Difference(handlesIn(surveyed_.added()), handlesIn(surveyed_.removed())));
        return found;
    }

private:
    Roster<Ink> roster_;
    host::Survey::Roster surveyed_;
};

TEST_F(Rosters, TellWhoHasGainedOrLostAComponentOnce) {
    const GraftActor page = spawn("s.Page");
    const GraftActor envelope = spawn("s.Envelope");
    EXPECT_EQ(update(), Difference({page}, {}));
    EXPECT_EQ(update(), Difference());
    must(world().add(envelope, "s.Ink"));
    must(world().remove(page, "s.Ink"));
    must(world().destroy(spawn("s.Page")));
    EXPECT_EQ(update(), Difference({envelope}, {page}));
    must(world().setActive(envelope, false));
    step();
    EXPECT_EQ(update(), Difference());
    must(typed().query().includeInactive().each([&](Actor actor, const Ink&) {
        must(actor.destroy());
        EXPECT_EQ(update(), Difference({}, {envelope}));
    }));
    step();
    EXPECT_EQ(update(), Difference());
}

TEST_F(Rosters, LeaveOutDraftsAndIdleInstances) {
    must(typed().pool("s.Page").create({.size = 2}));
    Builder builder = typed().build({.archetype = "s.Page"});
    EXPECT_EQ(update(), Difference());
    const GraftActor built = builder.commit().handle();
    const GraftActor first = typed().acquire("s.Page").handle();
    EXPECT_EQ(update(), Difference({built, first}, {}));
    must(world().destroy(first));
    const GraftActor second = typed().acquire("s.Page").handle();
    EXPECT_EQ(update(), Difference({second}, {first}));
}

TEST_F(Rosters, GoOnThroughReloadsAndRestoresAndCountAParkedComponentAsLost) {
    const GraftActor page = spawn("s.Page");
    const std::string save = must(world().saveBytes(host::SaveFormat::snapshot));
    const GraftActor later = spawn("s.Letter");
    update();
    must(rebuild({"scribe_v2"}));
    EXPECT_EQ(update(), Difference());
    must(world().openBytes(save, "save"));
    EXPECT_EQ(update(), Difference({}, {later}));
    must(runtime().unload("scribe"));
    EXPECT_EQ(update(), Difference({}, {page}));
    must(runtime().load("scribe"));
    EXPECT_EQ(update(), Difference({page}, {}));
}

TEST_F(Rosters, RefuseWhatIsNoComponentAndARosterThatIsClosed) {
    Roster<scribe::Errand> errands;
    EXPECT_EQ(errands.update(typed()).added.size(), 0U);
    EXPECT_EQ(typed().lastError(), "s.Errand is not a component");

    GraftWorld* const context = typed().context();
    const GraftQueriesApi& queries = *graftLookupOf(context)->extensions->queries;
    GraftRoster roster = 0;
    GraftRosterChanges changes{sizeof(changes), nullptr, 0, nullptr, 0};
    EXPECT_EQ(queries.updateRoster(context, typeId<Ink>(), &roster, &changes), GRAFT_OK);
    EXPECT_EQ(queries.closeRoster(context, roster), GRAFT_OK);
    EXPECT_EQ(queries.closeRoster(context, roster), GRAFT_OK);
    EXPECT_EQ(queries.updateRoster(context, typeId<Ink>(), &roster, &changes),
              GRAFT_ERROR_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace graft::test
