#include "scene/scene_matching.hpp"

#include <graft/host/json.hpp>

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <tuple>

namespace graft::host {
namespace {

bool haveOtherIds(Node one, Node other) {
    return one["id"] && other["id"] && one["id"].text() != other["id"].text();
}

/// A line for each plain value, with its path. Sorted.
using Leaves = std::vector<std::string>;

void collectLeaves(const Value& value, const std::string& path, Leaves& leaves) {
    const auto* members = value.as<Value::Object>();
    const auto* elements = value.as<Value::List>();
    if (members != nullptr && !members->empty()) {
        for (const auto& [key, content] : *members) {
            collectLeaves(content, concat(path, toJson(key)), leaves);
        }
    } else if (elements != nullptr && !elements->empty()) {
        for (std::size_t i = 0; i < elements->size(); ++i) {
            collectLeaves((*elements)[i], concat(path, "[", i, "]"), leaves);
        }
    } else {
        const std::string text = toJson(value);
        leaves.push_back(
            concat(path, "=", text.substr(0, text.size() - (text.ends_with(".0") ? 2 : 0))));
    }
}

Leaves leavesOf(Node node) {
    Leaves leaves;
    if (node) {
        collectLeaves(*node.value(), {}, leaves);
    }
    std::sort(leaves.begin(), leaves.end());
    return leaves;
}

/// An entry that no id, name or equal content has matched.
struct Unmatched {
    Unmatched(std::size_t place, Node entry) : index(place), leaves(leavesOf(entry["components"])) {
        for (const Value::Member& component : entry["components"].members()) {
            types.insert(component.name);
        }
    }

    std::size_t index;
    Leaves leaves;
    std::set<std::string_view> types;
};

/// From 0 to 1. Nothing if the two have different components and little in common.
std::optional<double> similarityOf(const Unmatched& one, const Unmatched& other) {
    Leaves shared;
    std::ranges::set_intersection(one.leaves, other.leaves, std::back_inserter(shared));
    const std::size_t fewer = std::min(one.leaves.size(), other.leaves.size());
    const std::size_t more = std::max(one.leaves.size(), other.leaves.size());
    if (one.types != other.types && 2 * shared.size() <= fewer && fewer != 0) {
        return std::nullopt;
    }
    return static_cast<double>(shared.size() + 1) / static_cast<double>(more + 1);
}

class Matcher {
public:
    Matcher(const Scene& before, const Scene& after)
        : before_(&before),
          after_(&after),
          matches_(after.entryCount()),
          taken_(before.entryCount()) {}

    /// `partner(entry)` names an entry of `before`.
    template <class Partner>
    void matchBy(Partner partner) {
        for (std::size_t index = 0; index < matches_.size(); ++index) {
            const std::optional<std::size_t> other =
                matches_[index] ? std::nullopt : partner(after_->entry(index));
            if (other && !taken_[*other] &&
                !haveOtherIds(before_->entry(*other), after_->entry(index))) {
                taken_[*other] = true;
                matches_[index] = other;
            }
        }
    }

    /// Entries whose `key(entry)` are equal match in their order.
    template <class Key>
    void matchEqual(Key key) {
        std::map<std::invoke_result_t<Key, Node>, std::deque<std::size_t>> waiting;
        for (std::size_t index = 0; index < taken_.size(); ++index) {
            if (!taken_[index]) {
                waiting[key(before_->entry(index))].push_back(index);
            }
        }
        matchBy([&](Node entry) -> std::optional<std::size_t> {
            const auto found = waiting.find(key(entry));
            if (found == waiting.end() || found->second.empty()) {
                return std::nullopt;
            }
            const std::size_t first = found->second.front();
            found->second.pop_front();
            return first;
        });
    }

    void matchSimilar(const std::function<bool(std::size_t)>& isAlive) {
        // By the old entry that they follow, their name and their archetype.
        std::map<std::tuple<std::optional<std::size_t>, std::string_view, std::string_view>, Group>
            groups;
        std::optional<std::size_t> anchor;
        const auto groupOf = [&](Node entry) -> Group& {
            return groups[{anchor, entry["name"].text(), entry["archetype"].text()}];
        };
        for (std::size_t index = 0; index < taken_.size(); ++index) {
            const Node entry = before_->entry(index);
            taken_[index] ? void(anchor = index)
                          : void(groupOf(entry).old.emplace_back(index, entry));
        }
        anchor.reset();
        for (std::size_t index = 0; index < matches_.size(); ++index) {
            const Node entry = after_->entry(index);
            matches_[index] ? void(anchor = matches_[index])
                            : void(groupOf(entry).next.emplace_back(index, entry));
        }
        for (const auto& [key, group] : groups) {
            matchWithin(group, isAlive);
        }
    }

