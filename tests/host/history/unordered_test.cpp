// An unordered container comes back in its order, and goes on as it would have.
#include "support/stage.hpp"

#include <algorithm>
#include <array>

namespace graft::test {
namespace {

using host::Value;

class Unordered : public Stage {
protected:
    Unordered() {
        load({"loot_v1"});
        must(world().keepHistory({.interval = 50}));
        spawn("l.Hero", "hero");
        step(83);
    }

    /// What the game has picked by the order of its containers, after 60 more frames.
    std::string picks() {
        step(60);
        const std::string saved = must(world().saveBytes(host::SaveFormat::json));
        std::string all;
        for (std::size_t at = 0; (at = saved.find("\"picked\":", at + 1)) != std::string::npos;) {
            const std::string pick = saved.substr(at, saved.find_first_of(",}", at) - at);
            all += pick.size() > 14 ? pick : "";  // The others are defaults.
        }
        return all;
    }
};

TEST_F(Unordered, ThroughASaveInEitherFormat) {
    const std::array saves{must(world().saveBytes(host::SaveFormat::json)),
                           must(world().saveBytes(host::SaveFormat::snapshot))};
    const std::string expected = picks();
    ASSERT_EQ(std::ranges::count(expected, ':'), 3) << "a component, a resource and a swarm";
    for (const std::string& save : saves) {
        EXPECT_FALSE(must(world().openBytes(save, "save")).approximate);
        EXPECT_EQ(picks(), expected);
    }
}

TEST_F(Unordered, ThroughAToolThatSpellsNumbersItsOwnWay) {
    Value save = must(host::parseJson(must(world().saveBytes(host::SaveFormat::json))));
    const std::string expected = picks();
    Value& hoard = save.find("resources")->as<Value::List>()->front();
    for (Value& order : *hoard.find("orders")->as<Value::List>()) {
        Value::List& item = *order.as<Value::List>();
        for (const std::size_t place : {0U, 1U}) {
            item[place] = static_cast<double>(*item[place].as<std::int64_t>());
        }
        item[3] = item[3] == Value(1.0) ? Value(1) : item[3];
    }
    EXPECT_FALSE(must(world().openBytes(host::toJson(save), "rewritten")).approximate);
    EXPECT_EQ(picks(), expected);
}

TEST_F(Unordered, ThroughARewindAReloadAndAnUnload) {
    const std::string expected = picks();
    const host::Rewound rewound = must(world().rewind(60));
    EXPECT_FALSE(rewound.approximate);
    EXPECT_EQ(rewound.frame, 83U);
    EXPECT_EQ(picks(), expected);

    must(rebuild({"loot_v2"}));
    EXPECT_EQ(must(world().rewind(60)).frame, 83U);
    must(runtime().unload("loot"));
    must(world().openBytes(must(world().saveBytes(host::SaveFormat::json)), "parked"));
    must(runtime().load("loot"));
    must(rebuild({"loot_v1"}));
    EXPECT_EQ(picks(), expected);
}

TEST_F(Unordered, IsSaidToBeApproximateWhereItsOrderCannotBeSet) {
    spawn("l.Miser");
    step(20);
    EXPECT_TRUE(must(world().rewind(3)).approximate);
    const host::Report opened =
        must(world().openBytes(must(world().saveBytes(host::SaveFormat::snapshot)), "save"));
    EXPECT_TRUE(contains(host::toJson(toValue(opened)), R"("approximate":true)"));
    EXPECT_TRUE(contains(summarise(opened), "l.Flat"));
}

TEST_F(Unordered, KeepsItsEntriesWhateverAnEditedSaveSaysOfItsOrder) {
    const std::uint64_t hash = world().hash();
    Value save = must(host::parseJson(must(world().saveBytes(host::SaveFormat::json))));
    const auto firstItem = [&]() -> Value::List& {
        auto& hoard = const_cast<Value&>(save.find("resources")->as<Value::List>()->front());
        return *const_cast<Value*>(hoard.find("orders"))
                    ->as<Value::List>()
                    ->front()
                    .as<Value::List>();
    };
    const Value::List sound = firstItem();
    for (const auto& [place, json] : {std::pair(1U, "1099511627776"),
                                      {1U, "2"},
                                      {2U, "[0, 0]"},
                                      {2U, "null"},
                                      {3U, "1e-30"},
                                      {0U, "null"}}) {
        firstItem() = sound;
        firstItem()[place] = must(host::parseJson(json));
        EXPECT_TRUE(must(world().openBytes(host::toJson(save), "edited")).approximate) << json;
        EXPECT_EQ(world().hash(), hash);
    }
}

}  // namespace
}  // namespace graft::test
