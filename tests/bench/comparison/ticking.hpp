#pragma once

#include "population.hpp"

#include <array>
#include <utility>

/// Frames in which each active actor moves.
template <class Model>
class Ticking final : public Population<Model, Position, Velocity> {
public:
    template <class... Arguments>
    Ticking(Work work, std::size_t count, Arguments&... arguments)
        : Population<Model, Position, Velocity>(mover, count, work, arguments...), work_(work) {
        for (std::size_t index = 0; index < count; ++index) {
            spawnAt(index);
        }
        for (unsigned round = 0; work == Work::tickChurned && round < 3; ++round) {
            churn(round);
        }
        if (work == Work::tickHalfInactive) {
            for (const std::size_t index : randomHalf(count)) {
                this->model.setActive(mover, this->actors[index], false);
            }
        }
        this->model.settle();
    }

    Cost turn() override {
        const std::size_t frames = framesPerTurn(this->actors.size());
        const auto play = [&] {
            for (std::size_t frame = 0; frame < frames; ++frame) {
                this->model.tick();
            }
        };
        return timed(frames * this->actors.size(), play);
    }

private:
    void spawnAt(std::size_t index) {
        static constexpr auto kinds = []<int... kind>(std::integer_sequence<int, kind...>) {
            return std::array{+[](Model& into) { return into.spawn(withExtra<kind>); }...};
        }
        (std::make_integer_sequence<int, extraCount>());
        const auto actor =
            work_ == Work::tickArchetypes ? kinds[index % extraCount](this->model) : this->spawn();
        auto* const velocity = this->model.template get<Velocity>(actor);
        require(velocity != nullptr, "an actor did not spawn");
        *velocity = velocityOf(index);
        this->actors[index] = actor;
    }

    void churn(unsigned round) {
        const std::vector<std::size_t> half = randomHalf(this->actors.size(), round);
        for (const std::size_t index : half) {
            this->model.destroy(this->actors[index]);
        }
        for (const std::size_t index : half) {
            spawnAt(index);
        }
    }

    Work work_;
};
