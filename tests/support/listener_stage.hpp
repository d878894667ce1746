#pragma once

#include "fixtures/listener.hpp"
#include "support/stage.hpp"

namespace graft::test {

struct LeftScript {};
GRAFT_TYPE(LeftScript, "left.Script");
struct RightScript {};
GRAFT_TYPE(RightScript, "right.Script");

/// A Stage with the actor "x", on which the plugins `right` and `left` listen, in that order.
class ListenerStage : public Stage {
protected:
    using Mail = listener::Mail;

    explicit ListenerStage(host::RuntimeOptions options = {}) : Stage(std::move(options)) {
        load({"left_v1", "right_v1"});
        spawnListener("x");
    }

    GraftActor spawnListener(std::string_view name) {
        const GraftActor made = spawn("", name);
        must(world().add(made, "right.Ear"));
        must(world().add(made, "left.Ear"));
        return made;
    }

    Actor x() const { return actor("left", named("x")); }

    /// Runs a frame in which `right` crashes.
    void crash() {
        set(named("x"), "right.Ear", "crashes", "true");
        EXPECT_TRUE(contains(outcome(world().step(1)), "right crashed in update"));
        trace();
    }

    /// Resumes `right`, and gives what the next frames log.
    Trace afterResuming() {
        must(runtime().resume("right"));
        return inNextFrames();
    }

    Trace inNextFrames() {
        trace();
        step(2);
        return trace();
    }
};

}  // namespace graft::test
