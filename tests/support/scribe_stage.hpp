#pragma once

#include "fixtures/scribe.hpp"
#include "support/stage.hpp"

#include <graft/host/survey.hpp>

#include <set>

namespace graft::test {

/// A stage for asking what has changed.
class ScribeStage : public Stage {
protected:
    using Handles = std::set<GraftActor>;

    explicit ScribeStage(std::string_view build = "scribe_v1") : Stage({.workers = 2}) {
        load({build});
    }

    World typed() const { return viewOf("scribe"); }
    Actor typed(GraftActor handle) const { return actor("scribe", handle); }
    host::Survey survey() const { return host::Survey(world()); }

    std::vector<GraftActor> spawnMany(int count, std::string_view archetype) {
        std::vector<GraftActor> actors(static_cast<std::size_t>(count));
        for (GraftActor& each : actors) {
            each = spawn(archetype);
        }
        return actors;
    }

    /// A moment since which nothing that went before counts as a change.
    Moment settle() {
        step();
        return typed().now();
    }

    void restore() const {
        must(world().openBytes(must(world().saveBytes(host::SaveFormat::snapshot)), "save"));
    }

    /// Those that a query of the types gives, active or not.
    template <class Driver, class... Others>
    Handles changedSince(Moment moment) const {
        Handles found;
        must(typed().query().includeInactive().changedSince(moment).each(
            [&](Actor actor, const Driver&, const Others&...) { found.insert(actor.handle()); }));
        return found;
    }

    template <class Actors>
    static Handles handlesIn(const Actors& actors) {
        Handles handles;
        for (const auto actor : actors) {
            handles.insert(handleOf(actor));
        }
        return handles;
    }

private:
    static GraftActor handleOf(GraftActor actor) { return actor; }
    static GraftActor handleOf(ActorRef actor) { return actor.handle(); }
};

}  // namespace graft::test
