#include "scene/absent_names.hpp"

#include "base/text.hpp"
#include "catalog/saved_types.hpp"
#include "lifecycle/child_index.hpp"
#include "value/name.hpp"

#include <graft/host/json.hpp>

#include <algorithm>

namespace graft::host {
namespace {

/// The text before the first dot. Empty if there is no dot.
std::string_view prefixOf(std::string_view name) {
    const std::size_t dot = name.find('.');
    return name.substr(0, dot != std::string_view::npos ? dot : 0);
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
                prefixes.emplace(prefixOf(type.name));
            }
        } else if ((key == "archetype" || key == "player") &&
                   content.as<std::string>() != nullptr) {
            prefixes.emplace(prefixOf(*content.as<std::string>()));
        } else if (key == "children" && content.as<Value::List>() != nullptr) {
            prefixes.emplace(prefixOf(parentComponent));
            collectPrefixes(content, 1, prefixes);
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
    prefixes.erase("");
    return prefixes;
}

bool isTypoOf(std::string_view typed, std::string_view meant) {
    std::string one = inLowerCase(typed);
    std::string other = inLowerCase(meant);
    const auto common =
        static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
    one.erase(0, common);
    other.erase(0, common);
    while (!one.empty() && !other.empty() && one.back() == other.back()) {
        one.pop_back();
        other.pop_back();
    }
    return (one.size() <= 1 && other.size() <= 1) ||
           (one.size() == 2 && other == std::string{one[1], one[0]});
}

bool AbsentNames::hasType(std::string_view name, Accept accept) {
    if (accept == Accept::all) {
        return true;
    }
    const std::optional<TypeIndex> known = catalog_->findType(name);
    const bool isAbsent = known ? catalog_->type(*known).owner == noPlugin &&
                                      (catalog_->type(*known).prototype || accept != Accept::known)
                                : accept == Accept::likely && isLikely(name);
    if (isAbsent) {
        accepted_.emplace(name);
    }
    return isAbsent;
}

std::optional<ArchetypeIndex> AbsentNames::findArchetype(std::string_view name, Accept accept) {
    std::optional<ArchetypeIndex> index = catalog_->findArchetype(name);
    if (accept == Accept::all) {
        return index;
    }
    // An archetype that no plugin has ever declared has no components, and may prove to be a typo.
    const auto isNear = [&](const ArchetypeEntry& entry) {
        return entry.owner != noPlugin && isTypoOf(name, entry.name);
    };
    if (index ? catalog_->archetype(*index).components.empty() &&
                    std::ranges::any_of(catalog_->archetypes(), isNear)
              : accept != Accept::likely || !isLikely(name)) {
        return std::nullopt;
    }
    if (!index && mayAdd_) {
        SavedTypes savedTypes(*catalog_);
        std::array<ArchetypeEntry, 1> entry;
        entry[0].name = name;
        const Result<std::vector<ArchetypeIndex>> added = savedTypes.findOrAdd(entry);
        savedTypes.keep();  // Even a scene that is refused may have made a table for it.
        index = added ? std::optional(added->front()) : std::nullopt;
    }
    if (index) {
        accepted_.emplace(name);
    }
    return index;
}

void AbsentNames::log(const Logger& logger, std::string_view source) const {
    constexpr std::size_t mostNamed = 20;
    std::vector<std::string> names(accepted_.begin(), accepted_.end());
    if (names.size() > mostNamed) {
        names.resize(mostNamed);
        names.emplace_back("and more");
    }
    if (!names.empty()) {
        logger.write(LogLevel::warning,
                     concat(source, ": parked until a plugin declares it: ", join(names, ", ")));
    }
}

bool AbsentNames::isLikely(std::string_view name) {
    const auto found = isLikelyByName_.find(name);
    return found != isLikelyByName_.end()
               ? found->second
               : isLikelyByName_.emplace(name, !isMisspelling(name)).first->second;
}

bool AbsentNames::isMisspelling(std::string_view name) const {
    const std::string_view prefix = prefixOf(name);
    if (prefix.empty() || !checkName("a type", name) || catalog_->hasPlugin(prefix) ||
        catalog_->findRenamedType(name)) {
        return true;
    }
    const auto resembles = [&](const auto& entry) {
        const std::string_view known = entry.name;
        return entry.owner != noPlugin &&
               (inLowerCase(prefixOf(known)) == inLowerCase(prefix) || isTypoOf(name, known));
    };
    // A standard plugin has to be loaded before its names can be compared.
    return std::ranges::any_of(catalog_->types(), resembles) ||
           std::ranges::any_of(catalog_->archetypes(), resembles) ||
           std::ranges::any_of(plugins_->unloadedStandard(),
                               [&](const auto& plugin) { return isTypoOf(prefix, plugin.first); });
}

}  // namespace graft::host
