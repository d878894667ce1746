#include "support/standard_stage.hpp"

#include <graft/plugins/spatial.hpp>

#include <limits>

namespace graft::test {
namespace {

using spatial::Index;
using spatial::SpatialIndexed;

class Spatial : public StandardStage {
protected:
    using Transform = core::Transform;

    Spatial() { linkEngine<Transform, core::Parent, SpatialIndexed>({"core", "spatial"}); }

    Actor indexed(std::string_view name, Vec3 position) const {
        return make(name, Transform{position}, SpatialIndexed{});
    }

    template <class Results>
    static std::string namesOf(const Results& results, World world) {
        std::string names;
        for (const spatial::Found& found : results) {
            names.append(names.empty() ? "" : " ").append(found.actor.in(world).name());
        }
        return names;
    }

    std::string within(float radius, const spatial::Filter& filter = {}) const {
        return namesOf(Index(engine()).inRadius<8>({}, radius, filter), engine());
    }
};

TEST_F(Spatial, IndexesAnActorWhileItHasBothInAnyOrder) {
    const Actor a = make("a", Transform{{1, 0, 0}});
    const Actor b = make("b", SpatialIndexed{});
    const Actor c = indexed("c", {3, 0, 0});
    EXPECT_EQ(within(9), "c");
    must(a.add<SpatialIndexed>());
    must(b.add(Transform{{2, 0, 0}}));
    EXPECT_EQ(within(9), "a b c");
    must(a.remove<Transform>());
    EXPECT_EQ(within(9), "b c");
    must(b.remove<SpatialIndexed>());
    EXPECT_EQ(within(9), "c");
    must(c.destroy());
    EXPECT_EQ(within(9), "");
}

TEST_F(Spatial, FollowsANotifiedWriteAtOnceAndAPlainOneWithTheFrameOrOnRequest) {
    const Actor a = indexed("a", {100, 0, 0});
    must(a.set(Transform{}));
    EXPECT_EQ(within(1), "a");
    a.get<Transform>()->position.z = 50;
    frames();
    EXPECT_EQ(within(1), "");
    a.get<Transform>()->position.z = 1;
    Index(engine()).refresh();
    EXPECT_EQ(within(1), "a");
}

TEST_F(Spatial, HasAChildWhereItIsInTheWorld) {
    const Actor cart = make("cart", Transform{{50, 0, 0}});
    const Actor rider = make("rider", Transform{}, core::Parent{cart}, SpatialIndexed{});
    EXPECT_EQ(within(1), "");
    cart.get<Transform>()->position.x = 0.5F;
    frames();
    EXPECT_EQ(Index(engine()).nearest({}).distance, 0.5F);
    cart.get<Transform>()->position.x = 50;
    must(rider.remove<core::Parent>());
    EXPECT_EQ(within(0), "rider");
}

TEST_F(Spatial, FiltersAndCountsBeyondItsCapacity) {
    const Actor a = indexed("a", {1, 0, 0});
    must(indexed("b", {0, 2, 0}).fields().add("w.Stats"));
    must(indexed("c", {0, 0, 3}).setActive(false));
    EXPECT_EQ(within(3), "a b");
    EXPECT_EQ(within(3, {.includeInactive = true}), "a b c");
    EXPECT_EQ(within(3, {.except = a}), "b");
    EXPECT_EQ(within(3, {.with = idOf("w.Stats")}), "b");
    const auto one = Index(engine()).inBox<1>({-2, -2, 0}, {2, 2, 0});
    EXPECT_EQ(namesOf(one, engine()), "a");
    EXPECT_EQ(one.total, 2U);
    EXPECT_FALSE(Index(engine()).nearest({}, {}, 0.5F).actor);
}

TEST_F(Spatial, LeavesOutANanAndSaysWhoseItIs) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const Actor a = indexed("a", {});
    indexed("far", {3e38F, 0, 0});
    a.get<Transform>()->position.x = nan;
    frames(2);
    EXPECT_EQ(trace(), Trace{"a: core.Transform: position.x is nan, but must be finite; the actor "
                             "is not in the index meanwhile"});
    EXPECT_EQ(within(spatial::anyDistance), "far");
    EXPECT_EQ(within(nan), "");
    a.get<Transform>()->position.x = 0;
    frames();
    EXPECT_EQ(within(spatial::anyDistance), "a far");
}

using LateSpatial = StandardStage;

TEST_F(LateSpatial, IsCompleteAsSoonAsItIsLoaded) {
    linkEngine<core::Transform>({"core"});
    scene(R"({"name": "a", "components": {"core.Transform": {}, "spatial.SpatialIndexed": {}}})");
    must(runtime().unload("spatial"));
    EXPECT_FALSE(Index(engine()).nearest({}).actor);
    must(engine().find("a").set(core::Transform{{7, 0, 0}}));
    must(runtime().load("spatial"));
    EXPECT_EQ(Index(engine()).nearest({}).distance, 7);
}

}  // namespace
}  // namespace graft::test
