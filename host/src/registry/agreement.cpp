#include "registry/agreement.hpp"

#include "platform/text.hpp"
#include "schema/layout_difference.hpp"

#include <map>

namespace graft::host {
namespace {

struct Holder {
    const Description* plugin;
    const Type* layout;
};

const Type* layoutIn(const Description& plugin, std::string_view name) {
    for (const TypePtr& type : plugin.structs) {
        if (type->name == name) {
            return type.get();
        }
    }
    return nullptr;
}

Refusal disagreement(Holder first, Holder second, const Descriptions& plugins,
                     const Catalog& running) {
    const std::string& name = first.layout->name;
    const Type* current = nullptr;
    for (const PluginEntry& entry : running.plugins()) {
        current = current != nullptr ? current : layoutIn(*entry.description, name);
    }
    Refusal refusal{failure(GRAFT_ERROR_LAYOUT_CONFLICT, first.plugin->name, " and ",
                            second.plugin->name, " were built with different layouts of ", name,
                            ": ", firstDifference(*first.layout, *second.layout), ". "),
                    {}};
    const Description* engine = nullptr;
    for (auto each = plugins.rbegin(); current != nullptr && each != plugins.rend(); ++each) {
        if (const Type* layout = layoutIn(**each, name)) {
            const bool isBehind = sameLayout(*layout, *current);
            std::vector<std::string>& list = isBehind ? refusal.waitingFor : refusal.plugins;
            list.insert(isBehind ? list.begin() : list.end(), (*each)->name);
            engine = isBehind && (*each)->linked ? *each : engine;
        }
    }
    std::string& message = refusal.error.message;
    if (engine != nullptr) {
        refusal.waitingFor.clear();
        message += concat(engine->name,
                          " is part of the program, so the type cannot change while that runs");
    } else if (!refusal.waitingFor.empty()) {
        message += concat("The change waits for ", join(refusal.waitingFor, " and "),
                          " to be rebuilt too");
    } else {
        refusal.plugins = {second.plugin->name, first.plugin->name};
        message += "Rebuild both from the same definition and standard library";
    }
    return refusal;
}

}  // namespace

Objection checkAgreement(const Descriptions& plugins, const Catalog& running) {
    std::map<std::string_view, Holder> first;
    for (const Description* plugin : plugins) {
        for (const TypePtr& type : plugin->structs) {
            const Holder holder{plugin, type.get()};
            const Holder earlier = first.emplace(type->name, holder).first->second;
            if (earlier.plugin != plugin && !sameLayout(*earlier.layout, *type)) {
                return disagreement(earlier, holder, plugins, running);
            }
        }
    }
    return {};
}

}  // namespace graft::host
