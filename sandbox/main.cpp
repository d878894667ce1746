#include "cli/attach.hpp"
#include "cli/check.hpp"
#include "cli/command_line.hpp"
#include "cli/inspect.hpp"
#include "cli/new_project.hpp"
#include "cli/printing.hpp"
#include "cli/run.hpp"
#include "cli/verify.hpp"
#include "system/program.hpp"

#include <exception>
#include <iostream>
#include <system_error>

namespace graft::sandbox {
namespace {

ExitStatus runRequest(const Request& request) {
    if (const auto* options = std::get_if<RunOptions>(&request)) {
        if (options->console) {
            beginDataOutput();
        }
        return run(*options);
    }
    if (const auto* options = std::get_if<AttachOptions>(&request)) {
        beginDataOutput();
        return attach(*options);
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
        return static_cast<int>(runRequest(parseCommandLine(beginProgram(argc, argv))));
    } catch (const std::bad_alloc&) {
        std::cerr << "graft-sandbox: memory ran out\n";
        return static_cast<int>(ExitStatus::failure);
    } catch (const std::system_error& error) {
        // `std::thread` reports only this code, with no cause.
        const bool lacksThread = error.code() == std::errc::resource_unavailable_try_again;
        std::cerr << "graft-sandbox: "
                  << (lacksThread ? "a thread could not be started, most likely for lack of memory "
                                    "or because of a limit on memory or processes: "
                                  : "")
                  << error.what() << '\n';
        return static_cast<int>(ExitStatus::failure);
    } catch (const std::exception& exception) {
        std::cerr << "graft-sandbox: " << exception.what() << '\n';
        return static_cast<int>(ExitStatus::failure);
    }
}
