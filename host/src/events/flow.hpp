#pragma once

#include "invoke/clock.hpp"
#include "invoke/subsystem_with.hpp"
#include "storage/state_kind.hpp"

#include <graft/abi/flow.h>

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

/// By GraftFlowKind.
inline constexpr std::array<std::string_view, 7> flowKindNames{
    "loadScene", "unloadScene", "switchScene", "save", "open", "findSlot", "quit"};

/// Gameplay's requests to change level, save and quit, and what became of them. Whoever steps the
/// World carries them out.
class FlowQueue : public StateKind, SubsystemWith<const Clock> {
public:
    static constexpr std::size_t limit = 256;

    struct Request {
        bool isAboutScene() const { return kind <= GRAFT_FLOW_SWITCH_SCENE; }

        GraftFlowKind kind = GRAFT_FLOW_QUIT;
        std::string name{};
        bool madeInFrame = false;
    };

    struct Outcome {
        GraftFlowKind kind = GRAFT_FLOW_QUIT;
        std::string name{};
        GraftStatus status = GRAFT_OK;
        std::string message{};
    };

    using SubsystemWith::SubsystemWith;

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;

    GraftStatus request(GraftFlowKind kind, std::string_view name);
    std::vector<Request>& requests() { return requests_; }
    /// Removes the first such request. False if there is none.
    bool take(GraftFlowKind kind, std::string_view name);

    void addOutcome(const Request& request, const Status& status);
    const std::vector<Outcome>& outcomes() const { return outcomes_; }
    void endFrame() { outcomes_.clear(); }

private:
    std::vector<Request> requests_;
    std::vector<Outcome> outcomes_;
};

}  // namespace graft::host
