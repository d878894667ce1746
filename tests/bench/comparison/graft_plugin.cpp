// Graft's side. All of it is in this plugin, and reaches the host through the C ABI alone.
#include "contender.hpp"
#include "trials.hpp"

namespace {

class GraftModel {
public:
    using Handle = graft::ActorRef;

    GraftModel(Work work, graft::World world, Engine& engine) : world_(world), engine_(&engine) {
        if (work == Work::write) {
            world.onChanged<Health>(
                [this](graft::Actor, const Health&, const Health& now) { heard_ += now.points; });
        }
    }

    template <class... Components>
    Handle spawn(Shape<Components...> shape) {
        return world_.spawn(shape.name);
    }
    void destroy(Handle actor) { actor.in(world_).destroy(); }
    bool isAlive(Handle actor) { return actor.in(world_).alive(); }

    template <class... Components>
    void setActive(Handle actor, bool active) {
        actor.in(world_).setActive(active);
    }
    bool isActive(Handle actor) { return actor.in(world_).active(); }

    template <class T>
    T* get(Handle actor) {
        return actor.in(world_).get<T>();
    }
    template <class T>
    void add(Handle actor, const T& value) {
        actor.in(world_).add(value);
    }
    template <class T>
    void remove(Handle actor) {
        actor.in(world_).remove<T>();
    }

    std::uint64_t sumOfHealth(std::span<const Handle> actors) {
        std::uint64_t sum = 0;
        std::array<const Health*, 256> found{};
        for (std::size_t first = 0; first < actors.size(); first += found.size()) {
            const std::size_t count = std::min(found.size(), actors.size() - first);
            world_.getMany(&actors[first], count, found.data());
            for (const Health* health : std::span(found).first(count)) {
                sum += health != nullptr ? health->points : 0;
            }
        }
        return sum;
    }

    void set(Handle actor, const Health& health) { actor.in(world_).set(health); }
    std::uint64_t heard() const { return heard_; }

    void send(Handle actor, const Hit& hit) { actor.in(world_).send(hit); }
    void deliver() { world_.producers().deliver(graft::Queue::messages); }

    void tick() { engine_->step(frameSeconds); }

    /// Two seconds of frames, in which no time passes.
    void settle() {
        for (int frame = 0; frame < 120; ++frame) {
            engine_->step(0);
        }
    }

private:
    graft::World world_;
    Engine* engine_;
    std::uint64_t heard_ = 0;
};

Trial* makeTrialIn(graft::World world, Work work, std::size_t actors, Engine* engine) {
    return makeTrial<GraftModel>(work, actors, world, *engine).release();
}

template <class... Components>
void declare(graft::Plugin& plugin, Shape<Components...> shape) {
    plugin.actor<Components...>(shape.name);
}

}  // namespace

GRAFT_PLUGIN(plugin, "contender", "1.0.0") {
    plugin.component<Position>();
    plugin.component<Velocity>();
    plugin.component<Health>();
    plugin.component<Armour>();
    plugin.component<Team>();
    plugin.component<Target>();
    plugin.message<Hit>();
#define BENCH_DECLARE_HOOKED(n)    \
    plugin.component<Waking<n>>(); \
    plugin.component<Switched<n>>();
    BENCH_FIVE(BENCH_DECLARE_HOOKED)
#define BENCH_DECLARE_EXTRA(n)    \
    plugin.component<Extra<n>>(); \
    declare(plugin, withExtra<n>);
    BENCH_EXTRAS(BENCH_DECLARE_EXTRA)
    [&](auto... shapes) { (declare(plugin, shapes), ...); }(
        mover, three, five, threeWaking, fiveWaking, oneSwitched, fiveSwitched, victim);
    plugin.service(Contender{.makeTrial = graft::exported<makeTrialIn>});
}
