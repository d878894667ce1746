#include "abi/call_entry.hpp"

namespace graft::host {
namespace {

GraftStatus readClock(Call call, Clock& clock, Invoker& invoker, Messages& messages,
                      GraftClockState* state) {
    GraftClockState now = clock.state(invoker.pausesWorld());
    now.postponedMessages = messages.postponed();
    now.replaying = clock.replaying() != Replaying::no ? 1 : 0;
    return call.answer("state", state, now);
}

GraftStatus setStartPolicy(Drafts& drafts, GraftStartPolicy policy) {
    return drafts.setStartPolicy(static_cast<Start>(policy));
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

GraftStatus drawRandom(Call call, Random& random, std::uint64_t* bits) {
    if (bits == nullptr) {
        return call.isNull("bits");
    }
    *bits = random.next();
    return GRAFT_OK;
}

}  // namespace

constexpr CallTable<GraftClockApi> clockTable({
    {"clock.read", entry<&GraftClockApi::read, readClock, Access::read, Recorded::no>},
    {"clock.setPaused",
     entry<&GraftClockApi::setPaused, &Clock::setPaused, Access::gameThread, Recorded::yes>},
    {"clock.setTimeScale",
     entry<&GraftClockApi::setTimeScale, &Clock::setTimeScale, Access::gameThread, Recorded::yes>},
    {"clock.setFixedStep",
     entry<&GraftClockApi::setFixedStep, &Clock::setFixedStep, Access::gameThread, Recorded::yes>},
    {"clock.setStartPolicy",
     entry<&GraftClockApi::setStartPolicy, setStartPolicy, Access::gameThread, Recorded::yes>},
    {"clock.setLevelOfDetail", entry<&GraftClockApi::setLevelOfDetail, &Activity::setLevelOfDetail,
                                     Access::command, Recorded::yes>},
    {"clock.levelOfDetail",
     entry<&GraftClockApi::levelOfDetail, levelOfDetail, Access::read, Recorded::no>},
    {"clock.random", entry<&GraftClockApi::random, drawRandom, Access::gameThread, Recorded::yes>},
    {"clock.seed", entry<&GraftClockApi::seed, &Random::seed, Access::gameThread, Recorded::yes>},
});

}  // namespace graft::host
