// The index against a search through every actor, after each of a random series of changes.
#include "support/property.hpp"
#include "support/standard_stage.hpp"

#include <graft/plugins/spatial.hpp>

#include <algorithm>
#include <random>

namespace graft::test {
namespace {

class Shuffle : public StandardStage {
public:
    Shuffle() { linkEngine<Transform, core::Parent, Tag, spatial::Settings>({"core", "spatial"}); }

    void play(std::uint32_t seed) {
        random_.seed(seed);
        change();
        for (int query = 0; query < 3; ++query) {
            compare();
        }
    }

    std::size_t found() const { return found_; }

private:
    using Transform = core::Transform;
    using Tag = spatial::SpatialIndexed;
    using Handles = std::vector<GraftActor>;
    static constexpr std::size_t room = 512;

    void TestBody() override {}

    unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }

    /// Mostly on a lattice, so that many lie on borders and tie.
    Vec3 somewhere() {
        const auto part = [&] {
            const float whole = static_cast<float>(below(25)) - 12;
            const unsigned kind = below(30);
            return kind == 0 ? whole * 1e12F : (kind < 10 ? whole * 0.731F : whole);
        };
        return {part(), part(), below(3) == 0 ? part() : 0};
    }

    Actor anyone() {
        return actors_.empty() ? Actor() : actors_[below(actors_.size())].in(engine());
    }

    // Many of these are refused, as for an actor that is gone. That must not matter either.
    void change() {
        switch (below(16)) {
            case 0:
            case 1:
                for (unsigned count = below(20); count > 0; --count) {
                    actors_.emplace_back(make("", Transform{somewhere()}, Tag{}));
                }
                return;
            case 2:
                actors_.emplace_back(make("", Transform{somewhere()}));
                actors_.emplace_back(make("", Tag{}));
                return;
            case 3:
                return toggle(anyone(), Tag{});
            case 4:
                toggle(anyone(), Transform{somewhere()});
                return frames();
            case 5:
                anyone().destroy();
                return;
            case 6:
                anyone().setActive(below(2) == 0);
                return;
            case 7:
                anyone().set(Transform{somewhere()});
                return frames();
            case 8:
                toggle(anyone(), core::Parent{anyone()});
                return frames();
            case 9:
                engine().resource<spatial::Settings>()->cellSize =
                    0.25F * static_cast<float>(1 + below(40));
                return frames();
            case 10:
                return reload(below(2) == 0 ? "spatial" : "core");
            case 11:
                return restore(below(2) == 0 ? host::SaveFormat::json : host::SaveFormat::snapshot);
            default:
                for (unsigned count = below(30); count > 0; --count) {
                    if (auto* transform = anyone().get<Transform>()) {
                        transform->position = somewhere();
                    }
                }
                return frames();
        }
    }

    template <class Component>
    static void toggle(Actor actor, const Component& value) {
        actor.has<Component>() ? actor.remove<Component>() : actor.add(value);
    }

    /// Those whose position `isInside` accepts, the nearest first.
    template <class Test>
    Handles byBruteForce(Vec3 centre, const spatial::Filter& filter, Test isInside) const {
        std::vector<std::pair<double, GraftActor>> all;
        for (const ActorRef reference : actors_) {
            const Actor actor = reference.in(engine());
            if (actor.has<Tag>() && actor.has<Transform>() && reference != filter.except &&
                (filter.includeInactive ? actor.alive() : actor.live())) {
                const Vec3 at = core::worldTransform(actor).position;
                const auto squared = [](double a, double b) { return (a - b) * (a - b); };
                const double distance =
                    squared(at.x, centre.x) + squared(at.y, centre.y) + squared(at.z, centre.z);
                if (isInside(at, distance)) {
                    all.emplace_back(distance, actor.handle());
                }
            }
        }
        std::sort(all.begin(), all.end());
        Handles handles;
        for (const auto& [distance, handle] : all) {
            handles.push_back(handle);
        }
        return handles;
    }

    static Handles handlesOf(const spatial::Found* found, std::size_t count) {
        Handles handles(count);
        std::transform(found, found + count, handles.begin(),
                       [](const spatial::Found& each) { return each.actor.handle(); });
        return handles;
    }

    void compare() {
        const spatial::Index index(engine());
        const spatial::Filter filter{.except = anyone(), .includeInactive = below(2) == 0};
        const Vec3 centre = somewhere();
        const auto radius = static_cast<float>(below(14));
        const auto ball = index.inRadius<room>(centre, radius, filter);
        RC_ASSERT(
            handlesOf(ball.found, ball.size()) ==
            byBruteForce(centre, filter, [&](Vec3, double d) { return d <= radius * radius; }));

        const Vec3 low = somewhere();
        const Vec3 high = low + Vec3{radius, 2 * radius, radius};
        const auto box = index.inBox<room>(low, high, filter);
        const Handles boxed = handlesOf(box.found, box.size());
        const Handles expected = byBruteForce({}, filter, [&](Vec3 at, double) {
            return at.x >= low.x && at.x <= high.x && at.y >= low.y && at.y <= high.y &&
                   at.z >= low.z && at.z <= high.z;
        });
        RC_ASSERT(
            std::is_permutation(boxed.begin(), boxed.end(), expected.begin(), expected.end()));

        std::array<spatial::Found, 5> few{};
        const std::size_t wanted = 1 + below(few.size());
        const std::size_t count = engine().service<spatial::Queries>().call(
            &spatial::Queries::nearest, centre, spatial::anyDistance, filter, few.data(), wanted);
        Handles nearest = byBruteForce(centre, filter, [](Vec3, double) { return true; });
        nearest.resize(std::min(nearest.size(), wanted));
        RC_ASSERT(handlesOf(few.data(), count) == nearest);
        found_ += std::min(ball.size(), box.size());
    }

    std::mt19937 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): it is seeded for each change
    std::vector<ActorRef> actors_;
    std::size_t found_ = 0;
};

TEST(SpatialQueries, EqualBruteForceThroughMovesTagsDestroysReloadsAndRestores) {
    std::size_t found = 0;
    constexpr int runs = isShortRun ? 20 : 100;
    EXPECT_TRUE(holds(runs, 100, [&](const std::vector<std::uint32_t>& seeds) {
        Shuffle shuffle;
        for (const std::uint32_t seed : seeds) {
            shuffle.play(seed);
        }
        found += shuffle.found();
    }));
    EXPECT_GT(found, std::size_t{10} * runs) << "the queries find too little to show anything";
}

}  // namespace
}  // namespace graft::test
