// A hierarchy that remembers its last sweep against one that has just been restored, and so works
// everything out anew, through random changes.
#include "support/property.hpp"
#include "support/standard_stage.hpp"

#include <random>

namespace graft::test {
namespace {

class Forest : public StandardStage {
public:
    /// Core watches a few parents in one way, and many in another.
    Forest(bool forgets, std::size_t families) : forgets_(forgets) {
        linkEngine<Transform, Parent>({"core"});
        must(make("clock").fields().add("w.Late"));
        for (std::size_t i = 0; i < families; ++i) {
            const Actor root = make("", somewhere());
            const Actor child = make("", somewhere(), Parent{root});
            actors_.insert(actors_.end(), {root, child, make("", somewhere(), Parent{child})});
        }
        frames();
    }

    /// Gives the hash after a frame, before or in which some changes are made.
    std::uint64_t play(std::uint32_t seed) {
        random_.seed(seed);
        const auto changeSome = [&] {
            for (unsigned count = below(4); count > 0; --count) {
                change();
            }
        };
        below(2) == 0 ? changeSome() : during("clock: lateUpdate", changeSome);
        if (forgets_) {
            restore();
        }
        frames();
        return world().hash();
    }

    /// Returns how many children there are.
    std::size_t checkEveryChild() const {
        std::size_t children = 0;
        for (const ActorRef reference : actors_) {
            const Actor child = reference.in(engine());
            if (const auto* parent = child.get<const Parent>();
                parent != nullptr && child.alive()) {
                const Actor above = parent->actor.in(engine());
                const Transform& local = *child.get<const Transform>();
                const auto* base = above.get<const Transform>();
                RC_ASSERT(!parent->actor || above.alive());
                const Transform expected =
                    base != nullptr
                        ? combined(worldTransform(*base, above.get<const Parent>()), local)
                        : local;
                RC_ASSERT(parent->world == expected);
                ++children;
            }
        }
        return children;
    }

private:
    using Parent = core::Parent;
    using Transform = core::Transform;

    void TestBody() override {}

    unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }

    Transform somewhere() {
        const auto part = [&] { return static_cast<float>(below(9)); };
        return {{part(), part(), 0}, {below(4) == 0 ? 30.0F : 0, 0, 10 * part()}};
    }

    /// Often one of a few, so that changes meet and cycles form.
    Actor anyone() { return actors_[below(below(2) == 0 ? actors_.size() : 9)].in(engine()); }

    template <class Component>
    static void toggle(Actor actor, const Component& value) {
        actor.has<Component>() ? actor.remove<Component>() : actor.add(value);
    }

    // Many of these are refused, as for an actor that is gone. That must not matter either.
    void change() {
        const Actor actor = anyone();
        const Actor other = anyone();
        const Transform place = somewhere();
        switch (below(12)) {
            case 0:
                return replace(engine().spawn({}, place, Parent{other}));
            case 1:
                return replace(below(2) == 0 ? make("") : make("", place));
            case 2:
                actor.destroy();
                return;
            case 3:
                return toggle(actor, place);
            case 4:
                return toggle(actor, Parent{other});
            case 5:
                below(2) == 0 ? actor.set(place) : actor.set(Parent{other});
                return;
            case 6:
                actor.setActive(!actor.active());
                return;
            case 7:
            case 8:
                if (auto* parent = actor.get<Parent>()) {
                    *parent =
                        below(4) == 0 ? Parent{parent->actor, place} : Parent{other, parent->world};
                }
                return;
            default:
                if (auto* transform = actor.get<Transform>()) {
                    *transform = place;
                }
        }
    }

    /// Puts a new actor among the few.
    void replace(Actor made) {
        if (made) {
            actors_.emplace_back(made);
            std::swap(actors_.back(), actors_[below(9)]);
        }
    }

    bool forgets_;
    std::mt19937 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): it is seeded for each frame
    std::vector<ActorRef> actors_;
};

TEST(Hierarchies, PlaceEveryChildAlikeWhateverTheyRemember) {
    std::size_t children = 0;
    constexpr int runs = isShortRun ? 10 : 40;
    EXPECT_TRUE(holds(runs, 100, [&](const std::vector<std::uint32_t>& seeds) {
        const std::size_t families = std::array<std::size_t, 3>{3, 17, 40}[seeds.size() % 3];
        Forest remembering(false, families);
        Forest forgetting(true, families);
        for (const std::uint32_t seed : seeds) {
            const std::uint64_t hash = remembering.play(seed);
            RC_ASSERT(hash == forgetting.play(seed));
            children += remembering.checkEveryChild();
        }
    }));
    EXPECT_GT(children, std::size_t{100} * runs) << "there are too few children to show anything";
}

}  // namespace
}  // namespace graft::test
