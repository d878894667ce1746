#include "support/standard_stage.hpp"

#include <limits>

namespace graft::test {
namespace {

using core::Key;
using core::Parent;
using core::Transform;

class Core : public StandardStage {
protected:
    Core() {
        linkEngine<Transform, Parent, core::Shape, core::Light, core::Input, core::Environment>(
            {"core"});
    }

    Actor child(std::string_view name, Actor parent, const Transform& local = {}) const {
        return make(name, local, Parent{parent});
    }

    static Vec3 placeOf(Actor actor) { return actor.get<const Parent>()->world.position; }
};

TEST_F(Core, AChildIsPlacedThroughAllItsAncestorsFromItsCreationOn) {
    const Actor ship = make("ship", Transform{{10, 0, 1}, {0, 0, 90}, {2, 2, 2}});
    const Actor turret = child("turret", ship, {.position = {1, 0, 0}, .rotation = {90, 0, 0}});
    const Actor muzzle = child("muzzle", turret, {.position = {0, 1, 0}});
    EXPECT_TRUE(isNear(placeOf(turret), {10, 2, 1}));
    EXPECT_TRUE(isNear(placeOf(muzzle), {10, 2, 3}));
    EXPECT_TRUE(isNear(muzzle.get<Parent>()->world.rotation, {90, 0, 90}));
    EXPECT_EQ(muzzle.get<Parent>()->world.scale, (Vec3{2, 2, 2}));

    ship.get<Transform>()->position.x = 20;
    EXPECT_TRUE(isNear(core::worldTransform(muzzle).position, {20, 2, 3}));
    frames();
    EXPECT_TRUE(isNear(placeOf(muzzle), {20, 2, 3}));
}

TEST_F(Core, ACombinedRotationTurnsAsItsPartsDoAlsoAtThePoles) {
    const std::vector<Vec3> turns{
        {0, 0, 30}, {10, 20, 30}, {0, 90, 0}, {-120, -90, 45}, {180, 0, 0}};
    for (const Vec3 outer : turns) {
        for (const Vec3 inner : turns) {
            const Vec3 point{1, 2, 3};
            EXPECT_TRUE(isNear(core::rotated(point, core::combinedRotation(outer, inner)),
                               core::rotated(core::rotated(point, inner), outer), 1e-3F));
            const Transform space{inner, outer, {2, -1, 0.5F}};
            EXPECT_TRUE(
                isNear(core::intoSpace(space, core::fromSpace(space, point)), point, 1e-3F));
        }
    }
}

TEST_F(Core, AChildMayComeBeforeItsParentInAScene) {
    scene(
        R"({"name": "hat", "components": {"core.Transform": {}, "core.Parent": {"actor": "head"}}},
             {"name": "head", "components": {"core.Transform": {"position": {"y": 2}}}})");
    EXPECT_EQ(placeOf(engine().find("hat")), (Vec3{0, 2, 0}));
}

TEST_F(Core, AChildRunsOnWhileItsParentIsInactiveOrWithheld) {
    const Actor ship = engine().spawn({.name = "ship", .layer = "sea"}, Transform{});
    const Actor gull = child("gull", ship);
    must(gull.fields().add("w.Late"));
    must(ship.setActive(false));
    frames();
    must(ship.setActive(true));
    must(engine().setPresented("sea", false));
    frames();
    EXPECT_TRUE(gull.live());
    EXPECT_EQ(trace(), Trace(2, "gull: lateUpdate"));
}

TEST_F(Core, RefusesACycleAndKeepsTheParent) {
    const Actor root = make("root", Transform{});
    const Actor a = child("a", root);
    const Actor c = child("c", child("b", a));
    for (const Actor descendant : {a, c}) {
        EXPECT_EQ(outcome(a.set(Parent{descendant})),
                  "bad_value: a: core.Parent: actor would make it its own ancestor");
    }
    EXPECT_EQ(a.get<Parent>()->actor, ActorRef(root));
    EXPECT_TRUE(contains(outcome(root.add(Parent{c})), "its own ancestor"));
    EXPECT_FALSE(root.has<Parent>());
}

constexpr int chainLength = 2 * core::mostAncestors;

/// The actors of a scene: "root", and links of which each is the child of the next.
std::string chainEndingIn(const std::string& parentOfLast) {
    std::string text;
    for (int i = 1; i <= chainLength; ++i) {
        text += R"({"name": "link )" + std::to_string(i) +
                R"(", "components": {"core.Transform": {"position": {"x": 1}}, )"
                R"("core.Parent": {"actor": ")" +
                (i < chainLength ? "link " + std::to_string(i + 1) : parentOfLast) + "\"}}}, ";
    }
    return text + R"({"name": "root", "components": {"core.Transform": {}}})";
}

