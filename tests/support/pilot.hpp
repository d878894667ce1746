#pragma once

#include "support/checks.hpp"
#include "support/process.hpp"

#include <graft/host/json.hpp>

namespace graft::test {

/// The real sandbox, run with `--console`.
class Pilot {
public:
    /// `subcommand` is "run" or "attach".
    explicit Pilot(Words arguments, const Words& environment = {}, const char* subcommand = "run");

    /// Each gives the value of a command's reply, and throws unless that is ok.
    host::Value value(const std::string& command);
    std::string json(const std::string& command) { return host::toJson(value(command)); }
    double number(const std::string& command) { return std::stod(json(command)); }

    /// Asks until the reply contains `part`.
    testing::AssertionResult comesToSay(const std::string& command, std::string_view part);

    Process& process() { return process_; }
    std::string log() const { return process_.errors(); }

private:
    Process process_;
};

/// The part of a value at a path of names. It throws if there is none.
const host::Value& partOf(const host::Value& value, std::initializer_list<std::string_view> path);
double numberOf(const host::Value& value);

/// Replaces text in a file, as an editor saves it. It throws unless the text is there.
void replaceIn(const fs::path& file, std::string_view before, std::string_view after);

}  // namespace graft::test
