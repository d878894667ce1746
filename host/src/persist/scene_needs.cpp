#include "persist/scene_needs.hpp"

#include "persist/absent_names.hpp"

#include <graft/host/json.hpp>

namespace graft::host {
namespace {

void addPrefix(std::string_view name, std::set<std::string>& prefixes) {
    if (!prefixOf(name).empty()) {
        prefixes.emplace(prefixOf(name));
    }
}

/// Goes through the scene, its lists of actors and prefabs, and their entries.
void collectPrefixes(const Value& part, int levels, std::set<std::string>& prefixes) {
    if (const auto* elements = levels > 0 ? part.as<Value::List>() : nullptr) {
        for (const Value& element : *elements) {
            collectPrefixes(element, levels - 1, prefixes);
        }
    }
    const auto* members = part.as<Value::Object>();
    for (std::size_t i = 0; members != nullptr && i < members->size(); ++i) {
        const auto& [key, content] = (*members)[i];
        const auto* types = content.as<Value::Object>();
        if ((key == "components" || key == "resources") && types != nullptr) {
            for (const Value::Member& type : *types) {
                addPrefix(type.name, prefixes);
            }
        } else if ((key == "archetype" || key == "player") &&
                   content.as<std::string>() != nullptr) {
            addPrefix(*content.as<std::string>(), prefixes);
        } else if (levels > 0) {
            collectPrefixes(content, levels - 1, prefixes);
        }
    }
}

}  // namespace

std::set<std::string> prefixesIn(std::string_view scene) {
    std::set<std::string> prefixes;
    if (const Result<Value> root = parseJson(scene)) {
        collectPrefixes(*root, 2, prefixes);
    }
    return prefixes;
}

}  // namespace graft::host
