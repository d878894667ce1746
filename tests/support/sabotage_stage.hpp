#pragma once

#include "support/stage.hpp"

namespace graft::test {

/// `saboteur` running in two Worlds, with values in every kind of storage.
class SabotageStage : public Stage {
protected:
    explicit SabotageStage(host::RuntimeOptions options = {})
        : Stage(std::move(options)), second_(&runtime().createWorld()) {
        load({"saboteur_v1"});
        for (host::World* each : {second_, &world()}) {
            crate_ = must(each->spawn({"saboteur.Crate"}));
            must(each->set(crate_, "saboteur.Cargo", "secret", 7));
            must(each->add(must(each->spawn({""})), "saboteur.Cargo"));
        }
        must(second_->send(crate_, "saboteur.Cargo"));
    }

    /// Builds the second version with a script; see saboteur.cpp.
    void build(const std::string& script) { install("saboteur_v2", directory(), script); }

    /// Calls `attempt()`, which gives a report. If that is a refusal, it must have changed nothing.
    template <class Attempt>
    host::Report harmlessly(Attempt attempt) {
        const std::pair hashes(world().hash(), second_->hash());
        const Trace running = plugins();
        const int before = steps();
        host::Report report = attempt();
        if (report.outcome != host::Report::Outcome::applied) {
            EXPECT_EQ(std::pair(world().hash(), second_->hash()), hashes);
            EXPECT_EQ(plugins(), running);
            step();
            EXPECT_EQ(steps(), before + 1);
        }
        return report;
    }

    std::string refusalOf(const std::string& script) {
        build(script);
        return outcome(harmlessly([&] { return runtime().reload(); }));
    }

    /// The second version must be running on the first one's data.
    void expectUpgraded() {
        const int before = steps();
        step();
        EXPECT_EQ(get(crate_, "saboteur.Cargo"),
                  R"({"steps":)" + std::to_string(before + 100) +
                      R"(,"secret":7,"notes":["too long for a small string"]})");
    }

    void expectGoodBuildToLoad() {
        build("");
        must(runtime().reload());
        expectUpgraded();
    }

private:
    int steps() const { return std::stoi(get(crate_, "saboteur.Cargo", "steps")); }

    host::World* second_;
    GraftActor crate_ = 0;
};

}  // namespace graft::test
