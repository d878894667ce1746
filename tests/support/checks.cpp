#include "support/checks.hpp"

#include <chrono>
#include <thread>

namespace graft::test {

std::string outcome(const host::Status& status) {
    return status ? "ok" : graftStatusName(status.error().code) + (": " + status.error().message);
}

std::string outcome(const host::Report& report) {
    std::string text;
    for (const host::Error& refusal : report.refusals) {
        text += (text.empty() ? "" : "\n") + outcome(host::Status(refusal));
    }
    return text.empty() ? "ok" : text;
}

std::string outcome(const Result& result) {
    return result ? graftStatusName(result.status())
                  : outcome(host::Status({result.status(), std::string(result.message())}));
}

void must(const Result& result) {
    if (!result) {
        throw std::runtime_error(outcome(result));
    }
}

void must(const host::Status& status) {
    if (!status) {
        throw std::runtime_error(outcome(status));
    }
}

host::Report must(host::Report report) {
    must(report ? host::Status() : host::Status(report.refusals.front()));
    return report;
}

testing::AssertionResult contains(const std::string& text, std::string_view part) {
    return testing::AssertionResult(text.find(part) != std::string::npos)
           << "looked for \"" << part << "\" in:\n"
           << text;
}

bool eventually(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    while (std::chrono::steady_clock::now() < deadline) {
        if (condition()) {
            return true;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    return false;
}

}  // namespace graft::test
