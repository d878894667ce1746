// Two arrays, with the actors that move at their front.
#include "stopwatch.hpp"
#include "work.hpp"
#include "workload.hpp"

namespace {

class PlainTrial final : public Trial {
public:
    PlainTrial(std::size_t count, const std::vector<std::size_t>& inactive)
        : places_(count), positions_(count), velocities_(count), moving_(count - inactive.size()) {
        std::vector<bool> rests(count);
        for (const std::size_t actor : inactive) {
            rests[actor] = true;
        }
        for (std::size_t actor = 0, front = 0, back = moving_; actor < count; ++actor) {
            places_[actor] = rests[actor] ? back++ : front++;
            velocities_[places_[actor]] = velocityOf(actor);
        }
    }

    Cost turn() override {
        const std::size_t frames = framesPerTurn(places_.size());
        return timed(frames * places_.size(), [&] {
            for (std::size_t frame = 0; frame < frames; ++frame) {
                moveAll({positions_.data(), moving_}, velocities_, frameSeconds);
            }
        });
    }

    std::uint64_t digest() override {
        std::uint64_t digest = 0;
        for (const std::size_t place : places_) {
            fold(digest, positions_[place]);
            fold(digest, velocities_[place]);
        }
        return digest;
    }

private:
    std::vector<std::size_t> places_;
    std::vector<Position> positions_;
    std::vector<Velocity> velocities_;
    std::size_t moving_;
};

}  // namespace

std::unique_ptr<Trial> makePlainTrial(Work work, std::size_t actors) {
    if (!isTick(work)) {
        return nullptr;
    }
    return std::make_unique<PlainTrial>(
        actors, work == Work::tickHalfInactive ? randomHalf(actors) : std::vector<std::size_t>());
}
