// The clock extension.
#include "bridge/entry.hpp"
#include "bridge/world_api.hpp"

namespace graft::host {
namespace {

GraftStatus readClock(Call call, GraftClockState* state) {
    if (state == nullptr) {
        return call.isNull("state");
    }
    writeStruct(state, call.world().clockState());
    return GRAFT_OK;
}

GraftStatus setPaused(Call call, std::uint32_t paused) {
    call.world().clock().setPaused(paused != 0);
    return GRAFT_OK;
}

GraftStatus setTimeScale(Call call, double scale) {
    return call.world().clock().setTimeScale(scale);
}

GraftStatus setFixedStep(Call call, double seconds, std::uint32_t maxSteps) {
    return call.world().clock().setFixedStep(seconds, maxSteps);
}

GraftStatus setStartPolicy(Call call, GraftStartPolicy policy) {
    return call.world().drafts().setStartPolicy(static_cast<Start>(policy));
}

GraftStatus setLevelOfDetail(Call call, GraftActor actor, std::uint32_t level) {
    return call.world().activity().setLevelOfDetail(actor, level);
}

GraftStatus levelOfDetail(Call call, GraftActor actor, std::uint32_t* level) {
    const ActorRecord* record = call.storage().actors().find(actor);
    if (level == nullptr || record == nullptr) {
        return level == nullptr ? call.isNull("level")
                                : call.errors().fail(GRAFT_ERROR_STALE_HANDLE);
    }
    *level = record->levelOfDetail;
    return GRAFT_OK;
}

GraftStatus drawRandom(Call call, std::uint64_t* bits) {
    if (bits == nullptr) {
        return call.isNull("bits");
    }
    *bits = call.world().random().next();
    return GRAFT_OK;
}

GraftStatus seed(Call call, std::uint64_t seed) {
    call.world().random().seed(seed);
    return GRAFT_OK;
}

}  // namespace

const GraftClockApi& clockApi() {
    static constexpr GraftClockApi api{.structSize = sizeof(GraftClockApi),
                                       .read = entry<readClock, Access::read>,
                                       .setPaused = entry<setPaused>,
                                       .setTimeScale = entry<setTimeScale>,
                                       .setFixedStep = entry<setFixedStep>,
                                       .setStartPolicy = entry<setStartPolicy>,
                                       .setLevelOfDetail = entry<setLevelOfDetail, Access::command>,
                                       .levelOfDetail = entry<levelOfDetail, Access::read>,
                                       .random = entry<drawRandom>,
                                       .seed = entry<seed>};
    return api;
}

}  // namespace graft::host
