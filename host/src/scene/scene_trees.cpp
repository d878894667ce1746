#include "scene/scene_trees.hpp"

#include "base/scoped_count.hpp"
#include "scene/scene_values.hpp"
#include "storage/state_stream.hpp"

#include <graft/host/json.hpp>

#include <algorithm>
#include <set>

namespace graft::host {

std::string_view SceneTree::layerOf(std::size_t member) const {
    while (member != 0 && !members[member].layer) {
        member = members[member].parent;
    }
    return members[member].layer ? *members[member].layer : std::string_view();
}

const Value* SceneTree::nearestText(std::size_t member) const {
    while (members[member].text == nullptr) {
        member = members[member].parent;
    }
    return members[member].text;
}

Value SceneTree::entryOf(std::size_t member) const {
    const Member& each = members[member];
    Value entry = Value::Object{};
    setIfAny(entry, "id", each.id);
    setIfAny(entry, "name", each.name);
    setIfAny(entry, "archetype", each.kind);
    setIfAny(entry, "layer", std::string(layerOf(member)));
    if (!each.active) {
        entry.set("active", false);
    }
    setIfAny(entry, "disabled", Value::List(each.disabled.begin(), each.disabled.end()));
    setIfAny(entry, "without", Value::List(each.without.begin(), each.without.end()));
    if (const Result<Value> data =
            each.data.empty() ? Result<Value>(Error()) : parseJson(each.data)) {
        entry.set("data", *data);
    }
    if (const Value* components =
            each.latestText != nullptr ? each.latestText->find("components") : nullptr) {
        entry.set("components", *components);
    }
    return entry;
}

std::optional<Result<std::size_t>> SceneTree::find(std::uint32_t scope,
                                                   std::string_view reference) const {
    for (const std::string Member::*word : {&Member::id, &Member::name}) {
        const auto matches = [&](const Member& member) {
            return member.scope == scope && member.*word == reference;
        };
        const auto found = std::ranges::find_if(members, matches);
        if (found != members.end() && std::any_of(found + 1, members.end(), matches)) {
            return failure(GRAFT_ERROR_DUPLICATE, "several children are named \"", reference,
                           R"("; give the one that is meant an "id")");
        }
        if (found != members.end()) {
            return static_cast<std::size_t>(found - members.begin());
        }
    }
    return std::nullopt;
}

/// Makes one tree. Entries add members, and override the members that their prefabs bring.
class SceneTrees::Builder {
public:
    /// `scope` is that of the ids in the text.
    Builder(SceneTrees& trees, std::uint32_t scope) : trees_(&trees), scope_(scope) {}

    SceneTree build(Node entry) {
        addNew(entry, 0, 0);
        return std::move(tree_);
    }

private:
    using Member = SceneTree::Member;

    std::uint32_t next() const { return static_cast<std::uint32_t>(tree_.members.size()); }

    bool hasRoom(Node place, unsigned level) const {
        constexpr std::size_t mostWritten = std::size_t{1} << 22U;
        const std::size_t most = scope_ == SceneTree::inScene ? mostWritten : mostInPrefab;
        if (level > mostLevels || trees_->nesting_ > 2 * mostLevels) {
            place.fail(GRAFT_ERROR_OVER_LIMIT, "children nest at most ", mostLevels, " deep");
            return false;
        }
        if (next() >= most) {
            place.fail(GRAFT_ERROR_OVER_LIMIT, "it stands for more than ", most, " actors");
        }
        return next() < most;
    }

    Member& add(Member member) {
        if (next() != 0) {
            member.removed = member.removed || tree_.members[member.parent].removed;
            tree_.members[member.parent].children.push_back(next());
        }
        return tree_.members.emplace_back(std::move(member));
    }

