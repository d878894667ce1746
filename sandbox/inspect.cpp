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
    if (type.version != 1) {
        std::cout << "  version " << type.version
                  << (type.migrates ? ", with a migration function\n" : "\n");
    }
    printList("  formerly: ", type.formerNames);
    for (const PluginContents::Field& field : type.fields) {
        std::cout << "  " << field.name << ": " << field.type;
        printList(" {", field.members, "}");
        if (field.type != "transient") {
            std::cout << " = " << host::toJson(field.defaultValue);
        }
        std::cout << (field.tunable ? " (tunable)" : "");
        printList(" (formerly ", field.formerNames, ")");
        std::cout << '\n';
    }
}

void printWithHooks(std::string_view role, const std::vector<PluginContents::Type>& types) {
    for (const PluginContents::Type& type : types) {
        printType(role, type);
        printList("  hooks: ", type.hooks.empty() ? std::vector<std::string>{"none"} : type.hooks);
        printList("  traits: ", type.traits);
        printList("  requires: ", type.requiredSiblings);
        printList("  optional siblings: ", type.optionalSiblings);
        printList("  reads: ", type.resources);
    }
}

void printSystemsAndServices(const PluginContents& plugin) {
    for (const PluginContents::System& system : plugin.systems) {
        std::cout << "\nsystem " << system.name << "\n  phase: " << system.phase
                  << (system.afterTicks ? ", after the ticks" : "")
                  << (system.whilePaused ? ", while paused\n" : "\n");
    }
    for (const PluginContents::Service& service : plugin.services) {
        std::cout << "\nservice " << service.name << ' ' << service.version
                  << (service.threadSafe ? " (thread-safe)\n" : "\n");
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
    std::cout << (plugin.staysMapped ? "  stays mapped\n" : "");
    std::cout << (plugin.inexact ? "  is inexact\n" : "");
    printWithHooks("component", plugin.components);
    printWithHooks("script", plugin.scripts);
    printWithHooks("swarm", plugin.swarms);
    for (const PluginContents::Type& resource : plugin.resources) {
        printType("resource", resource);
    }
    for (const PluginContents::Type& message : plugin.messages) {
        printType("message", message);
    }
    for (const PluginContents::Archetype& archetype : plugin.archetypes) {
        std::cout << "\narchetype " << archetype.name << '\n';
        printList("  formerly: ", archetype.formerNames);
        printList("  components: ", archetype.components);
        std::cout << "  group: " << archetype.group << '\n';
    }
    printSystemsAndServices(plugin);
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
