#pragma once

#include "population.hpp"

#include <malloc.h>

#include <utility>

/// The bytes that the heap has to give for the actors, room that is reserved for more included.
template <class Model>
class Weighing final : public Population<Model, Position, Velocity, Health> {
public:
    template <class... Arguments>
    Weighing(Work work, std::size_t count, Arguments&... arguments)
        : Population<Model, Position, Velocity, Health>(three, count, work, arguments...) {
        const double before = heapBytes();
        this->spawnAll();
        if (work == Work::memoryOptional) {
            addExtras(std::make_integer_sequence<int, extraCount>());
        }
        bytes_ = heapBytes() - before;
    }

    Cost turn() override { return {bytes_, this->actors.size()}; }

private:
    static double heapBytes() {
        const struct mallinfo2 heap = mallinfo2();
        return static_cast<double>(heap.uordblks + heap.hblkhd);
    }

    template <int... number>
    void addExtras(std::integer_sequence<int, number...> /*numbers*/) {
        std::mt19937 random(1);
        const auto maybeAdd = [&]<class T>(auto actor, T extra) {
            if (random() % 10 == 0) {
                this->model.add(actor, extra);
                this->foldPresent(this->tally, this->model.template get<T>(actor));
            }
        };
        for (const auto actor : this->actors) {
            (maybeAdd(actor, Extra<number>()), ...);
        }
    }

    double bytes_ = 0;
};
