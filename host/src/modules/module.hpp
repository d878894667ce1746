#pragma once

#include "dispatch/context.hpp"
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
    static Result<std::unique_ptr<Module>> open(CandidatePtr candidate, const Logger& logger);

    /// For a plugin that is part of the program.
    static Result<std::unique_ptr<Module>> link(const GraftPlugin& plugin, const Logger& logger);

    Module(CandidatePtr candidate, std::optional<Library> library, Description description,
           const Logger& logger);
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;
    ~Module() = default;

    const Description& description() const { return description_; }
    const std::string& name() const { return description_.name; }
    /// Null for a linked plugin.
    const Candidate* file() const { return candidate_.get(); }
    Build& build() { return build_; }

    /// Lets go of the code, once nothing else points into it. Returns whether it left memory.
    bool close();

private:
    // Destroyed from the bottom: closures need the code, and static destructors may use contexts.
    CandidatePtr candidate_;
    Build build_;
    std::optional<Library> library_;
    Description description_;
};

}  // namespace graft::host
