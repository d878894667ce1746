#pragma once

#include "../measuring.hpp"
#include "stopwatch.hpp"
#include "work.hpp"
#include "workload.hpp"

#include <vector>

/// A trial on actors of one shape. A Model is a contender's way of doing things:
///
///     spawn(shape)  destroy(actor)  isAlive(actor)  get<T>(actor)  sumOfHealth(actors)
///     setActive(shape, actor, active)  isActive(actor)  add(actor, T)  remove<T>(actor)
///     set(actor, Health)  heard()  send(actor, Hit)  tick()  settle()
///
/// It also has a component `Caller<Call>` with an archetype `callerShape<Call>`. `frame<Call>()`
/// has each caller make its call, and then delivers all that has been queued. A call on an actor
/// that is gone must be harmless, since a stored handle may outlive its actor.
template <class Model, class... Components>
class Population : public Trial {
public:
    template <class... Arguments>
    Population(Shape<Components...> shape, std::size_t count, Arguments&... arguments)
        : model(arguments...), actors(count), shape_(shape), order_(shuffled(count)) {
        mixed.reserve(count);
    }

    std::uint64_t digest() override {
        std::uint64_t digest = tally;
        for (const auto actor : actors) {
            (foldPresent(digest, model.template get<Components>(actor)), ...);
        }
        return digest;
    }

protected:
    auto spawn() { return model.spawn(shape_); }

    void spawnAll() {
        for (auto& actor : actors) {
            actor = spawn();
        }
    }

    /// The first checks, which are of a turn that only warms up, look at all actors. Later ones
    /// look at one, so as to leave the caches as the work has.
    template <class Predicate>
    void check(const char* problem, Predicate holds) {
        const bool all = ++checks_ <= 2;
        require(std::all_of(all ? mixed.begin() : mixed.end() - 1, mixed.end(), holds), problem);
    }

    void destroyEach(const std::vector<typename Model::Handle>& doomed) {
        for (const auto actor : doomed) {
            model.destroy(actor);
        }
    }

    void checkAllAreGone() {
        check("an actor has survived", [&](auto actor) { return !model.isAlive(actor); });
    }

    void mix() {
        mixed.clear();
        for (const std::size_t index : order_) {
            mixed.push_back(actors[index]);
        }
    }

    template <class T>
    static void foldPresent(std::uint64_t& digest, const T* component) {
        require(component != nullptr, "an actor lacks a component");
        fold(digest, *component);
    }

    Model model;
    /// In the order of their spawning, and in a random one.
    std::vector<typename Model::Handle> actors;
    std::vector<typename Model::Handle> mixed;
    /// What the turns have done that the components do not show.
    std::uint64_t tally = 0;

private:
    Shape<Components...> shape_;
    unsigned checks_ = 0;
    std::vector<std::size_t> order_;
};
