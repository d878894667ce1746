// The entries for Worlds, their frames and their scenes.
#include "objects.hpp"
#include "results.hpp"

using namespace graft;
using namespace graft::c;

GraftStatus graftWorldCreate(GraftRuntime* runtime, const GraftWorldOptions* options,
                             GraftHostWorld** world) {
    return entry(__func__, [&] {
        GraftHostWorld*& result = cleared(world, "world");
        const RuntimeUse use(runtime, Access::betweenFrames);
        host::World& made = use->createWorld({.seed = readStruct(options, "options").seed});
        try {
            result = addHandle(std::make_shared<WorldObject>(use.object(), made), runtime);
        } catch (const std::bad_alloc&) {
            (void)use->endWorld(made);
            throw;
        }
    });
}

GraftStatus graftWorldEnd(GraftHostWorld* world) {
    return entry(__func__, [&] {
        if (world != nullptr) {
            const WorldUse use(world, Access::outermost);
            removeObject(world);  // First, so that no callback reaches half a World.
            must(use.object().runtime().endWorld(*use));
        }
    });
}

GraftStatus graftWorldStep(GraftHostWorld* world, double dt) {
    return entry(__func__, [&] { must(WorldUse(world, Access::betweenFrames)->step(dt)); });
}

GraftStatus graftWorldInfo(GraftHostWorld* world, GraftWorldInfo* info) {
    return entry(__func__, [&] {
        const StructResult result(info, "info");
        const WorldUse use(world, Access::read);
        result.give({.structSize = 0,
                     .hasFaulted = use->hasFaulted() ? 1U : 0U,
                     .frame = use->frame(),
                     .time = use->time(),
                     .actors = use->count()});
    });
}

GraftStatus graftWorldHash(GraftHostWorld* world, uint64_t* hash) {
    return entry(__func__, [&] {
        uint64_t& result = cleared(hash, "hash");
        result = WorldUse(world, Access::readBetweenFrames)->hash();
    });
}

GraftStatus graftWorldTakeEvents(GraftHostWorld* world, GraftHostEvents* events) {
    return entry(__func__, [&] {
        GraftHostEvents& result = cleared(events, "events");
        result = eventsOf(WorldUse(world, Access::betweenFrames)->takeFlowEvents());
    });
}

GraftStatus graftWorldViewOf(GraftHostWorld* world, const char* plugin, GraftWorld** view) {
    return entry(__func__, [&] {
        GraftWorld*& result = cleared(view, "view");
        const WorldUse use(world, Access::gameThread);
        result = use->viewOf(textOf(plugin, "plugin")).context();
        if (result == nullptr) {
            fail(GRAFT_ERROR_UNKNOWN_PLUGIN, "no plugin named ", plugin, " is loaded");
        }
    });
}

GraftStatus graftWorldSetPeer(GraftHostWorld* world, uint64_t peer, int joined) {
    return entry(__func__, [&] {
        const WorldUse use(world, Access::betweenFrames);
        must(joined != 0 ? use->addPeer(peer) : use->removePeer(peer));
    });
}

GraftStatus graftWorldLoadScene(GraftHostWorld* world, const char* file, GraftHostFlags flags) {
    return entry(__func__, [&] {
        const WorldUse use(world, Access::gameThread);
        must(use->loadScene(pathOf(file, "file"),
                            {.strict = hasOnlyFlag(flags, GRAFT_HOST_STRICT)}));
    });
}

GraftStatus graftWorldLoadSceneText(GraftHostWorld* world, const char* json, const char* source,
                                    GraftHostFlags flags) {
    return entry(__func__, [&] {
        const WorldUse use(world, Access::gameThread);
        must(use->loadSceneText(textOf(json, "json"), textOf(source, "source"),
                                {.strict = hasOnlyFlag(flags, GRAFT_HOST_STRICT)}));
    });
}

GraftStatus graftWorldReloadScene(GraftHostWorld* world, const char* source, const char* json) {
    return entry(__func__, [&] {
        const WorldUse use(world, Access::betweenFrames);
        const std::string_view scene = textOf(source, "source");
        must(json != nullptr ? use->reloadSceneText(textOf(json, "json"), scene)
                             : use->reloadScene(scene));
    });
}

GraftStatus graftWorldUnloadScene(GraftHostWorld* world, const char* source) {
    return entry(__func__, [&] {
        must(WorldUse(world, Access::gameThread)->unloadScene(textOf(source, "source")));
    });
}
