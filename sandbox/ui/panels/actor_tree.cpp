#include "ui/panels/actor_tree.hpp"

#include <algorithm>
#include <unordered_map>

namespace graft::sandbox {

std::vector<ActorRow> rowsOf(const host::Survey& survey, const std::vector<GraftActor>& actors,
                             const std::set<GraftActor>& folded) {
    std::unordered_map<GraftActor, std::vector<GraftActor>> children;
    std::unordered_map<GraftActor, GraftActor> parents;
    for (const GraftActor actor : actors) {
        if (const GraftActor parent = survey.describe(actor)->parent; parent != 0) {
            children[parent].push_back(actor);
        }
    }
    for (const GraftActor actor : actors) {
        if (const auto found = children.find(actor); found != children.end()) {
            for (const GraftActor child : found->second) {
                parents[child] = actor;
            }
        }
    }
    std::vector<ActorRow> rows;
    std::vector<ActorRow> due;
    for (const GraftActor actor : actors) {
        due.assign(parents.contains(actor) ? 0 : 1, {actor});
        while (!due.empty()) {
            ActorRow& row = rows.emplace_back(due.back());
            due.pop_back();
            const auto found = children.find(row.actor);
            row.hasChildren = found != children.end();
            if (row.hasChildren && !folded.contains(row.actor)) {
                std::for_each(found->second.rbegin(), found->second.rend(), [&](GraftActor child) {
                    due.push_back({child, row.depth + 1});
                });
            }
        }
    }
    return rows;
}

}  // namespace graft::sandbox
