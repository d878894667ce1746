#include "catalog/agreement.hpp"

#include "base/text.hpp"
#include "catalog/signatures.hpp"
#include "types/comparison.hpp"
#include "types/layout_difference.hpp"

#include <functional>
#include <unordered_map>

namespace graft::host {
namespace {

struct LayoutUser {
    const Description* plugin;
    const Type* layout;
};

const Type* layoutIn(const Description& plugin, std::string_view name) {
    const auto* found =
        findIf(plugin.structs, [&](const auto& type) { return type->name == name; });
    return found != nullptr ? found->get() : nullptr;
}

/// Whether a plugin has the definition that runs now. It is nothing if the plugin has none.
using IsBehind = std::function<std::optional<bool>(const Description&)>;

/// For two plugins whose definitions of something differ, as `problem` says. `subject` is "type" or
/// "service".
Refusal disagreement(const Description& first, const Description& second, std::string_view problem,
                     std::string_view subject, const Descriptions& plugins,
                     const IsBehind& isBehind) {
    Refusal refusal{failure(GRAFT_ERROR_LAYOUT_CONFLICT, first.name, " and ", second.name,
                            " were built with different ", problem, ". "),
                    {}};
    const Description* engine = nullptr;
    for (auto each = plugins.rbegin(); each != plugins.rend(); ++each) {
        if (const std::optional<bool> behind = isBehind(**each)) {
            std::vector<std::string>& list = *behind ? refusal.waitingFor : refusal.plugins;
            list.insert(*behind ? list.begin() : list.end(), (*each)->name);
            engine = *behind && (*each)->linked ? *each : engine;
        }
    }
    std::string& message = refusal.error.message;
    if (engine != nullptr && !refusal.plugins.empty()) {
        refusal.waitingFor.clear();
        message += concat(engine->name, " is part of the program, so the ", subject,
                          " cannot change while that runs");
    } else if (!refusal.waitingFor.empty() && !refusal.plugins.empty()) {
        message += concat("The change waits for ", join(refusal.waitingFor, " and "),
                          " to be rebuilt too");
    } else {
        refusal.waitingFor.clear();
        refusal.plugins = {second.name, first.name};
        message += "Rebuild both from the same definition and standard library";
    }
    return refusal;
}

Refusal layoutConflict(LayoutUser first, LayoutUser second, const Descriptions& plugins,
                       const Catalog& running) {
    const std::string& name = first.layout->name;
    const Type* current = nullptr;
    for (const PluginEntry& entry : running.plugins()) {
        current = current != nullptr ? current : layoutIn(*entry.description, name);
    }
    return disagreement(
        *first.plugin, *second.plugin,
        concat("layouts of ", name, ": ", firstDifference(*first.layout, *second.layout)), "type",
        plugins, [&](const Description& plugin) {
            const Type* layout = current != nullptr ? layoutIn(plugin, name) : nullptr;
            return layout != nullptr ? std::optional(agreeInLayout(*layout, *current))
                                     : std::nullopt;
        });
}

OptionalRefusal checkLayouts(const Descriptions& plugins, const LinkScope& scope,
                             const Catalog& running) {
    NameIds ids;
    for (const Description* plugin : scope.arriving()) {
        ids.insert(plugin->structIds.begin(), plugin->structIds.end());
    }
    std::unordered_map<std::string_view, LayoutUser> first(ids.size());
    for (const auto& [plugin, place] : scope.findStructs(ids)) {
        const TypePtr& type = plugin->structs[place];
        const LayoutUser user{plugin, type.get()};
        const LayoutUser earlier = first.try_emplace(type->name, user).first->second;
        if (earlier.plugin != plugin && !agreeInLayout(*earlier.layout, *type)) {
            return layoutConflict(earlier, user, plugins, running);
        }
    }
    return {};
}

/// Whether the running build of that plugin can call the running provider.
bool isServed(std::string_view consumer, std::string_view service, const Catalog& running) {
    const ServiceEntry* entry = running.findService(graftId(abiText(service)));
    const ServiceSignature* offered =
        entry != nullptr ? findSignature(*running.plugins()[entry->owner].description, service)
                         : nullptr;
    return offered != nullptr && std::ranges::any_of(running.plugins(), [&](const auto& plugin) {
               const ServiceSignature* used = findSignature(*plugin.description, service);
               return plugin.description->name == consumer && used != nullptr &&
                      used->members.size() <= offered->members.size();
           });
}

/// A consumer may load with a longer table than its provider's, and each call then fails. But a
/// reload must not take a service from a plugin that is using it.
std::string serviceDifference(const ServiceSignature& offered, const Description& consumer,
                              const Catalog& running) {
    const ServiceSignature* own = findSignature(consumer, offered.name);
    if (own != nullptr && !own->isOffered && offered.members.size() < own->members.size() &&
        isServed(consumer.name, offered.name, running)) {
        return concat("only one has the member ", own->members.back());
    }
    std::string difference;
    // All linked plugins list all the tables that the program calls.
    for (const ServiceSignature& used : consumer.signatures) {
        if (difference.empty() && used.name == offered.name && !used.isOffered) {
            difference = signatureDifference(offered, used);
        }
    }
    return difference;
}

OptionalRefusal checkService(const Description& provider, const ServiceSignature& offered,
                             const Descriptions& plugins, const Catalog& running) {
    const auto isRunning = [&](const Description& plugin) {
        return std::ranges::count(running.plugins(), &plugin, &PluginEntry::description) > 0;
    };
    const auto differenceOf = [&](const Description& plugin) {
        return &plugin != &provider ? serviceDifference(offered, plugin, running) : "";
    };
    // With a new provider, the plugins that disagree are behind. With a running provider, the
    // plugins that agree are.
    const auto isBehind = [&](const Description& plugin) -> std::optional<bool> {
        if (findSignature(plugin, offered.name) == nullptr) {
            return std::nullopt;
        }
        const bool agrees = differenceOf(plugin).empty();
        return isRunning(provider) ? agrees || isRunning(plugin)
                                   : !agrees && running.hasPlugin(plugin.name);
    };
    for (const Description* consumer : plugins) {
        if (const std::string difference = differenceOf(*consumer); !difference.empty()) {
            return disagreement(provider, *consumer,
                                concat("tables of the service ", offered.name, ": ", difference),
                                "service", plugins, isBehind);
        }
    }
    return {};
}

/// By service: the tables that plugins call.
using CalledTables = std::unordered_map<std::string_view, std::vector<const ServiceSignature*>>;

CalledTables calledTablesAmong(const LinkScope::Mentions& signatures) {
    CalledTables tables;
    for (const auto& [plugin, place] : signatures) {
        if (const ServiceSignature& signature = plugin->signatures[place]; !signature.isOffered) {
            tables[signature.name].push_back(&signature);
        }
    }
    return tables;
}

bool mayDisagree(const ServiceSignature& offered, const CalledTables& tables) {
    const auto found = tables.find(offered.name);
    return found != tables.end() &&
           std::ranges::any_of(found->second, [&](const ServiceSignature* used) {
               return offered.members.size() < used->members.size() ||
                      !signatureDifference(offered, *used).empty();
           });
}

OptionalRefusal checkServices(const Descriptions& plugins, const LinkScope& scope,
                              const Catalog& running) {
    NameIds ids;
    for (const Description* plugin : scope.arriving()) {
        std::ranges::copy(signatureIdsOf(*plugin), std::inserter(ids, ids.end()));
    }
    const LinkScope::Mentions signatures = scope.findSignatures(ids);
    const CalledTables tables = calledTablesAmong(signatures);
    OptionalRefusal refusal;
    for (const auto& [plugin, place] : signatures) {
        const ServiceSignature& signature = plugin->signatures[place];
        if (!refusal && signature.isOffered && mayDisagree(signature, tables)) {
            refusal = checkService(*plugin, signature, plugins, running);
        }
    }
    return refusal;
}

}  // namespace

OptionalRefusal checkAgreement(const Descriptions& plugins, const LinkScope& scope,
                               const Catalog& running) {
    const OptionalRefusal refusal = checkLayouts(plugins, scope, running);
    return refusal ? refusal : checkServices(plugins, scope, running);
}

}  // namespace graft::host
