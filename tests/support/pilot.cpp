#include "support/pilot.hpp"

namespace graft::test {
namespace {

Words consoleCommand(const char* subcommand, Words arguments) {
    arguments.insert(arguments.begin(), {subcommand, "--console"});
    return sandbox(std::move(arguments));
}

}  // namespace

Pilot::Pilot(Words arguments, const Words& environment, const char* subcommand)
    : process_(consoleCommand(subcommand, std::move(arguments)), environment) {}

host::Value Pilot::value(const std::string& command) {
    const std::string line = process_.ask(command);
    const host::Value reply = must(host::parseJson(line));
    if (reply.find("value") == nullptr) {
        throw std::runtime_error(command + ": " + line + "\n" + log());
    }
    return *reply.find("value");
}

testing::AssertionResult Pilot::comesToSay(const std::string& command, std::string_view part) {
    std::string reply;
    eventually([&] { return contains(reply = process_.ask(command), part); });
    return contains(reply, part) << "\n" << log();
}

const host::Value& partOf(const host::Value& value, std::initializer_list<std::string_view> path) {
    const host::Value* part = &value;
    for (const std::string_view name : path) {
        part = part->find(name);
        if (part == nullptr) {
            throw std::runtime_error("there is no " + std::string(name) + " in " +
                                     host::toJson(value));
        }
    }
    return *part;
}

double numberOf(const host::Value& value) {
    return std::stod(host::toJson(value));
}

void replaceIn(const fs::path& file, std::string_view before, std::string_view after) {
    std::string text = readText(file);
    writeText(file, text.replace(text.find(before), before.size(), after));
}

}  // namespace graft::test
