#include "inspect.hpp"

#include <graft/host/json.hpp>
#include <graft/host/runtime.hpp>

#include <iostream>

namespace graft::sandbox {
namespace {

using host::PluginContents;

/// Prints nothing for an empty list.
void printList(std::string_view before, const std::vector<std::string>& items,
               std::string_view after = "\n") {
    for (const std::string& item : items) {
        std::cout << (&item == &items.front() ? before : ", ") << item
                  << (&item == &items.back() ? after : "");
    }
}

void printType(std::string_view role, const PluginContents::Type& type) {
    std::cout << '\n'
              << role << ' ' << type.name << " (" << type.size
              << (type.size == 1 ? " byte)\n" : " bytes)\n");
    printList("  formerly: ", type.formerNames);
    for (const PluginContents::Field& field : type.fields) {
        std::cout << "  " << field.name << ": " << field.type;
        if (field.type != "transient") {
            std::cout << " = " << host::toJson(field.defaultValue);
        }
        std::cout << (field.tunable ? " (tunable)" : "");
        printList(" (formerly ", field.formerNames, ")");
        std::cout << '\n';
    }
}

void print(const PluginContents& plugin) {
    std::cout << "plugin " << plugin.name << ' ' << plugin.version << '\n';
    for (const PluginContents::Dependency& dependency : plugin.dependencies) {
        std::cout << "  depends on: " << dependency.name << ' ' << dependency.version
                  << (dependency.optional ? " (optional)\n" : "\n");
    }
    printList("  uses: ", plugin.uses);
    printList("  callbacks: ", plugin.callbacks);
    for (const PluginContents::Type& component : plugin.components) {
        printType("component", component);
        printList("  hooks: ",
                  component.hooks.empty() ? std::vector<std::string>{"none"} : component.hooks);
        printList("  requires: ", component.requiredSiblings);
        printList("  optional siblings: ", component.optionalSiblings);
    }
    for (const PluginContents::Type& message : plugin.messages) {
        printType("message", message);
    }
    for (const PluginContents::Archetype& archetype : plugin.archetypes) {
        std::cout << "\narchetype " << archetype.name << '\n';
        printList("  formerly: ", archetype.formerNames);
        printList("  components: ", archetype.components);
    }
}

}  // namespace

ExitStatus inspect(const InspectOptions& options) {
    const host::LogSink log = host::standardErrorSink();
    const host::Result<PluginContents> contents =
        host::Runtime({.log = log}).inspect(options.plugin);
    if (!contents) {
        log({host::LogLevel::error, "graft", contents.error().message});
        return ExitStatus::failure;
    }
    print(*contents);
    return ExitStatus::fine;
}

}  // namespace graft::sandbox
