// Graft's side. All of it is in this plugin, and reaches the host through the C ABI alone.
#include "contender.hpp"
#include "trials.hpp"

#include <span>

namespace {

/// The calls into a World, from a hook or between frames.
class WorldCalls {
public:
    using Handle = graft::ActorRef;

    explicit WorldCalls(graft::World world) : world_(world) {}

    template <class... Components>
    Handle spawn(Shape<Components...> shape) {
        return world_.spawn(shape.name);
    }
    void destroy(Handle actor) { actor.in(world_).destroy(); }
    bool isAlive(Handle actor) { return actor.in(world_).alive(); }

    template <class... Components>
    void setActive(Shape<Components...> /*shape*/, Handle actor, bool active) {
        actor.in(world_).setActive(active);
    }
    bool isActive(Handle actor) { return actor.in(world_).active(); }

    template <class T>
    [[gnu::always_inline]] T* get(Handle actor) {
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

    std::uint32_t sumOfHealth(std::span<const Handle> actors) {
        std::array<const Health*, BatchedGetCall::batch> found;
        world_.getMany(actors.data(), actors.size(), found.data());
        std::uint32_t sum = 0;
        for (const Health* health : std::span(found).first(actors.size())) {
            sum += health != nullptr ? health->points : 0;
        }
        return sum;
    }

    void set(Handle actor, const Health& health) { actor.in(world_).set(health); }
    void send(Handle actor, const Hit& hit) { actor.in(world_).send(hit); }

private:
    graft::World world_;
};

template <class Call>
struct CallingComponent {
    typename Call::template Aim<graft::ActorRef> target{};
    std::uint32_t points = 0;

    void update(graft::Actor self, const graft::Tick& /*tick*/) {
        WorldCalls world(self.world());
        Call::make(world, *this);
    }
};

// clang-format off
#define BENCH_CALLS(ROW)                                                                         \
    ROW(GetCall) ROW(BatchedGetCall) ROW(WriteCall) ROW(SendCall) ROW(QuietSwitchCall)           \
    ROW(OneHookSwitchCall) ROW(FiveHookSwitchCall) ROW(AddAndRemoveCall) ROW(PlainSpawnCall)     \
    ROW(HookedSpawnCall)
// clang-format on

template <class Call>
constexpr Shape<CallingComponent<Call>> shapeOfCaller{};

#define BENCH_LIST_CALLER(Call)                                         \
    GRAFT_TYPE(CallingComponent<Call>, "bench." #Call, target, points); \
    template <>                                                         \
    constexpr Shape<CallingComponent<Call>> shapeOfCaller<Call>{"bench." #Call "er"};
BENCH_CALLS(BENCH_LIST_CALLER)

class GraftModel : public WorldCalls {
public:
    template <class Call>
    using Caller = CallingComponent<Call>;
    template <class Call>
    static constexpr auto callerShape = shapeOfCaller<Call>;

    GraftModel(Work work, graft::World world, Engine& engine)
        : WorldCalls(world), engine_(&engine) {
        if (work == Work::write) {
            world.onChanged<Health>(
                [this](graft::Actor, const Health&, const Health& now) { heard_ += now.points; });
        }
    }

    std::uint64_t heard() const { return heard_; }

    template <class Call>
    void frame() {
        tick();
    }
    void tick() { engine_->step(frameSeconds); }

    /// Two seconds of frames, in which no time passes.
    void settle() {
        for (int frame = 0; frame < 120; ++frame) {
            engine_->step(0);
        }
    }

private:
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
    plugin.component<Facing>();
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
#define BENCH_DECLARE_CALLER(Call)              \
    plugin.component<CallingComponent<Call>>(); \
    declare(plugin, shapeOfCaller<Call>);
    BENCH_CALLS(BENCH_DECLARE_CALLER)
    [&](auto... shapes) { (declare(plugin, shapes), ...); }(
        mover, three, five, threeWaking, fiveWaking, resting, oneSwitched, fiveSwitched, victim);
    plugin.service(Contender{.makeTrial = graft::exported<makeTrialIn>});
}
