#include "persist/scene_matching.hpp"

#include <deque>
#include <map>

namespace graft::host {
namespace {

bool haveOtherIds(Node one, Node other) {
    return one["id"] && other["id"] && one["id"].text() != other["id"].text();
}

class Matcher {
public:
    Matcher(const Scene& before, const Scene& after)
        : before_(&before),
          after_(&after),
          matches_(after.actors().size()),
          taken_(before.actors().size()) {}

    /// `partner(entry)` names an entry of `before`.
    template <class Partner>
    void matchBy(Partner partner) {
        for (std::size_t index = 0; index < matches_.size(); ++index) {
            const std::optional<std::size_t> other =
                matches_[index] ? std::nullopt : partner(after_->actors()[index]);
            if (other && !taken_[*other] &&
                !haveOtherIds(before_->actors()[*other], after_->actors()[index])) {
                taken_[*other] = true;
                matches_[index] = other;
            }
        }
    }

    /// Entries whose `key(entry)` are equal match in their order.
    template <class Key>
    void matchAlike(Key key) {
        std::map<std::invoke_result_t<Key, Node>, std::deque<std::size_t>> waiting;
        for (std::size_t index = 0; index < taken_.size(); ++index) {
            if (!taken_[index]) {
                waiting[key(before_->actors()[index])].push_back(index);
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

    std::vector<std::optional<std::size_t>> take() { return std::move(matches_); }

private:
    const Scene* before_;
    const Scene* after_;
    std::vector<std::optional<std::size_t>> matches_;
    std::vector<bool> taken_;
};

struct Content {
    bool operator<(const Content& other) const { return *value < *other.value; }

    const Value* value;
};

}  // namespace

std::vector<std::optional<std::size_t>> matchEntries(const Scene& before, const Scene& after) {
    Matcher matcher(before, after);
    matcher.matchBy([&](Node entry) { return before.withId(entry["id"].text()); });
    matcher.matchBy([&](Node entry) {
        return after.withName(entry["name"].text()) ? before.withName(entry["name"].text())
                                                    : std::nullopt;
    });
    matcher.matchAlike([](Node entry) { return Content{entry.value()}; });
    matcher.matchAlike(
        [](Node entry) { return std::pair(entry["name"].text(), entry["archetype"].text()); });
    return matcher.take();
}

}  // namespace graft::host
