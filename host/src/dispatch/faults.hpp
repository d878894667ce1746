#pragma once

#include "dispatch/context.hpp"
#include "platform/guard.hpp"

#include <graft/host/fault.hpp>
#include <graft/host/result.hpp>

#include <optional>
#include <string_view>
#include <vector>

namespace graft::host {

/// Deals with the faults of a Runtime's plugins, in whichever World they happen.
class Faults {
public:
    /// While one exists, each fault that is reported is also added to a list.
    class Recording {
    public:
        Recording(Faults& faults, std::vector<Fault>& list) : faults_(&faults) {
            faults.recording_ = &list;
        }
        Recording(const Recording&) = delete;
        Recording& operator=(const Recording&) = delete;
        ~Recording() { faults_->recording_ = nullptr; }

    private:
        Faults* faults_;
    };

    explicit Faults(const FaultOptions& options) : guard_(options), policy_(options.policy) {}

    Guard& guard() { return guard_; }
    const Guard& guard() const { return guard_; }
    FaultPolicy policy() const { return policy_; }
    /// Of all that have been reported.
    std::uint64_t count() const { return count_; }

    /// Completes the fault from the incident, logs it, suspends the build and applies the policy.
    /// Gives nothing for a build that is suspended already.
    std::optional<Error> report(Build& build, Fault fault, const Incident& incident);

    /// Reports the crashes that the guard has kept, as having concerned `actor`. Gives the first.
    std::optional<Error> collect(std::string_view actor = {});

private:
    Guard guard_;
    FaultPolicy policy_;
    std::uint64_t count_ = 0;
    std::vector<Fault>* recording_ = nullptr;
};

}  // namespace graft::host
