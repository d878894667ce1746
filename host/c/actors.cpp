// The entries for actors and their components.
#include "objects.hpp"
#include "results.hpp"

#include <graft/host/survey.hpp>

using namespace graft;
using namespace graft::c;

GraftStatus graftWorldSpawn(GraftHostWorld* world, const char* archetype,
                            const GraftSpawnOptions* options, GraftActor* actor) {
    return entry(__func__, [&] {
        GraftActor unwanted = 0;
        GraftActor& result = cleared(actor != nullptr ? actor : &unwanted, "actor");
        const WorldUse use(world, Access::gameThread);
        const GraftSpawnOptions given = readStruct(options, "options");
        result = must(use->spawn({.archetype = textOf(archetype, "archetype"),
                                  .name = optionalTextOf(given.name, "name"),
                                  .layer = optionalTextOf(given.layer, "layer"),
                                  .active = given.inactive == 0}));
    });
}

GraftStatus graftWorldDestroy(GraftHostWorld* world, GraftActor actor) {
    return entry(__func__, [&] { must(WorldUse(world, Access::gameThread)->destroy(actor)); });
}

GraftStatus graftWorldFind(GraftHostWorld* world, const char* reference, GraftActor* actor) {
    return entry(__func__, [&] {
        GraftActor& result = cleared(actor, "actor");
        result = must(WorldUse(world, Access::read)->find(textOf(reference, "reference")));
    });
}

GraftStatus graftWorldCount(GraftHostWorld* world, const char* archetype, uint64_t* count) {
    return entry(__func__, [&] {
        uint64_t& result = cleared(count, "count");
        result = must(WorldUse(world, Access::read)->count(textOf(archetype, "archetype")));
    });
}

GraftStatus graftWorldDescribe(GraftHostWorld* world, GraftActor actor, char** json) {
    return entry(__func__, [&] {
        using host::Value;
        const TextResult result(json, "json");
        const WorldUse use(world, Access::readBetweenFrames);
        const host::Survey::ActorInfo info = must(host::Survey(*use).describe(actor));
        Value::List components;
        for (const std::string_view component : must(use->components(actor))) {
            components.emplace_back(std::string(component));
        }
        result.giveJson(Value::Object{{"handle", Value::Handle{actor}},
                                      {"name", std::string(info.name)},
                                      {"archetype", std::string(info.archetype)},
                                      {"layer", std::string(info.layer)},
                                      {"active", info.active},
                                      {"live", info.live},
                                      {"parent", Value::Handle{info.parent}},
                                      {"components", std::move(components)}});
    });
}

GraftStatus graftWorldSetActive(GraftHostWorld* world, GraftActor actor, int active) {
    return entry(__func__,
                 [&] { must(WorldUse(world, Access::gameThread)->setActive(actor, active != 0)); });
}

GraftStatus graftWorldSetEnabled(GraftHostWorld* world, GraftActor actor, const char* component,
                                 int enabled) {
    return entry(__func__, [&] {
        const WorldUse use(world, Access::gameThread);
        must(use->setEnabled(actor, textOf(component, "component"), enabled != 0));
    });
}

GraftStatus graftWorldAdd(GraftHostWorld* world, GraftActor actor, const char* component) {
    return entry(__func__, [&] {
        must(WorldUse(world, Access::gameThread)->add(actor, textOf(component, "component")));
    });
}

GraftStatus graftWorldRemove(GraftHostWorld* world, GraftActor actor, const char* component) {
    return entry(__func__, [&] {
        must(WorldUse(world, Access::gameThread)->remove(actor, textOf(component, "component")));
    });
}
