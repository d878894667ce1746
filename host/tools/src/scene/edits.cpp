#include "scene/edits.hpp"

#include "scene/rebasing.hpp"
#include "scene/replayed_edits.hpp"
#include "scene/rescue.hpp"

#include <algorithm>
#include <set>
#include <tuple>

namespace graft::tools {
namespace {

bool isWrite(const Edit& edit) {
    return edit.kind == Edit::Kind::field || edit.kind == Edit::Kind::resource;
}

/// An object may leave fields out, which then keep what an earlier write gave them.
bool writesAll(const Edit& edit) {
    return edit.kind == Edit::Kind::remove ||
           (isWrite(edit) && edit.value.as<host::Value::Object>() == nullptr);
}

bool sharesAnActor(const host::Survey::SceneInfo& one, const host::Survey::SceneInfo& other) {
    const std::set<GraftActor> actors(one.actors.begin(), one.actors.end());
    return std::ranges::any_of(other.actors,
                               [&](GraftActor actor) { return actors.contains(actor); });
}

/// Finds the edits that are superseded by the later edits added to it.
class LaterEdits {
public:
    void add(const Edit& edit) {
        if (edit.kind == Edit::Kind::destroy) {
            destroyed_.insert(edit.actor);
        } else if (writesAll(edit)) {
            written_.emplace(edit.actor, edit.type, edit.path);
        } else if (isSetting(edit)) {
            settings_.emplace(edit.actor, edit.label);
        }
    }

    bool supersede(const Edit& edit) const {
        const std::string_view path = edit.path;
        bool isOverwritten = written_.contains({edit.actor, edit.type, path});
        for (std::size_t end = 0; end < path.size(); end = path.find_first_of(".[", end + 1)) {
            isOverwritten |= written_.contains({edit.actor, edit.type, path.substr(0, end)});
        }
        return destroyed_.contains(edit.actor) ||
               (isOverwritten && (isWrite(edit) || edit.kind == Edit::Kind::enable)) ||
               (isSetting(edit) && settings_.contains({edit.actor, edit.label}));
    }

private:
    /// Among settings with the same words, only the last counts.
    static bool isSetting(const Edit& edit) {
        using Kind = Edit::Kind;
        return edit.kind == Kind::active || edit.kind == Kind::enable || edit.kind == Kind::layer ||
               (edit.kind == Kind::other && edit.value.as<host::Value::Object>() == nullptr);
    }

