#include "persist/absent_names.hpp"

#include "platform/text.hpp"
#include "registry/guests.hpp"
#include "schema/name.hpp"

#include <algorithm>

namespace graft::host {
namespace {

std::string inLowerCase(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return lower;
}

}  // namespace

std::string_view prefixOf(std::string_view name) {
    const std::size_t dot = name.find('.');
    return name.substr(0, dot != std::string_view::npos ? dot : 0);
}

bool isSlipOf(std::string_view typed, std::string_view meant) {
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
        met_.emplace(name);
    }
    return isAbsent;
}

std::optional<ArchetypeIndex> AbsentNames::findArchetype(std::string_view name, Accept accept) {
    std::optional<ArchetypeIndex> index = catalog_->findArchetype(name);
    if (accept == Accept::all) {
        return index;
    }
    // One that no plugin has ever declared has no components, and may prove to be misspelt.
    const auto isNear = [&](const ArchetypeEntry& entry) {
        return entry.owner != noPlugin && isSlipOf(name, entry.name);
    };
    if (index ? catalog_->archetype(*index).components.empty() &&
                    std::ranges::any_of(catalog_->archetypes(), isNear)
              : accept != Accept::likely || !isLikely(name)) {
        return std::nullopt;
    }
    if (!index && mayAdd_) {
        Guests guests(*catalog_);
        std::array<ArchetypeEntry, 1> entry;
        entry[0].name = name;
        const Result<std::vector<ArchetypeIndex>> added = guests.admit(entry);
        guests.keep();  // Even a scene that is refused may have made a table for it.
        index = added ? std::optional(added->front()) : std::nullopt;
    }
    if (index) {
        met_.emplace(name);
    }
    return index;
}

bool AbsentNames::isLikely(std::string_view name) {
    const auto found = verdicts_.find(name);
    return found != verdicts_.end() ? found->second
                                    : verdicts_.emplace(name, !isMisspelling(name)).first->second;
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
               (inLowerCase(prefixOf(known)) == inLowerCase(prefix) || isSlipOf(name, known));
    };
    // A standard plugin has to be loaded before its names can be compared.
    return std::ranges::any_of(catalog_->types(), resembles) ||
           std::ranges::any_of(catalog_->archetypes(), resembles) ||
           std::ranges::any_of(standard_(),
                               [&](const std::string& plugin) { return isSlipOf(prefix, plugin); });
}

}  // namespace graft::host
