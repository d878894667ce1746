#include "game/actor_pages.hpp"

#include <algorithm>
#include <unordered_map>

namespace graft::tools {
namespace {

std::vector<ActorPages::Row> rowsOf(const host::Survey& survey,
                                    const std::vector<GraftActor>& actors,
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
    std::vector<ActorPages::Row> rows;
    std::vector<ActorPages::Row> due;
    for (const GraftActor actor : actors) {
        due.assign(parents.contains(actor) ? 0 : 1, {actor});
        while (!due.empty()) {
            ActorPages::Row& row = rows.emplace_back(due.back());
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

}  // namespace

const ActorPages::Tree& ActorPages::treeOf(const host::World& world, const Search& search,
                                           std::uint64_t revision,
                                           const std::function<std::vector<GraftActor>()>& find) {
    constexpr std::size_t mostKept = 4;
    constexpr std::size_t actorsForEachUse = 4000;
    if (const auto found = std::ranges::find(kept_, search, &Kept::search); found != kept_.end()) {
        kept_.splice(kept_.begin(), kept_, found);
    } else {
        kept_.push_front({search});
    }
    if (kept_.size() > mostKept) {
        kept_.pop_back();
    }
    Kept& kept = kept_.front();
    if (kept.usesLeft != 0 && kept.revision == revision) {
        --kept.usesLeft;
        return kept.tree;
    }
    const host::Survey survey(world);
    const std::vector<GraftActor> actors = find();
    kept.tree = {rowsOf(survey, actors, search.folded), actors.size(), survey.layers()};
    kept.revision = revision;
    kept.usesLeft = world.count() / actorsForEachUse;
    return kept.tree;
}

}  // namespace graft::tools