    void addNew(Node entry, std::uint32_t parent, unsigned level, std::string key = {},
                std::optional<std::size_t> position = {}) {
        const ScopedCount nested(trees_->nesting_);
        Member member;
        member.parent = parent;
        member.scope = scope_;
        member.key = std::move(key);
        member.base = member.kind = entry["archetype"].text();
        member.archetype = trees_->values_->archetypeOf(entry["archetype"]);
        member.instance = next();
        const SceneTree* const prefab = trees_->ofPrefab(entry["archetype"], member.kind);
        member.places.assign(prefab != nullptr ? prefab->members.size() : 1, SceneTree::inScene);
        member.places[0] = next();
        const bool derives = next() == 0 && scope_ == 0 && prefab != nullptr;
        member.id = derives && !entry["id"] ? prefab->members[0].id : entry["id"].text();
        member.position = position;
        readKeys(entry, member);
        addChildren(entry, add(std::move(member)).instance, prefab, 0, level);
    }

    /// `entry` may be absent.
    void addInherited(Node entry, std::uint32_t parent, const SceneTree& prefab, std::uint32_t from,
                      unsigned level) {
        const ScopedCount nested(trees_->nesting_);
        const Member& above = tree_.members[parent];
        Member member;
        static_cast<TreeMember&>(member) = prefab.members[from];
        member.parent = parent;
        member.archetype = prefab.members[from].archetype;
        member.latestText = prefab.members[from].latestText;
        member.base = childNameOf(above.base, member.key);
        member.instance = above.instance;
        std::vector<std::uint32_t>& places = tree_.members[member.instance].places;
        member.scope = places[member.scope];
        const std::uint32_t index = places[from] = next();
        if (entry) {
            const Value::List& siblings = *above.text->find("children")->as<Value::List>();
            member.position = static_cast<std::size_t>(entry.value() - siblings.data());
            if (entry["archetype"] && entry["archetype"].text() != member.kind) {
                entry["archetype"].fail(
                    GRAFT_ERROR_BAD_VALUE, "the prefab's child \"", member.key,
                    R"(" keeps its archetype; give it "removed": true, and add another child)");
            }
            readKeys(entry, member);
        }
        add(std::move(member));
        addChildren(entry, index, &prefab, from, level);
    }

    static void readKeys(Node entry, Member& member) {
        member.text = member.latestText = entry.value();
        member.name = entry["name"] ? entry["name"].text() : member.name;
        member.layer = entry["layer"] ? std::string(entry["layer"].text()) : member.layer;
        member.active = entry["active"].flag(member.active);
        member.removed = entry["removed"].flag(member.removed);
        member.data = entry["data"] ? toJson(*entry["data"].value()) : member.data;
        for (const auto& [key, names] :
             {std::pair("disabled", &member.disabled), {"without", &member.without}}) {
            if (entry[key]) {
                names->clear();
                entry[key].forEach([list = names](Node name) { list->emplace_back(name.text()); });
            }
        }
    }

    /// The key of the child that an entry would override.
    static std::string_view overriddenBy(Node entry) {
        return entry["id"] || entry["archetype"] ? entry["id"].text() : entry["name"].text();
    }

    void addChildren(Node entry, std::uint32_t index, const SceneTree* prefab, std::uint32_t from,
                     unsigned level) {
        const Node list = entry["children"];
        const Node place = entry ? entry : Node(entry.reading(), nullptr, tree_.nearestText(index));
        std::set<std::string, std::less<>> keys;
        std::set<const Value*> overrides;
        for (const std::uint32_t each : prefab != nullptr
                                            ? std::span(prefab->members[from].children)
                                            : std::span<const std::uint32_t>()) {
            const Node overriding = findOverride(list, prefab->members[each]);
            if (!hasRoom(place, level + 1)) {
                return;
            }
            keys.insert(prefab->members[each].key);
            overrides.insert(overriding.value());
            addInherited(overriding, index, *prefab, each, level + 1);
        }
        std::map<std::string_view, std::size_t> namesakes;
        list.forEach([&](Node child) { ++namesakes[child["name"].text()]; });
        for (std::size_t position = 0; list && position < list.size(); ++position) {
            const Node child = list.element(position);
            if (!overrides.contains(child.value()) && hasRoom(child, level + 1)) {
                const bool isUnique = namesakes[child["name"].text()] == 1;
                addNew(child, index, level + 1, takeKey(child, isUnique, keys), position);
            }
        }
    }

