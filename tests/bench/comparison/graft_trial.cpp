// The engine around Graft's side: it loads the plugin, and steps the World when it is asked to.
#include "graft_trial.hpp"

#include "../measuring.hpp"
#include "contender.hpp"

#include <graft/host/runtime.hpp>

namespace {

class HostedTrial final : public Trial, Engine {
public:
    HostedTrial(Work work, std::size_t actors, Hosting hosting)
        : runtime_({.log = [](const graft::host::LogEntry&) {},
                    .faults = {.guard = hosting.guard},
                    .probeLimit = 0,
                    .inPlace = hosting.inPlace}) {
        require(static_cast<bool>(runtime_.load(CONTENDER_PLUGIN)), "the plugin did not load");
        world_ = &runtime_.createWorld();
        trial_.reset(
            world_->view().service<Contender>().call(&Contender::makeTrial, work, actors, this));
        require(trial_ != nullptr, "the plugin made no trial");
    }

    Cost turn() override { return trial_->turn(); }
    std::uint64_t digest() override { return trial_->digest(); }

private:
    void step(double seconds) override {
        require(static_cast<bool>(world_->step(seconds)), "a frame failed");
    }

    graft::host::Runtime runtime_;
    graft::host::World* world_ = nullptr;
    std::unique_ptr<Trial> trial_;
};

}  // namespace

std::unique_ptr<Trial> makeGraftTrial(Work work, std::size_t actors, Hosting hosting) {
    return std::make_unique<HostedTrial>(work, actors, hosting);
}
