#include "host/lifecycle/model.hpp"

#include <graft/host/value.hpp>

#include <algorithm>
#include <utility>

namespace graft::test {

void Model::expect(bool condition, GraftActor actor, const std::string& what) {
    if (!condition) {
        violations_.push_back(host::formatHandle(actor) + ": " + what);
    }
}

bool Model::isAlive(GraftActor actor) const {
    return actors_.contains(actor) && actors_.at(actor).alive;
}

Model::Makeup Model::makeupOf(GraftActor actor) const {
    Makeup makeup;
    for (const auto& [letter, component] : actors_.at(actor).components) {
        makeup[letter] = component.on;
    }
    return makeup;
}

std::size_t Model::countAlive() const {
    return static_cast<std::size_t>(std::count_if(
        known_.begin(), known_.end(), [&](GraftActor actor) { return isAlive(actor); }));
}

std::size_t Model::countPooled(bool dyingToo) const {
    const auto alive = std::count_if(known_.begin(), known_.end(), [&](GraftActor actor) {
        return isAlive(actor) && actors_.at(actor).pooled;
    });
    return static_cast<std::size_t>(alive) + (dyingToo ? pooledDead_ : 0);
}

void Model::beginSpawn(const Makeup& makeup, bool active, bool pooled) {
    newborn_ = Actor{.active = active, .pooled = pooled};
    for (const auto& [letter, on] : makeup) {
        newborn_->components[letter].on = on;
    }
}

Model::Actor* Model::disturb(GraftActor actor) {
    if (!isAlive(actor)) {
        return nullptr;
    }
    actors_.at(actor).owedMessages.clear();
    return &actors_.at(actor);
}

GraftStatus Model::destroy(GraftActor actor) {
    Actor* target = disturb(actor);
    if (target == nullptr) {
        return GRAFT_ERROR_STALE_HANDLE;
    }
    target->alive = false;
    pooledDead_ += target->pooled ? 1 : 0;
    excuseTheDead();
    return GRAFT_OK;
}

GraftStatus Model::setActive(GraftActor actor, bool active) {
    Actor* target = disturb(actor);
    if (target == nullptr) {
        return GRAFT_ERROR_STALE_HANDLE;
    }
    target->active = active;
    return GRAFT_OK;
}

GraftStatus Model::setEnabled(GraftActor actor, char component, bool enabled) {
    Actor* target = disturb(actor);
    if (target == nullptr || !target->components.contains(component)) {
        return target == nullptr ? GRAFT_ERROR_STALE_HANDLE : GRAFT_ERROR_ABSENT;
    }
    target->components[component].on = enabled;
    return GRAFT_OK;
}

GraftStatus Model::edit(GraftActor actor, char component, bool add, bool inCallback,
                        std::set<GraftStatus>& alsoRight) {
    Actor* target = disturb(actor);
    if (target == nullptr) {
        return GRAFT_ERROR_STALE_HANDLE;
    }
    if (target->components.contains(component) == add) {
        if (inCallback) {
            alsoRight.insert(GRAFT_OK);  // Behind other edits, it is checked only in its turn.
        }
        return add ? GRAFT_ERROR_ALREADY_PRESENT : GRAFT_ERROR_ABSENT;
    }
    if (inCallback) {
        return GRAFT_OK;
    }
    if (add && isSuspended(component)) {
        target->components[component] = {};
    } else if (!add && (isSuspended(component) || !target->components[component].awake)) {
        target->components.erase(component);
    } else {
        target->direct = {component, add};
    }
    return GRAFT_OK;
}

void Model::queueEdit(GraftActor actor, char component, bool add) {
    actors_.at(actor).queued.push_back({component, add});
}

GraftStatus Model::send(GraftActor actor, int number) {
    if (!isLive(actor)) {
        return isAlive(actor) ? GRAFT_ERROR_NOT_LIVE : GRAFT_ERROR_STALE_HANDLE;
    }
    Actor& target = actors_.at(actor);
    if (target.queued.empty()) {
        target.owedMessages.insert(number);
    }
    return GRAFT_OK;
}

void Model::setSuspended(char component, bool suspended) {
    suspended ? (void)suspended_.insert(component) : (void)suspended_.erase(component);
    excuseTheDead();
}

void Model::excuseTheDead() {
    for (auto& [handle, actor] : actors_) {
        for (auto& [letter, component] : actor.components) {
            component.excused = component.excused || (!actor.alive && isSuspended(letter));
        }
    }
}

bool Model::hasQueuedEditOf(char component) const {
    return std::ranges::any_of(actors_, [&](const auto& entry) {
        const Actor& actor = entry.second;
        return actor.alive && std::ranges::count(actor.queued, component, &Edit::component) != 0;
    });
}

void Model::finishSilentRemovals() {
    for (auto& [handle, actor] : actors_) {
        std::erase_if(actor.components, [this, alive = actor.alive](const auto& entry) {
            return alive && entry.second.leaving && isSuspended(entry.first);
        });
    }
}

void Model::hear(const backstage::Call& call) {
    if (!actors_.contains(call.actor)) {
        expect(newborn_.has_value(), call.actor, "an actor that nobody spawned");
        actors_[call.actor] = std::exchange(newborn_, std::nullopt).value_or(Actor());
        known_.push_back(call.actor);
    }
    Actor& actor = actors_.at(call.actor);
    call.component == 0 ? hearOfActor(call.actor, actor, call.hook) : hearOfComponent(call, actor);
}

void Model::hearOfActor(GraftActor handle, Actor& actor, std::string_view hook) {
    if (hook == "created") {
        expect(actor.alive && !std::exchange(actor.created, true), handle,
               "created when dead or twice");
        for (const auto& [letter, component] : actor.components) {
            expect((component.announced || isSuspended(letter)) && !component.started, handle,
                   "created out of order");
        }
    } else if (hook == "destroyed") {
        expect(!actor.alive && actor.created && !std::exchange(actor.destroyed, true), handle,
               "destroyed out of order");
    } else if (actor.queued.empty()) {
        expect(false, handle, "an edit was refused that nobody queued");
    } else {
        const Edit refused = actor.queued.front();
        actor.queued.pop_front();
        expect(actor.components.contains(refused.component) == refused.add, handle,
               "a good edit was refused");
    }
}

void Model::justifyEdit(GraftActor handle, Actor& actor, Edit edit) {
    if (std::exchange(actor.direct, std::nullopt) == edit) {
        return;
    }
    expect(!actor.queued.empty() && actor.queued.front() == edit, handle,
           "an edit out of its turn");
    if (!actor.queued.empty()) {
        actor.queued.pop_front();
    }
    actor.owedMessages.clear();
}

void Model::hearOfComponent(const backstage::Call& call, Actor& actor) {
    const std::string what = call.component + ("." + std::string(call.hook));
    if (call.hook == "onRelease") {
        expect(!actor.alive && actor.pooled, call.actor, what + " on an actor that is not ending");
        for (const auto& [letter, component] : actor.components) {
            expect(!component.awake || component.excused, call.actor, what + " before onDestroy");
        }

        return;
    }
    if (!actor.components.contains(call.component)) {
        expect(call.hook == "awake", call.actor, what + " on a component that is absent");
        justifyEdit(call.actor, actor, {call.component, true});
    }
    Component& component = actor.components[call.component];
    if (call.token != nullptr && call.hook != "awake" && component.awake) {
        expect(*call.token == component.token, call.actor, what + " found another value");
    }
    if (call.hook == "awake" || call.hook == "onReloaded") {
        *call.cache = 1;
    }
    expect(call.hook != "update" || *call.cache == 1, call.actor,
           what + " found its Transient emptied, with no onReloaded");
    const bool lawful = hearCreation(call, actor, component) &&
                        hearActivity(call, actor, component) && hearEnd(call, actor, component);
    expect(lawful, call.actor, what + " out of order");
}

bool Model::hearCreation(const backstage::Call& call, Actor& actor, Component& component) {
    if (call.hook == "onAcquire" || call.hook == "onClone") {
        return actor.alive && !component.awake && actor.pooled == (call.hook == "onAcquire");
    }
    if (call.hook == "awake") {
        *call.token = component.token = ++lastToken_;
        return actor.alive && !std::exchange(component.awake, true);
    }
    if (call.hook == "added") {
        return actor.alive && component.awake && !std::exchange(component.announced, true);
    }
    if (call.hook == "start") {
        return actor.alive && actor.created && component.announced &&
               !std::exchange(component.started, true);
    }
    return component.awake;
}

bool Model::hearActivity(const backstage::Call& call, const Actor& actor, Component& component) {
    static const std::set<std::string_view> whileRunning{"update",
                                                         "fixedUpdate",
                                                         "lateUpdate",
                                                         "onMessage",
                                                         "onCollision",
                                                         "onTrigger",
                                                         "onCollisionCorrection",
                                                         "onAnimationEvent",
                                                         "onEnvironmentPreview",
                                                         "onReady"};
    const bool live = actor.alive && actor.active;
    if (call.hook == "onActivate") {
        return live && component.started && !std::exchange(component.active, true);
    }
    if (call.hook == "onEnable") {
        return live && component.on && component.active && !std::exchange(component.enabled, true);
    }
    if (call.hook == "onDisable") {
        return (!live || !component.on || component.leaving) &&
               std::exchange(component.enabled, false);
    }
    if (call.hook == "onDeactivate") {
        return (!live || component.leaving) && !component.enabled &&
               std::exchange(component.active, false);
    }
    component.updates += call.hook == "update" ? 1 : 0;
    if (call.hook == "onMessage") {
        if (component.messages.lower_bound(call.number) != component.messages.end()) {
            return false;
        }
        component.messages.insert(call.number);
    }
    return !whileRunning.contains(call.hook) || (live && component.on && component.enabled);
}

bool Model::hearEnd(const backstage::Call& call, Actor& actor, Component& component) {
    const bool ending = !actor.alive || component.leaving;
    if (call.hook == "onRemove") {
        justifyEdit(call.actor, actor, {call.component, false});
        return actor.alive && !std::exchange(component.leaving, true);
    }
    if (call.hook == "removed") {
        return ending && std::exchange(component.announced, false);
    }
    if (call.hook == "onDestroy") {
        component.awake = false;
        return ending && !component.announced && !component.enabled && !component.active;
    }
    return actor.alive || (call.hook != "onChanged" && call.hook != "onReloaded");
}

void Model::leave(const backstage::Call& call) {
    if (call.hook == "onDestroy") {
        actors_.at(call.actor).components.erase(call.component);
    }
}

void Model::beginQuietFrame() {
    for (auto& [handle, actor] : actors_) {
        for (auto& [letter, component] : actor.components) {
            component.updates = 0;
        }
    }
}

void Model::checkQuietFrame() {
    pooledDead_ = 0;
    for (const auto& [handle, actor] : actors_) {
        expect(!actor.alive || (actor.created && actor.queued.empty() && !actor.direct), handle,
               "something is still pending");
        expect(actor.alive || actor.destroyed == actor.created, handle, "its teardown is missing");
        for (const auto& [letter, component] : actor.components) {
            if (isSuspended(letter) || component.excused) {
                continue;
            }
            const bool runs = actor.alive && actor.active && component.on;
            const std::string name(1, letter);
            expect(component.awake == actor.alive && (component.started || !actor.alive), handle,
                   name + " has missed a hook");
            expect(component.active == (actor.alive && actor.active) && component.enabled == runs,
                   handle, name + " was not told of a switch");
            expect(component.updates == (runs ? 1 : 0), handle,
                   name + " had the wrong number of updates");
            expect(!runs || std::ranges::includes(component.messages, actor.owedMessages), handle,
                   name + " has missed a message");
        }
    }
}

void Model::checkAllEnded() {
    for (const auto& [handle, actor] : actors_) {
        for (const auto& [letter, component] : actor.components) {
            expect(!component.awake || component.excused, handle,
                   std::string(1, letter) + " had awake and no onDestroy");
        }
    }
}

}  // namespace graft::test