    static Node findOverride(Node list, const Member& child) {
        Node found(list.reading(), nullptr, list.value());
        list.forEach([&](Node entry) {
            const std::string_view key = overriddenBy(entry);
            if (key.empty() || (key != child.key && (entry["id"] || key != child.name))) {
                return;
            }
            if (found.value() != nullptr) {
                entry.fail(GRAFT_ERROR_DUPLICATE, "the child \"", key, "\" is overridden twice");
            }
            found = entry;
        });
        return found;
    }

    static std::string takeKey(Node child, bool hasUniqueName,
                               std::set<std::string, std::less<>>& keys) {
        const std::string_view name = child["name"].text();
        std::string key(child["id"].text());
        if (key.empty() && hasUniqueName && !keys.contains(name)) {
            key = name;
        }
        for (std::size_t number = keys.size(); key.empty() || !keys.insert(key).second; ++number) {
            key = concat("#", number);
        }
        return key;
    }

    SceneTrees* trees_;
    std::uint32_t scope_;
    SceneTree tree_;
};

bool SceneTrees::isTree(Node entry) {
    const SceneTree* const prefab = ofPrefab(entry["archetype"], entry["archetype"].text());
    return entry["children"] ||
           (prefab != nullptr && (prefab->members.size() > 1 || !prefab->members[0].id.empty()));
}

SceneTree SceneTrees::ofEntry(Node entry) {
    return Builder(*this, SceneTree::inScene).build(entry);
}

void SceneTrees::count(Node entry, const SceneTree& tree) {
    inheritedByEntries_ += static_cast<std::size_t>(
        std::ranges::count_if(tree.members, &SceneTree::Member::isInherited));
    if (inheritedByEntries_ > mostInheritedByEntries) {
        entry.fail(GRAFT_ERROR_OVER_LIMIT, "a scene takes at most ", mostInheritedByEntries,
                   " children from prefabs");
    }
}

const SceneTree* SceneTrees::ofPrefab(Node place, std::string_view name) {
    if (name.empty() || isChildName(name)) {
        return nullptr;
    }
    if (SceneValues* const owner = values_->ownerOf(name)) {
        return owner->trees().ofOwnPrefab(place, name);
    }
    const Prefabs::Prefab* const prefab = known_->find(name);
    if (prefab == nullptr || !prefab->isTree()) {
        return nullptr;
    }
    const auto [found, isNew] = ofWorld_.try_emplace(std::string(name));
    std::vector<SceneTree::Member>& members = found->second.members;
    for (std::uint32_t index = 0; isNew && index <= prefab->descendants.size(); ++index) {
        const Prefabs::Prefab& part =
            index == 0 ? *prefab : *known_->numbered(prefab->descendants[index - 1]);
        static_cast<TreeMember&>(members.emplace_back()) = part.member;
        members.back().archetype = part.archetype;
        if (index != 0) {
            members[part.member.parent].children.push_back(index);
        }
    }
    return &found->second;
}

const SceneTree* SceneTrees::ofOwnPrefab(Node place, std::string_view name) {
    if (const auto found = own_.find(name); found != own_.end()) {
        if (found->second.members.empty()) {
            place.fail(GRAFT_ERROR_OVER_LIMIT, "the prefab ", name, " contains itself");
        }
        return found->second.members.empty() ? nullptr : &found->second;
    }
    if (nesting_ > 2 * mostLevels || inheritedByPrefabs_ > mostInheritedByPrefabs) {
        place.fail(GRAFT_ERROR_OVER_LIMIT, "the prefabs nest too deep, or take more than ",
                   mostInheritedByPrefabs, " children from each other");
        return nullptr;
    }
    const Node entry = scene_->prefabs().at(name);
    values_->archetypeOf(entry["archetype"]);  // It has its own words for a cycle of bases.
    SceneTree& tree = own_[std::string(name)];
    tree = Builder(*this, 0).build(entry);
    std::set<std::string_view> ids;
    for (const SceneTree::Member& member : tree.members) {
        inheritedByPrefabs_ += member.isInherited() ? 1U : 0U;
        if (member.scope == 0 && !member.id.empty() && !ids.insert(member.id).second) {
            entry.fail(GRAFT_ERROR_DUPLICATE, "two of its actors have the id \"", member.id, "\"");
        }
    }
    return &tree;
}

}  // namespace graft::host
