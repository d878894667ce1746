// The mistakes in a listing that only loading can find.
#include "support/stage.hpp"

#include <graft/graft.hpp>

#include <string>

namespace graft::test {
namespace {
namespace listing {

/// Its heirs have constructors, or the compiler would count their members.
struct Base {
    double level = 0;
    int mana = 0;
};

struct LacksLast : Base {
    LacksLast() = default;
    int rank = 0;
    bool isNew = false;
};
GRAFT_TYPE(LacksLast, "l.LacksLast", level, mana, rank);

struct LacksInherited : Base {
    LacksInherited() = default;
    int rank = 0;
};
GRAFT_TYPE(LacksInherited, "l.LacksInherited", mana, rank);

struct LacksMiddle : Base {
    LacksMiddle() = default;
    int rank = 0;
    std::string title;
    bool isNew = false;
};
GRAFT_TYPE(LacksMiddle, "l.LacksMiddle", level, mana, rank, isNew);

struct Listener {
    virtual void hear() {}

protected:
    ~Listener() = default;
};

struct Speaker {
    virtual void speak() {}
    char mood = 0;

protected:
    ~Speaker() = default;
};

struct Padded final : Speaker, Listener, Base {
    char first = 0;
    alignas(32) float wide = 0;
    char last = 0;
};
GRAFT_TYPE(Padded, "l.Padded", last, wide, first, mana, level, mood);

struct Ability {
    virtual ~Ability() = default;
    int cost = 0;
};

struct LacksFirst : Ability {
    int range = 0;
    int damage = 0;
};
GRAFT_TYPE(LacksFirst, "l.LacksFirst", cost, damage);

struct LacksText : Ability {
    std::string title;
    double damage = 0;
};
GRAFT_TYPE(LacksText, "l.LacksText", cost, damage);

struct LacksAfterInterface final : Ability, Listener {
    double range = 0;
    double damage = 0;
};
GRAFT_TYPE(LacksAfterInterface, "l.LacksAfterInterface", cost, damage);

struct Wide {
    virtual void widen() {}
    alignas(16) double width = 0;

protected:
    ~Wide() = default;
};

struct Whole final : Ability, Wide, Base, Listener {
    char grade = 0;
};
GRAFT_TYPE(Whole, "l.Whole", cost, width, level, mana, grade);

struct Mover {
    float speed = 0;
    std::string name;
    void FixedUpdate() {}  // NOLINT(readability-identifier-naming)
};
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
GRAFT_TYPE(Mover, "l.Mover");
#pragma GCC diagnostic pop

}  // namespace listing

class Listing : public Stage {
protected:
    std::string outcomeOf(std::function<void(Plugin&)> describe) {
        describe_ = std::move(describe);
        return outcome(runtime().link(makePlugin("l", "1.0", describe_)));
    }

    template <class T>
    std::string outcomeOf() {
        return outcomeOf([](Plugin& plugin) { plugin.component<T>(); });
    }

private:
    std::function<void(Plugin&)> describe_;
};

TEST_F(Listing, ThatLeavesOutAMemberOfADerivedClassRefusesThePlugin) {
    const std::string cause = " has a member that GRAFT_TYPE does not list, ";
    EXPECT_TRUE(contains(outcomeOf<listing::LacksLast>(), "l.LacksLast" + cause + "after rank"));
    EXPECT_TRUE(
        contains(outcomeOf<listing::LacksMiddle>(), "l.LacksMiddle" + cause + "after rank"));
    EXPECT_TRUE(contains(outcomeOf<listing::LacksInherited>(), cause + "at its start"));
    EXPECT_EQ(outcomeOf<listing::Padded>(), "ok");
}

TEST_F(Listing, ThatLeavesOutTheFirstMemberOfAPolymorphicClassRefusesThePlugin) {
    const std::string cause = " has a member that GRAFT_TYPE does not list, after cost";
    EXPECT_TRUE(contains(outcomeOf<listing::LacksFirst>(), "l.LacksFirst" + cause));
    EXPECT_TRUE(contains(outcomeOf<listing::LacksText>(), "l.LacksText" + cause));
    EXPECT_TRUE(
        contains(outcomeOf<listing::LacksAfterInterface>(), "l.LacksAfterInterface" + cause));
    EXPECT_EQ(outcomeOf<listing::Whole>(), "ok");
}

TEST_F(Listing, AFunctionThatIsNearlyAHookIsWarnedOfInTheLogToo) {
    EXPECT_EQ(outcomeOf<listing::Mover>(), "ok");
    EXPECT_TRUE(contains(hostLog(),
                         "l.Mover has a function FixedUpdate, which is never called; the hook is "
                         "named fixedUpdate"));
}

TEST_F(Listing, ANoteThatCannotHoldRefusesThePlugin) {
    const auto noted = [&](auto note) {
        return outcomeOf([=](Plugin& plugin) { note(plugin.type<listing::Mover>()); });
    };
    EXPECT_TRUE(contains(noted([](TypeOptions type) { type.range("speed", 2, 1); }),
                         "must give its minimum first"));
    EXPECT_TRUE(contains(noted([](TypeOptions type) { type.range("name", 0, 1); }),
                         "name holds no number"));
    EXPECT_TRUE(
        contains(noted([](TypeOptions type) { type.unit("sped", "m"); }), "has no field \"sped\""));
    EXPECT_TRUE(contains(noted([](TypeOptions type) { type.description("name", "\xff"); }),
                         "must be UTF-8"));
}

}  // namespace
}  // namespace graft::test
