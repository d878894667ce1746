// Each piece of work, written once for all contenders.
#pragma once

#include "population.hpp"

#include <malloc.h>

#include <array>
#include <span>
#include <utility>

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
                this->model.template setActive<>(this->actors[index], false);
            }
        }
        this->model.settle();
    }

    double turn() override {
        const std::size_t frames = framesPerTurn(this->actors.size());
        const auto play = [&] {
            for (std::size_t frame = 0; frame < frames; ++frame) {
                this->model.tick();
            }
        };
        return this->nanosecondsEach(play, frames);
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

/// Spawns all actors, and destroys them in a random order. One of the two is timed.
template <class Model, class... Components>
class Living final : public Population<Model, Components...> {
public:
    template <class... Arguments>
    Living(Shape<Components...> shape, Work work, std::size_t count, Arguments&... arguments)
        : Population<Model, Components...>(shape, count, work, arguments...), work_(work) {
        this->spawnAll();
    }

    double turn() override {
        this->mix();
        const double destroying = this->nanosecondsEach([&] {
            for (const auto actor : work_ == Work::destroy ? this->mixed : this->actors) {
                this->model.destroy(actor);
            }
        });
        this->check("an actor has survived",
                    [&](auto actor) { return !this->model.isAlive(actor); });
        const double spawning = this->nanosecondsEach([&] { this->spawnAll(); });
        return work_ == Work::destroy ? destroying : spawning;
    }

private:
    Work work_;
};

/// Work on actors that stay, in a random order.
template <class Model, class... Components>
class Handling final : public Population<Model, Components...> {
public:
    template <class... Arguments>
    Handling(Shape<Components...> shape, Work work, std::size_t count, Arguments&... arguments)
        : Population<Model, Components...>(shape, count, work, arguments...), work_(work) {
        this->spawnAll();
        this->mix();
        // Only Graft has told the components that a new actor is active.
        for (const auto actor : this->actors) {
            (reset(this->model.template get<Components>(actor)), ...);
        }
        // Each has a value of its own, so that a sum shows whose were read.
        if (std::uint32_t points = 0; work == Work::get || work == Work::getBatched) {
            for (const auto actor : this->actors) {
                this->model.set(actor, Health{++points});
            }
        }
    }

    double turn() override {
        switch (work_) {
            case Work::addAndRemove:
                return addAndRemove();
            case Work::message:
                return message();
            case Work::write:
                return write();
            case Work::get:
                return get();
            case Work::getBatched:
                return getBatched();
            default:
                return (switchAll(false) + switchAll(true)) / 2;
        }
    }

private:
    template <class T>
    static void reset(T* component) {
        require(component != nullptr, "an actor did not spawn");
        *component = T();
    }

    template <class Operation>
    double forEachActor(Operation operation) {
        return this->nanosecondsEach([&] {
            for (const auto actor : this->mixed) {
                operation(actor);
            }
        });
    }

    double addAndRemove() {
        Model& each = this->model;
        const double adding = forEachActor([&](auto actor) { each.add(actor, Armour{7}); });
        this->check("a component is missing", [&](auto actor) {
            const auto* armour = each.template get<Armour>(actor);
            return armour != nullptr && armour->points == 7;
        });
        const double removing =
            forEachActor([&](auto actor) { each.template remove<Armour>(actor); });
        this->check("a component has stayed",
                    [&](auto actor) { return each.template get<Armour>(actor) == nullptr; });
        return adding + removing;
    }

    double switchAll(bool active) {
        const double each = forEachActor(
            [&](auto actor) { this->model.template setActive<Components...>(actor, active); });
        this->check("a switch has not moved",
                    [&](auto actor) { return this->model.isActive(actor) == active; });
        return each;
    }

    double message() {
        const double sending = forEachActor([&](auto actor) { this->model.send(actor, Hit{3}); });
        return sending + this->nanosecondsEach([&] { this->model.deliver(); });
    }

    double write() {
        std::uint32_t points = 0;
        const double each =
            forEachActor([&](auto actor) { this->model.set(actor, Health{++points}); });
        this->tally = this->model.heard();
        return each;
    }

    double get() {
        std::uint64_t sum = 0;
        const double each = forEachActor([&](auto actor) {
            const Health* health = this->model.template get<Health>(actor);
            sum += health != nullptr ? health->points : 0;
        });
        this->tally += sum;
        return each;
    }

    double getBatched() {
        return this->nanosecondsEach([&] { this->tally += this->model.sumOfHealth(this->mixed); });
    }

    Work work_;
};

/// What one more hook adds to a switch: five components that have one against five that have none.
template <class Model>
class Notifying final : public Trial {
public:
    template <class... Arguments>
    explicit Notifying(std::size_t count, Arguments&... arguments)
        : loud_(fiveSwitched, Work::activateFiveHooks, count, arguments...),
          quiet_(five, Work::activate, count, arguments...) {}

    double turn() override { return (loud_.turn() - quiet_.turn()) / 5; }
    std::uint64_t digest() override { return loud_.digest() + quiet_.digest(); }

private:
    Handling<Model, Switched<0>, Switched<1>, Switched<2>, Switched<3>, Switched<4>> loud_;
    Handling<Model, Position, Velocity, Health, Armour, Team> quiet_;
};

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
        bytes_ = (heapBytes() - before) / static_cast<double>(count);
    }

    double turn() override { return bytes_; }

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

/// Each Model is made from the work that it is for, and `arguments`.
template <class Model, class... Arguments>
std::unique_ptr<Trial> makeTrial(Work work, std::size_t count, Arguments&... arguments) {
    const auto living = [&]<class... Components>(Shape<Components...> shape) {
        return std::make_unique<Living<Model, Components...>>(shape, work, count, arguments...);
    };
    const auto handling = [&]<class... Components>(Shape<Components...> shape) {
        return std::make_unique<Handling<Model, Components...>>(shape, work, count, arguments...);
    };
    switch (work) {
        case Work::tick:
        case Work::tickArchetypes:
        case Work::tickChurned:
        case Work::tickHalfInactive:
            return std::make_unique<Ticking<Model>>(work, count, arguments...);
        case Work::spawnThree:
        case Work::destroy:
            return living(three);
        case Work::spawnFive:
            return living(five);
        case Work::spawnThreeHooked:
            return living(threeWaking);
        case Work::spawnFiveHooked:
            return living(fiveWaking);
        case Work::activateOneHook:
            return handling(oneSwitched);
        case Work::activateFiveHooks:
            return handling(fiveSwitched);
        case Work::notification:
            return std::make_unique<Notifying<Model>>(count, arguments...);
        case Work::message:
            return handling(victim);
        case Work::memory:
        case Work::memoryOptional:
            return std::make_unique<Weighing<Model>>(work, count, arguments...);
        default:
            return handling(three);
    }
}
