#pragma once

#include "dispatch/context.hpp"
#include "dispatch/environment.hpp"
#include "modules/candidate.hpp"
#include "platform/library.hpp"
#include "registry/description.hpp"

#include <memory>
#include <optional>

namespace graft::host {

/// One build of a plugin in memory: its code, and what it said of itself.
class Module {
public:
    /// Runs the library's static initialisers, and its description.
    static Result<std::unique_ptr<Module>> open(CandidatePtr candidate, Environment& environment);

    /// For a plugin that is part of the program.
    static Result<std::unique_ptr<Module>> link(const GraftPlugin& plugin,
                                                Environment& environment);

    Module(CandidatePtr candidate, Environment& environment);
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;
    ~Module();

    const Description& description() const { return description_; }
    const std::string& name() const { return description_.name; }
    /// Null for a linked plugin.
    const Candidate* file() const { return candidate_.get(); }
    const CandidatePtr& sharedFile() const { return candidate_; }
    Build& build() { return build_; }

    /// Runs the last of its code, once nothing else points into it: the destructors of its closures
    /// and statics. A crash in them can still be traced until `close`.
    void release() noexcept;

    /// Lets go of the code. Returns whether it left memory.
    bool close() noexcept;

    /// Never lets go of it, since something may still point into it.
    void abandon() noexcept;

private:
    void adopt(Description description);

    // Destroyed from the bottom: closures need the code, and static destructors may use contexts.
    CandidatePtr candidate_;
    Build build_;
    std::optional<Library> library_;
    Description description_;
    bool abandoned_ = false;
};

}  // namespace graft::host
