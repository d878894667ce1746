// A reference model of the lifecycle. It knows nothing of tables, queues or frames.
#pragma once

#include "fixtures/backstage.hpp"

#include <graft/abi/status.h>

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace graft::test {

/// Is told of each request before it is made, and of each hook as it is called. It predicts the
/// results of requests, and notes whatever breaks the contract.
class Model {
public:
    /// Each component's letter, and whether its switch is on.
    using Makeup = std::map<char, bool>;

    const std::vector<std::string>& violations() const { return violations_; }
    void expect(bool condition, GraftActor actor, const std::string& what);

    /// All that have ever been heard of.
    const std::vector<GraftActor>& actors() const { return known_; }
    bool isAlive(GraftActor actor) const;
    bool isLive(GraftActor actor) const { return isAlive(actor) && actors_.at(actor).active; }
    Makeup makeupOf(GraftActor actor) const;
    std::size_t countAlive() const;
    /// Acquired actors that are alive; or those as well that may not have gone back yet.
    std::size_t countPooled(bool dyingToo) const;

    /// The next unknown actor that a hook names is this one.
    void beginSpawn(const Makeup& makeup, bool active, bool pooled);
    void cancelSpawn() { newborn_.reset(); }

    bool isSpawning() const { return newborn_.has_value(); }

    /// Each gives the status that the World must return.
    GraftStatus destroy(GraftActor actor);
    GraftStatus setActive(GraftActor actor, bool active);
    GraftStatus setEnabled(GraftActor actor, char component, bool enabled);
    GraftStatus edit(GraftActor actor, char component, bool add, bool inCallback,
                     std::set<GraftStatus>& alsoRight);
    void queueEdit(GraftActor actor, char component, bool add);
    GraftStatus send(GraftActor actor, int number);

    /// Of the plugin that owns the component: A and B have one, and C has another.
    bool isSuspended(char component) const { return suspended_.contains(component); }
    void setSuspended(char component, bool suspended);
    /// A suspended plugin hears nothing of the edits of its components, so the model could not tell
    /// when a queued one is applied.
    bool hasQueuedEditOf(char component) const;
    /// Once the outermost hook has returned: ends the removals that a suspension has cut short.
    void finishSilentRemovals();

    void hear(const backstage::Call& call);
    /// As that hook returns.
    void leave(const backstage::Call& call);

    /// For a frame in which, and right before which, nothing was requested.
    void beginQuietFrame();
    void checkQuietFrame();
    /// Once the World has ended.
    void checkAllEnded();

private:
    struct Component {
        bool on = true;
        bool awake = false;
        bool announced = false;
        bool started = false;
        bool active = false;
        bool enabled = false;
        bool leaving = false;
        /// Its plugin was suspended while its actor was dead, so its teardown may have been silent.
        bool excused = false;
        int token = 0;
        std::set<int> messages{};
        int updates = 0;
    };

    struct Edit {
        char component;
        bool add;

        bool operator==(const Edit&) const = default;
    };

    struct Actor {
        bool alive = true;
        bool active = true;
        bool pooled = false;
        bool created = false;
        bool destroyed = false;

        std::map<char, Component> components{};
        /// The edit that is being made outside a callback, and those that are queued.
        std::optional<Edit> direct{};
        std::deque<Edit> queued{};
        /// The messages that it must hear, because nothing has disturbed it since.
        std::set<int> owedMessages{};
    };

    void hearOfActor(GraftActor handle, Actor& actor, std::string_view hook);
    void justifyEdit(GraftActor handle, Actor& actor, Edit edit);
    void hearOfComponent(const backstage::Call& call, Actor& actor);
    bool hearCreation(const backstage::Call& call, Actor& actor, Component& component);
    bool hearActivity(const backstage::Call& call, const Actor& actor, Component& component);
    bool hearEnd(const backstage::Call& call, Actor& actor, Component& component);
    void excuseTheDead();
    Actor* disturb(GraftActor actor);

    std::map<GraftActor, Actor> actors_;
    std::vector<GraftActor> known_;
    std::optional<Actor> newborn_;
    std::set<char> suspended_;
    /// Acquired actors that have died since the last quiet frame.
    std::size_t pooledDead_ = 0;
    int lastToken_ = 0;
    std::vector<std::string> violations_;
};

}  // namespace graft::test