TEST_F(Core, RefusesALinkOfALongCycleInAScene) {
    EXPECT_TRUE(contains(tryScene(chainEndingIn("link 1")), "its own ancestor"));
    frames();
    EXPECT_EQ(trace("has been set to null"), Trace{});
    EXPECT_EQ(world().count(), 1U);  // The others were descendants of the refused link.
}

TEST_F(Core, PlacesALongChainAndRefusesToCloseIt) {
    ASSERT_EQ(tryScene(chainEndingIn("root")), "ok");
    frames();
    const Actor tip = engine().find("link 1");
    EXPECT_EQ(placeOf(tip), (Vec3{chainLength, 0, 0}));
    EXPECT_TRUE(contains(outcome(engine().find("root").add(Parent{tip})), "its own ancestor"));
    EXPECT_TRUE(contains(outcome(engine().find("link 500").set(Parent{tip})), "its own ancestor"));
}

TEST_F(Core, LinksALongChainByWritesAndLetsNoCycleStay) {
    const Actor root = child("root", {});
    Actor tip = root;
    for (int i = 0; i < chainLength; ++i) {
        const Actor link = child("link", {}, {.position = {1, 0, 0}});
        must(link.set(Parent{tip}));
        tip = link;
    }
    frames();
    EXPECT_EQ(placeOf(tip), (Vec3{chainLength, 0, 0}));
    EXPECT_TRUE(contains(outcome(root.set(Parent{tip})), "its own ancestor"));

    const Actor leaf = child("leaf", {});
    root.get<Parent>()->actor = leaf;
    must(leaf.set(Parent{tip}));  // The index has yet to learn of the plain write.
    frames(2);
    EXPECT_EQ(trace("its own ancestor, and has been set to null").size(), 1U);
}

TEST_F(Core, WritesNoChildWhileNothingAboveItMoves) {
    const Actor ship = make("ship", Transform{});
    const Actor mast = child("mast", ship, {.position = {0, 1, 0}});
    const Actor stranger = make("stranger", Transform{});
    const auto isWrittenAfter = [&](Actor moved) {
        const Moment moment = engine().now();
        moved.get<Transform>()->position.x += 1;
        frames(2);
        bool isWritten = false;
        must(engine().query().changedSince(moment).each(
            [&](Actor, const Parent&) { isWritten = true; }));
        return isWritten;
    };
    frames();
    EXPECT_FALSE(isWrittenAfter(stranger));
    EXPECT_TRUE(isWrittenAfter(ship));
    EXPECT_FALSE(isWrittenAfter(stranger));
    EXPECT_EQ(placeOf(mast), (Vec3{1, 1, 0}));
}

TEST_F(Core, PlacesChildrenAlikeInAReplayAndAnewAfterARewind) {
    const ActorRef ship = make("ship", Transform{}, core::Shape{});
    const ActorRef flag = child("flag", child("mast", ship.in(engine())), {.position = {0, 1, 0}});
    const auto sail = [&] {
        must(engine().query().with<core::Shape>().each(
            [](Actor, Transform& transform) { transform.position.x += 1; }));
        frames(2);
    };
    must(world().keepHistory({.frames = 16, .interval = 4}));
    for (int time = 0; time < 5; ++time) {
        sail();
    }
    const std::uint64_t hash = world().hash();
    must(world().rewind(5));
    EXPECT_EQ(placeOf(flag.in(engine())), (Vec3{3, 1, 0}));
    must(world().replay());
    EXPECT_EQ(world().hash(), hash);
    must(world().rewind(5));
    sail();
    EXPECT_EQ(placeOf(flag.in(engine())), (Vec3{4, 1, 0}));
}

TEST_F(Core, OneEditOfASceneMaySwapParentAndChild) {
    const auto level = [](const std::string& a, const std::string& b) {
        return R"({"actors": [{"name": "a", "components": {"core.Transform": {})" + a +
               R"(}}, {"name": "b", "components": {"core.Transform": {})" + b + "}}]}";
    };
    must(world().loadSceneText(level("", R"(, "core.Parent": {"actor": "a"})"), "level"));
    must(world().reloadSceneText(level(R"(, "core.Parent": {"actor": "b"})", ""), "level"));
    ASSERT_TRUE(engine().find("a").has<Parent>());
    EXPECT_EQ(engine().find("a").get<Parent>()->actor, ActorRef(engine().find("b")));
    EXPECT_FALSE(engine().find("b").has<Parent>());
}