    std::set<GraftActor> destroyed_;
    std::set<std::tuple<GraftActor, std::string_view, std::string_view>> written_;
    std::set<std::pair<GraftActor, std::string_view>> settings_;
};

}  // namespace

void Edits::add(Edit edit) {
    const auto placeOf = [](const Edit& each) {
        return std::tie(each.kind, each.frame, each.actor, each.type, each.path);
    };
    // Dragging a number writes it again and again.
    if (!edits_.empty() && writesAll(edit) && placeOf(edits_.back()) == placeOf(edit)) {
        edits_.pop_back();
    }
    const auto place = std::ranges::upper_bound(edits_, edit.frame, {}, &Edit::frame);
    edits_.insert(place, std::move(edit));
}

std::vector<Edit> Edits::at(std::uint64_t frame, GraftActor actor) const {
    LaterEdits later;
    std::set<GraftActor> made;
    std::vector<Edit> found;
    for (auto edit = edits_.rbegin(); edit != edits_.rend(); ++edit) {
        if (edit->frame > frame || (actor != 0 && edit->actor != actor)) {
            continue;
        }
        if (!later.supersede(*edit)) {
            found.push_back(*edit);
        }
        later.add(*edit);
        if (edit->kind == Edit::Kind::make || edit->kind == Edit::Kind::acquire) {
            made.insert(edit->actor);
        }
    }
    std::erase_if(found, [&](const Edit& edit) {
        return edit.kind == Edit::Kind::destroy && made.contains(edit.actor);
    });
    std::reverse(found.begin(), found.end());
    return found;
}

std::vector<GraftActor> Edits::made() const {
    std::vector<GraftActor> actors;
    for (const Edit& edit : edits_) {
        if (edit.kind == Edit::Kind::make) {
            actors.push_back(edit.actor);
        }
    }
    return actors;
}

bool Edits::anyUnsaved(std::uint64_t frame) const {
    return std::ranges::any_of(edits_, [=](const Edit& edit) {
        return edit.frame <= frame && edit.isForScene() && !edit.reported;
    });
}

void Edits::keepOnly(std::vector<Edit> rest, const host::World& world) {
    std::ranges::copy_if(edits_, std::back_inserter(rest),
                         [&](const Edit& edit) { return edit.frame > world.frame(); });
    edits_ = std::move(rest);
    scenes_ = host::Survey(world).scenes();
}

void Edits::beginFrame(const host::World& world) {
    if (edits_.empty()) {
        return;
    }
    const auto after = [&](std::uint64_t frame) {
        return std::ranges::upper_bound(edits_, frame, {}, &Edit::frame);
    };
    edits_.erase(after(world.frame()), edits_.end());
    edits_.erase(std::remove_if(std::ranges::lower_bound(edits_, world.frame(), {}, &Edit::frame),
                                edits_.end(),
                                [](const Edit& edit) { return edit.kind == Edit::Kind::message; }),
                 edits_.end());
    if (edits_.size() > sweepAt_) {
        const host::HistoryStatus history = world.history();
        const std::uint64_t settled = history.checkpoints != 0 ? history.oldest : world.frame();
        std::vector<Edit> kept = at(settled);
        std::move(after(settled), edits_.end(), std::back_inserter(kept));
        edits_ = std::move(kept);
        sweepAt_ = 2 * edits_.size() + 64;
    }
}

std::vector<Edit> Edits::takeFrom(std::uint64_t frame) {
    const auto first = std::ranges::lower_bound(edits_, frame, {}, &Edit::frame);
    std::vector<Edit> taken(std::make_move_iterator(first), std::make_move_iterator(edits_.end()));
    edits_.erase(first, edits_.end());
    return taken;
}

void Edits::followScenes(host::World& world) {
    using SceneInfo = host::Survey::SceneInfo;
    if (std::ranges::equal(host::Survey(world).sceneTexts(), scenes_, {}, {}, &SceneInfo::text)) {
        return;
    }
    const std::vector<SceneInfo> before = std::exchange(scenes_, host::Survey(world).scenes());
    for (const SceneInfo& old : before) {
        const auto now = std::ranges::find(scenes_, old.source, &SceneInfo::source);
        if (edits_.empty() || (now != scenes_.end() && sharesAnActor(old, *now))) {
            continue;
        }
        if (anyUnsaved(world.frame())) {
            Rescue(world, before, at(world.frame()), old.source)
                .write(world,
                       old.source + (now == scenes_.end() ? " is unloaded" : " is made anew"));
        }
        if (now == scenes_.end()) {
            std::set<GraftActor> gone(old.actors.begin(), old.actors.end());
            for (const host::SceneChild& child : old.children) {
                gone.insert(child.actor);
            }
            std::erase_if(edits_, [&](const Edit& edit) { return gone.contains(edit.actor); });
        }
    }
    if (!edits_.empty()) {
        rebaseEdits(world, before, scenes_, edits_);
    }
}

void Edits::followJump(host::World& world, std::uint64_t framesAhead,
                       const std::function<void()>& jump) {
    followScenes(world);
    const host::Survey survey(world);
    const std::uint64_t from = world.frame();
    const auto next = std::ranges::upper_bound(edits_, from, {}, &Edit::frame);
    const bool reachesEdits = next != edits_.end() && next->frame - from <= framesAhead;
    const std::vector<GraftActor> older =
        reachesEdits ? survey.search() : std::vector<GraftActor>();
    jump();
    if (!std::ranges::equal(survey.sceneTexts(), scenes_, {}, {}, &host::Survey::SceneInfo::text)) {
        scenes_ = survey.scenes();
    }
    if (reachesEdits) {
        followReplay(world, from, older, edits_);
    }
}

}  // namespace graft::tools
