// Components that an actor has beyond those of its archetype, in queries and parallel spawns.
#include "support/stage.hpp"

#include <graft/graft.hpp>

namespace graft::test::attached {
namespace {

template <int kind>
struct Gear {
    int number = 0;
};

using Hat = Gear<0>;
using Coat = Gear<1>;
GRAFT_TYPE(Hat, "w.Hat", number);
GRAFT_TYPE(Coat, "w.Coat", number);

struct Hatter {
    void update(Actor self, const Tick&) { self.world().spawn({.name = "customer"}, Hat{7}); }
};
GRAFT_TYPE(Hatter, "w.Hatter");

class AttachedComponents : public Stage {
protected:
    AttachedComponents() {
        auto describe = [](Plugin& plugin) {
            plugin.component<Hat>();
            plugin.component<Coat>();
            plugin.component<Hatter>().parallel();
            plugin.actor<Hat>("w.Guard");
        };
        must(runtime().link(makePlugin("wardrobe", "1", describe)));
    }

    World view() const { return viewOf("wardrobe"); }

    Trace dressed() const {
        Trace names;
        must(view().each([&](Actor each, Hat&, Coat&) { names.emplace_back(each.name()); }));
        return names;
    }
};

TEST_F(AttachedComponents, MatchAQueryOnlyWhereAllThatItNeedsMeet) {
    view().spawn({.archetype = "w.Guard", .name = "guard"});
    view().spawn({.name = "hat"}, Hat{});
    EXPECT_EQ(dressed(), Trace{});
    view().spawn({.name = "coat"}, Coat{});
    view().spawn({.name = "both"}, Hat{}, Coat{});
    EXPECT_EQ(dressed(), Trace{"both"});
}

TEST_F(AttachedComponents, KeepTheValuesThatAParallelHookSpawnedThemWith) {
    view().spawn({}, Hatter{});
    step();
    EXPECT_EQ(get(named("customer"), "w.Hat", "number"), "7");
}

}  // namespace
}  // namespace graft::test::attached
