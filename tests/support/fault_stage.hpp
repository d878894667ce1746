#pragma once

#include "support/backtraces.hpp"
#include "support/stage.hpp"

namespace graft::test {

/// A Stage with `faulty` loaded, beside a bystander that counts its frames.
class FaultStage : public Stage {
protected:
    explicit FaultStage(host::RuntimeOptions options = {}) : Stage(std::move(options)) {
        load({"faulty_v1", "caller"});
        bystander_ = spawn("caller.Phone", "phone");
    }

    /// An actor that is to fail `in` a hook or the like; see strike.hpp for `how`.
    GraftActor arm(const std::string& in, const std::string& how, std::string_view name = "bomb") {
        const GraftActor actor = spawn("faulty.Mine", name);

        setFuse(actor, in, how);
        return actor;
    }

    void setFuse(GraftActor actor, const std::string& in, const std::string& how) {
        must(world().set(actor, "faulty.Bomb", "fuse",
                         host::Value::Object{{"in", in}, {"how", how}}));
    }

    /// The same for what belongs to no actor.
    void plan(const std::string& in, const std::string& how) {
        must(world().setResource("faulty.Plan", "fuse",
                                 host::Value::Object{{"in", in}, {"how", how}}));
    }

    /// Throws unless `faulty` is suspended.
    host::Fault fault() {
        for (const host::PluginStatus& plugin : runtime().plugins()) {
            if (plugin.name == "faulty") {
                return plugin.fault.value();
            }
        }
        throw std::runtime_error("faulty is not there");
    }

    std::string framesOfBystander() const { return get(bystander_, "caller.Caller", "calls"); }

private:
    GraftActor bystander_ = 0;
};

}  // namespace graft::test
