#include "world_scripts.hpp"

#include <algorithm>

namespace graft::lua {

void WorldScriptKeeper::update(World world, const Tick& /*tick*/) {
    WorldScripts& wanted = *world.resource<WorldScripts>();
    if (wanted.entries.empty()) {
        if (const ActorRef former = std::exchange(wanted.actor, {})) {
            former.in(world).destroy();
        }
        return;
    }
    if (!wanted.actor.in(world).alive()) {
        wanted.actor = world.spawn({.name = "world"}, Scripts{});
    }
    const Actor actor = wanted.actor.in(world);
    const auto* const running = actor.get<const Scripts>();
    const auto isSame = [](const Attachment& one, const Attachment& other) {
        return one.file == other.file && one.owner == other.owner && one.data == other.data;
    };
    if (running == nullptr || std::ranges::equal(running->entries, wanted.entries, isSame)) {
        return;
    }
    if (const Result result = actor.set(Scripts{wanted.entries}); !result) {
        const std::string text = "lua.WorldScripts: " + std::string(result.message());
        errors->logOnce(actor, text, text);
    }
}

}  // namespace graft::lua