    std::vector<std::optional<std::size_t>> take() { return std::move(matches_); }

private:
    struct Group {
        std::vector<Unmatched> old;
        std::vector<Unmatched> next;
    };

    /// Matches the most similar pairs first, and of those the nearest in order. Entries of
    /// destroyed actors take part, or else an edit of such an entry would change its living
    /// neighbour.
    void matchWithin(const Group& group, const std::function<bool(std::size_t)>& isAlive) {
        // An edit of thousands must not compare all with all.
        constexpr std::size_t mostApart = 16;
        std::vector<std::tuple<double, bool, std::size_t, std::size_t, std::size_t>> pairs;
        const bool sameCount = group.old.size() == group.next.size();
        for (std::size_t to = 0; to < group.next.size(); ++to) {
            const std::size_t end = std::min(group.old.size(), to + mostApart + 1);
            for (std::size_t from = to - std::min(to, mostApart); from < end; ++from) {
                const Unmatched& old = group.old[from];
                const Unmatched& next = group.next[to];
                const std::optional<double> similarity = similarityOf(old, next);
                if (similarity &&
                    !haveOtherIds(before_->entry(old.index), after_->entry(next.index))) {
                    pairs.emplace_back(-*similarity, !sameCount && !isAlive(old.index),
                                       std::max(from, to) - std::min(from, to), old.index,
                                       next.index);
                }
            }
        }
        std::sort(pairs.begin(), pairs.end());
        std::set<std::size_t> settled;
        for (const auto& [similarity, isDead, distance, from, to] : pairs) {
            if (!taken_[from] && settled.insert(to).second) {
                taken_[from] = true;
                matches_[to] = isAlive(from) ? std::optional(from) : std::nullopt;
            }
        }
    }

    const Scene* before_;
    const Scene* after_;
    std::vector<std::optional<std::size_t>> matches_;
    std::vector<bool> taken_;
};

/// The children of one member, as the entries of a scene of their own.
struct Siblings {
    Siblings(const SceneTree& tree, std::size_t parent)
        : members(present(tree, parent)), document(entriesOf(tree, members), {}) {}

    static std::vector<std::uint32_t> present(const SceneTree& tree, std::size_t parent) {
        std::vector<std::uint32_t> found = tree.members[parent].children;
        std::erase_if(found, [&](std::uint32_t child) { return tree.members[child].removed; });
        return found;
    }

    static Value entriesOf(const SceneTree& tree, const std::vector<std::uint32_t>& members) {
        Value::List entries;
        for (const std::uint32_t member : members) {
            entries.push_back(tree.entryOf(member));
        }
        return Value::Object{{"actors", std::move(entries)}};
    }

    std::vector<std::uint32_t> members;
    Document document;
    Reading reading = Reading::lenient(document, {});
    Scene scene{reading};
};

struct Content {
    bool operator<(const Content& other) const { return *value < *other.value; }

    const Value* value;
};

}  // namespace

std::vector<std::optional<std::size_t>> matchEntries(
    const Scene& before, const Scene& after, const std::function<bool(std::size_t)>& isAlive) {
    Matcher matcher(before, after);
    matcher.matchBy([&](Node entry) { return before.withId(entry["id"].text()); });
    matcher.matchBy([&](Node entry) {
        return after.withName(entry["name"].text()) ? before.withName(entry["name"].text())
                                                    : std::nullopt;
    });
    matcher.matchEqual([](Node entry) { return Content{entry.value()}; });
    matcher.matchEqual(leavesOf);
    matcher.matchSimilar(isAlive);
    return matcher.take();
}

std::vector<std::optional<std::size_t>> matchMembers(
    const SceneTree& before, const SceneTree& after,
    const std::function<bool(std::size_t)>& isAlive) {
    std::vector<std::optional<std::size_t>> matches(after.members.size());
    matches[0] = 0;
    for (std::size_t parent = 0; parent < matches.size(); ++parent) {
        if (!matches[parent] || after.members[parent].children.empty()) {
            continue;
        }
        const Siblings old(before, *matches[parent]);
        const Siblings next(after, parent);
        const std::vector<std::optional<std::size_t>> found = matchEntries(
            old.scene, next.scene, [&](std::size_t index) { return isAlive(old.members[index]); });
        for (std::size_t index = 0; index < found.size(); ++index) {
            if (!found[index]) {
                continue;
            }
            const std::size_t from = old.members[*found[index]];
            if (before.members[from].archetype == after.members[next.members[index]].archetype &&
                (!isAlive(from) || haveSameContent(old.scene.entry(*found[index])["data"],
                                                   next.scene.entry(index)["data"]))) {
                matches[next.members[index]] = from;
            }
        }
    }
    return matches;
}

bool haveSameContent(Node one, Node other) {
    return leavesOf(one) == leavesOf(other);
}

}  // namespace graft::host
