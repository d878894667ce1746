// One plugin in C++, C and Rust. Each takes over the live data of another.
#include "support/stage.hpp"

namespace graft::test {
namespace {

class Languages : public Stage {
protected:
    static fs::path builtFrom(const std::string& ending) {
        return inBuild("samples/languages/" + ending + "/battery" GRAFT_SUFFIX);
    }

    host::Report become(const std::string& ending) {
        writeText(directory() / "battery" GRAFT_SUFFIX, readText(builtFrom(ending)));
        return must(runtime().reload());
    }

    void recharge(GraftActor torch) {
        must(world().send(torch, "battery.Recharge", host::Value::Object{{"amount", 10}}));
    }

    void goThereAndBack(const std::string& ending, const std::string& language) {
        const std::string label = "too long for a small string: 灯";
        load({});
        become("cpp");
        const GraftActor torch = spawn("battery.Torch", "torch");
        set(torch, "battery.Battery", "label", host::toJson(label));
        step(4);
        recharge(torch);  // It is still queued at the reload.
        const std::uint64_t hash = world().hash();

        EXPECT_EQ(become(ending).migratedValues, 1U);
        EXPECT_EQ(world().hash(), hash);
        EXPECT_EQ(trace(), Trace{"torch: " + language + " has " + label});
        step(4);
        EXPECT_EQ(get(torch, "battery.Battery", "charge"), "108.0");

        // Its own values are made, copied, written and destroyed, and outlast a reload in place.
        const World view = world().view();
        const GraftActor clone = view.clone(Actor(view.context(), torch)).handle();
        EXPECT_EQ(get(clone, "battery.Battery", "label"), host::toJson(label));
        set(torch, "battery.Battery", "label", R"("short")");
        must(world().destroy(clone));
        const GraftActor spare = spawn("battery.Torch", "spare");
        const host::Report again = must(runtime().reload({"battery"}));
        EXPECT_EQ(again.migratedValues, 0U);
        EXPECT_TRUE(again.plugins.at(0).unmapped);
        recharge(spare);

        become("cpp");
        step();
        EXPECT_EQ(get(torch, "battery.Battery"),
                  R"({"charge":107.75,"recharges":1,"label":"short"})");
        EXPECT_EQ(get(spare, "battery.Battery"), R"({"charge":109.75,"recharges":1,"label":""})");
    }
};

TEST_F(Languages, CTakesOverFromCppAndHandsBack) {
    goThereAndBack("c", "C");
}

TEST_F(Languages, RustTakesOverFromCppAndHandsBack) {
    if (GRAFT_HAS_RUST == 0) {
        GTEST_SKIP() << "there is no rustc for this target";
    }
    goThereAndBack("rs", "Rust");
}

}  // namespace
}  // namespace graft::test
