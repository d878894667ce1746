#pragma once

#include "guard/fault_guard.hpp"
#include "invoke/context.hpp"

#include <graft/host/fault.hpp>
#include <graft/host/result.hpp>

#include <map>
#include <optional>
#include <string>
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

    FaultGuard& guard() { return guard_; }
    const FaultGuard& guard() const { return guard_; }
    FaultPolicy policy() const { return policy_; }
    /// How many faults have been reported.
    std::uint64_t count() const { return count_; }

    /// Completes the fault from the incident, logs it, suspends the build and applies the policy.
    /// Gives nothing for a build that is suspended already.
    std::optional<Error> report(Build& build, Fault fault, const Incident& incident);

    /// The faults after the first `count` that still keep any of the `contexts` suspended.
    std::optional<Error> suspensionsSince(std::uint64_t count,
                                          const std::vector<Context*>& contexts) const;

    /// Reports the crashes that the guard has kept, as having concerned `actor`. Gives the first.
    std::optional<Error> collect(std::string_view actor = {});

private:
    FaultGuard guard_;
    FaultPolicy policy_;
    std::uint64_t count_ = 0;
    /// By plugin: what `count_` was once its latest suspension was counted.
    std::map<std::string, std::uint64_t> suspendedAt_;
    std::vector<Fault>* recording_ = nullptr;
};

}  // namespace graft::host
