#pragma once

#include "population.hpp"

/// Destroys all actors and spawns them again, between frames. One of the two is the work.
template <class Model, class... Components>
class Living final : public Population<Model, Components...> {
public:
    template <class... Arguments>
    Living(Shape<Components...> shape, Work work, std::size_t count, Arguments&... arguments)
        : Population<Model, Components...>(shape, count, work, arguments...), work_(work) {
        this->spawnAll();
    }

    Cost turn() override {
        this->mix();
        if (work_ == Work::outsideDestroy) {
            const Cost cost = timed(this->actors.size(), [&] { this->destroyEach(this->mixed); });
            this->checkAllAreGone();
            this->spawnAll();
            return cost;
        }
        this->destroyEach(this->actors);
        this->checkAllAreGone();
        return timed(this->actors.size(), [&] { this->spawnAll(); });
    }

private:
    Work work_;
};