TEST_F(Core, BreaksACycleThatAPlainWriteHasMade) {
    const Actor a = child("a", {});
    const Actor b = child("b", a);
    a.get<Parent>()->actor = b;
    frames(2);
    EXPECT_EQ(trace("its own ancestor, and has been set to null").size(), 1U);
    EXPECT_TRUE(a.alive() && b.alive());
    EXPECT_FALSE(a.get<Parent>()->actor && b.get<Parent>()->actor);
}

TEST_F(Core, DestroysAllDescendantsAndNoOthersAlsoAfterAReloadAndARestore) {
    const Actor root = make("root", Transform{});
    const Actor other = make("other", Transform{});
    const Actor adopted = child("adopted", root);
    const Actor freed = child("freed", root);
    Actor last = root;
    for (int depth = 0; depth < 1000; ++depth) {
        last = child("link", last);
    }
    must(last.setActive(false));
    reload("core");
    restore();
    must(adopted.set(Parent{other}));
    must(freed.remove<Parent>());
    must(root.destroy());
    EXPECT_EQ(world().count(), 3U);
    must(other.destroy());
    EXPECT_EQ(world().count(), 1U);
    EXPECT_TRUE(freed.alive());
}

TEST_F(Core, NamesTheActorAndTheFieldOfABadValue) {
    const Actor lamp = make("lamp", Transform{}, core::Light{});
    EXPECT_EQ(outcome(lamp.set(Transform{{0, std::numeric_limits<float>::quiet_NaN(), 0}})),
              "bad_value: lamp: core.Transform: position.y is nan, but must be finite");
    EXPECT_EQ(outcome(lamp.fields().write("core.Light", "color.r", 255)),
              "bad_value: lamp: core.Light: color.r is 255, but must be from 0 to 1");
    EXPECT_EQ(*lamp.get<Transform>(), Transform{});
    EXPECT_EQ(
        tryScene(R"({"name": "flat", "components": {
                           "core.Transform": {}, "core.Shape": {"size": {"x": 0}}}})"),
        "awake_failed: scene: actor flat: core.Shape: size.x is 0, but must be finite and above 0");
    for (const auto& [component, field] :
         {std::pair("core.Camera", "height"), {"core.Text", "height"}}) {
        must(lamp.fields().add(component));
        EXPECT_TRUE(contains(outcome(lamp.fields().write(component, field, 0)), "height is 0"));
    }
}

TEST_F(Core, AKeyIsPressedAndReleasedForOneFrameEach) {
    const auto after = [&](Key held) {
        engine().resource<core::Input>()->held = held;
        frames();
        const core::Input& input = *engine().resource<core::Input>();
        return std::string(input.wasPressed(Key::w) ? "pressed " : "") +
               (input.isHeld(Key::w) ? "held " : "") +
               (input.wasReleased(Key::w) ? "released" : "");
    };
    EXPECT_EQ(after(Key::w), "pressed held ");
    reload("core");
    EXPECT_EQ(after(Key::w | Key::a), "held ");
    EXPECT_EQ(after(Key::a), "released");
    EXPECT_EQ(after(Key::a), "");

    engine().resource<core::Input>()->wheel = 2;
    frames();
    EXPECT_EQ(engine().resource<core::Input>()->wheel, 0);
}

TEST_F(Core, TellsActorsOfAPreviewOnceAlsoWhilePaused) {
    scene(R"({"name": "torch", "components": {"w.Ears": {}}})");
    must(engine().clock().setPaused(true));
    engine().resource<core::Environment>()->preview = core::Look{.lights = 2};
    frames(3);
    EXPECT_EQ(engine().resource<core::Environment>()->shown().lights, 2);
    reload("core");
    frames(2);
    engine().resource<core::Environment>()->preview.reset();
    frames(3);
    EXPECT_EQ(trace(), (Trace{"torch: preview 2.000000", "torch: preview off"}));
    EXPECT_EQ(engine().resource<core::Environment>()->shown().lights, 1);
}

}  // namespace
}  // namespace graft::test
