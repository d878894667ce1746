// Each piece of work is written once for all contenders. This chooses among them.
#pragma once

#include "calling.hpp"
#include "living.hpp"
#include "ticking.hpp"
#include "weighing.hpp"

/// Each Model is made from the work that it is for, and `arguments`.
template <class Model, class... Arguments>
std::unique_ptr<Trial> makeTrial(Work work, std::size_t count, Arguments&... arguments) {
    const auto living = [&]<class... Components>(Shape<Components...> shape) {
        return std::make_unique<Living<Model, Components...>>(shape, work, count, arguments...);
    };
    const auto callingOn = [&]<class Call, class... Components>(Call, Shape<Components...> shape) {
        return std::make_unique<Calling<Model, Call, Components...>>(shape, work, count,
                                                                     arguments...);
    };
    const auto calling = [&]<class Call>(Call call) { return callingOn(call, Call::shape); };
    switch (work) {
        case Work::tick:
        case Work::tickArchetypes:
        case Work::tickChurned:
        case Work::tickHalfInactive:
            return std::make_unique<Ticking<Model>>(work, count, arguments...);
        case Work::get:
            return calling(GetCall());
        case Work::getBatched:
            return calling(BatchedGetCall());
        case Work::write:
            return calling(WriteCall());
        case Work::message:
            return calling(SendCall());
        case Work::activate:
            return calling(QuietSwitchCall());
        case Work::activateOneHook:
            return calling(OneHookSwitchCall());
        case Work::activateFiveHooks:
            return calling(FiveHookSwitchCall());
        case Work::addAndRemove:
        case Work::add:
        case Work::remove:
            return calling(AddAndRemoveCall());
        case Work::spawn:
            return calling(PlainSpawnCall());
        case Work::spawnHooked:
            return calling(HookedSpawnCall());
        case Work::outsideSpawnThree:
        case Work::outsideDestroy:
            return living(three);
        case Work::outsideSpawnFive:
            return living(five);
        case Work::outsideSpawnThreeHooked:
            return living(threeWaking);
        case Work::outsideSpawnFiveHooked:
            return living(fiveWaking);
        case Work::memory:
        case Work::memoryOptional:
            return std::make_unique<Weighing<Model>>(work, count, arguments...);
    }
    return nullptr;
}
