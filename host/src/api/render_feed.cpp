#include "api/call_checks.hpp"
#include "render/list_follower.hpp"

#include <graft/host/render_feed.hpp>

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace graft::host {

struct RenderFeed::State {
    Status publish(const World& world);

    /// Only the game thread uses these two.
    std::vector<ListFollower> followers;
    std::uint64_t worldNumber = 0;

    /// It is held only while `latest` is copied or replaced.
    std::mutex mutex;
    std::condition_variable published;
    RenderFrame latest;
};

Status RenderFeed::State::publish(const World& world) {
    const WorldImpl& impl = WorldImpl::of(world);
    if (std::exchange(worldNumber, impl.number()) != impl.number()) {
        std::ranges::for_each(followers, &ListFollower::forgetWorld);
    }
    Status result;
    RenderFrameData data{latest.serial() + 1, world.frame(), world.time()};
    for (ListFollower& follower : followers) {
        if (const Status status = follower.follow(impl.contents().storage); !status && result) {
            result = within(status.error(), "selection ", data.lists.size(), ": ");
        }
        data.lists.push_back(follower.rows());
    }
    // The frame that it replaces is freed after the lock has been released.
    RenderFrame frame(std::make_shared<const RenderFrameData>(std::move(data)));
    {
        const std::scoped_lock lock(mutex);
        std::swap(latest, frame);
    }
    published.notify_all();
    return result;
}

RenderFeed::RenderFeed(std::vector<RenderSelection> selections)
    : state_(std::make_unique<State>()) {
    for (RenderSelection& selection : selections) {
        state_->followers.emplace_back(std::move(selection));
    }
}

RenderFeed::~RenderFeed() = default;

Status RenderFeed::publish(const World& world) {
    // A shortage here harms no value of the World, so the World is not told of it.
    const auto call = [&]() -> Status {
        try {
            return state_->publish(world);
        } catch (const std::bad_alloc&) {
            return outOfMemory(" while a frame was being published");
        }
    };
    return betweenFrames<Recorded::no>(WorldImpl::of(world), "a frame can be published", call);
}

RenderFrame RenderFeed::latest() const {
    const std::scoped_lock lock(state_->mutex);
    return state_->latest;
}

RenderFrame RenderFeed::latestAfter(const RenderFrame& drawn,
                                    std::chrono::milliseconds patience) const {
    // A longer time could overflow the clock's.
    constexpr std::chrono::milliseconds longest = std::chrono::hours(24 * 365);
    std::unique_lock lock(state_->mutex);
    state_->published.wait_for(lock, std::clamp(patience, {}, longest),
                               [&] { return state_->latest.serial() > drawn.serial(); });
    return state_->latest;
}

}  // namespace graft::host
