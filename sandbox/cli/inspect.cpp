#include "cli/inspect.hpp"

#include "cli/printing.hpp"

#include <graft/host/json.hpp>
#include <graft/host/runtime.hpp>

namespace graft::sandbox {
namespace {

using host::PluginContents;

/// Prints nothing for an empty list.
void printList(std::string_view before, const std::vector<std::string>& items,
               std::string_view after = "\n") {
    for (const std::string& item : items) {
        dataOutput() << (&item == &items.front() ? before : ", ") << item
                     << (&item == &items.back() ? after : "");
    }
}

void printType(std::string_view role, const PluginContents::Type& type) {
    dataOutput() << '\n'
                 << role << ' ' << type.name << " (" << type.size
                 << (type.size == 1 ? " byte)\n" : " bytes)\n");
    if (type.version != 1) {
        dataOutput() << "  version " << type.version
                     << (type.migrates ? ", with a migration function\n" : "\n");
    }
    printList("  formerly: ", type.formerNames);
    for (const PluginContents::Field& field : type.fields) {
        dataOutput() << "  " << field.name << ": " << field.type;
        printList(" {", field.members, "}");
        if (field.type != "transient") {
            dataOutput() << " = " << host::toJson(field.defaultValue);
        }
        dataOutput() << (field.tunable ? " (tunable)" : "");
        printList(" (formerly ", field.formerNames, ")");
        dataOutput() << '\n';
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
        dataOutput() << "\nsystem " << system.name << "\n  phase: " << system.phase
                     << (system.afterTicks ? ", after the ticks" : "")
                     << (system.whilePaused ? ", while paused\n" : "\n");
    }
    for (const PluginContents::Service& service : plugin.services) {
        dataOutput() << "\nservice " << service.name << ' ' << service.version
                     << (service.threadSafe ? " (thread-safe)\n" : "\n");
    }
}

void print(const PluginContents& plugin) {
    dataOutput() << "plugin " << plugin.name << ' ' << plugin.version << '\n';
    for (const PluginContents::Dependency& dependency : plugin.dependencies) {
        dataOutput() << "  depends on: " << dependency.name << ' ' << dependency.version
                     << (dependency.optional ? " (optional)\n" : "\n");
    }
    printList("  uses: ", plugin.uses);
    printList("  callbacks: ", plugin.callbacks);
    dataOutput() << (plugin.staysMapped ? "  stays mapped\n" : "");
    dataOutput() << (plugin.inexact ? "  is inexact\n" : "");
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
        dataOutput() << "\narchetype " << archetype.name << '\n';
        printList("  formerly: ", archetype.formerNames);
        printList("  components: ", archetype.components);
        dataOutput() << "  group: " << archetype.group << '\n';
    }
    printSystemsAndServices(plugin);
}

}  // namespace

ExitStatus inspect(const InspectOptions& options) {
    beginDataOutput();
    const host::LogSink log = host::standardErrorSink();
    const host::Result<PluginContents> contents =
        host::Runtime({.log = log}).inspect(options.plugin);
    if (!contents) {
        log({host::LogLevel::error, "graft", contents.error().message});
        return ExitStatus::failure;
    }
    print(*contents);
    dataOutput().flush();
    return ExitStatus::success;
}

}  // namespace graft::sandbox
