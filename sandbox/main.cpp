#include "check.hpp"
#include "command_line.hpp"
#include "inspect.hpp"
#include "new_project.hpp"
#include "run.hpp"
#include "system/program.hpp"
#include "verify.hpp"

#include <exception>
#include <iostream>

namespace graft::sandbox {
namespace {

ExitStatus carryOut(const Request& request) {
    if (const auto* options = std::get_if<RunOptions>(&request)) {
        return run(*options);
    }
    if (const auto* options = std::get_if<InspectOptions>(&request)) {
        return inspect(*options);
    }
    if (const auto* options = std::get_if<CheckOptions>(&request)) {
        return check(*options);
    }
    if (const auto* options = std::get_if<VerifyOptions>(&request)) {
        return verify(*options);
    }
    if (const auto* options = std::get_if<NewOptions>(&request)) {
        return newProject(*options);
    }
    return std::get<ExitStatus>(request);
}

}  // namespace
}  // namespace graft::sandbox

int main(int argc, char** argv) {
    using namespace graft::sandbox;
    try {
        return static_cast<int>(carryOut(parseCommandLine(beginProgram(argc, argv))));
    } catch (const std::exception& exception) {
        std::cerr << "graft-sandbox: " << exception.what() << '\n';
        return static_cast<int>(ExitStatus::failure);
    }
}
