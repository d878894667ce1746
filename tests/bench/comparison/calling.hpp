#pragma once

#include "calls.hpp"
#include "population.hpp"

/// Frames in which callers make a Call from inside their ticks. The population is their targets, in
/// a random order. Targets do not tick and callers are no targets, so a frame holds no other work.
template <class Model, class Call, class... Components>
class Calling final : public Population<Model, Components...> {
public:
    template <class... Arguments>
    Calling(Shape<Components...> shape, Work work, std::size_t count, Arguments&... arguments)
        : Population<Model, Components...>(shape, count, work, arguments...), work_(work) {
        this->spawnAll();
        this->mix();
        std::uint32_t points = 0;
        for (const auto actor : this->actors) {
            (number(this->model.template get<Components>(actor), ++points), ...);
        }
        spawnCallers();
    }

    Cost turn() override { return play(Call()); }

    std::uint64_t digest() override {
        std::uint64_t digest = Population<Model, Components...>::digest() + this->model.heard();
        for (const Handle actor : callers_) {
            fold(digest, callerOf(actor));
        }
        return digest;
    }

private:
    using Handle = typename Model::Handle;
    using Caller = typename Model::template Caller<Call>;

    /// Gives each component a value of its own, so that the digest shows who was called by whom. It
    /// also undoes the `onActivate` that only Graft runs for a new actor.
    template <class T>
    static void number(T* component, [[maybe_unused]] std::uint32_t points) {
        require(component != nullptr, "an actor did not spawn");
        if constexpr (requires { component->points; }) {
            component->points = points;
        }
    }

    Caller& callerOf(Handle actor) {
        auto* const caller = this->model.template get<Caller>(actor);
        require(caller != nullptr, "a caller is missing");
        return *caller;
    }

    Caller& spawnCaller() {
        callers_.push_back(this->model.spawn(Model::template callerShape<Call>));
        Caller& caller = callerOf(callers_.back());
        caller.points = static_cast<std::uint32_t>(2 * callers_.size());
        return caller;
    }

    void spawnCallers() {
        for (std::size_t index = 0; index < this->mixed.size(); ++index) {
            if constexpr (std::is_same_v<Call, BatchedGetCall>) {
                Caller& caller =
                    index % Call::batch == 0 ? spawnCaller() : callerOf(callers_.back());
                caller.target.push_back(this->mixed[index]);
            } else {
                spawnCaller().target = this->mixed[index];
            }
        }
    }

    void frame() { this->model.template frame<Call>(); }

    Cost timedFrame() {
        return timed(this->actors.size(), [&] { frame(); });
    }

    /// An untimed frame costs nothing.
    double costOfFrame(bool isTimed) {
        if (isTimed) {
            return timedFrame().total;
        }
        frame();
        return 0;
    }

    template <class Other>
    Cost play(Other /*call*/) {
        return timedFrame();
    }

    template <const auto& targets>
    Cost play(SwitchCall<targets> /*call*/) {
        Cost cost{0, 2 * this->actors.size()};
        for (const bool active : {false, true}) {
            cost.total += timedFrame().total;
            this->check("a switch has not moved",
                        [&](Handle actor) { return this->model.isActive(actor) == active; });
        }
        return cost;
    }

    Cost play(AddAndRemoveCall /*call*/) {
        const auto hasArmour = [&](Handle actor) {
            const Armour* const armour = this->model.template get<Armour>(actor);
            if (armour != nullptr) {
                fold(this->tally, *armour);
            }
            return armour != nullptr;
        };
        const double adding = costOfFrame(work_ != Work::remove);
        this->check("a component is missing", hasArmour);
        const double removing = costOfFrame(work_ != Work::add);
        this->check("a component has stayed", [&](Handle actor) { return !hasArmour(actor); });
        return {adding + removing, this->actors.size()};
    }

    template <const auto& targets>
    Cost play(SpawnCall<targets> /*call*/) {
        this->destroyEach(this->actors);
        const Cost cost = timedFrame();
        std::ranges::transform(callers_, this->actors.begin(),
                               [&](Handle actor) { return callerOf(actor).target; });
        return cost;
    }

    Work work_;
    std::vector<Handle> callers_;
};
