// flecs's side, on its C API with ids and tables looked up once. Its hooks are faster than its
// observers, and a plain vector than its queue of events, so those are used. A query
// defers the calls that move an entity to another table, and no others.
#include "trials.hpp"

#include <flecs.h>

#include <span>
#include <tuple>

static_assert(FLECS_VERSION_MAJOR >= 4, "the benchmark is written for flecs 4");

namespace {

/// flecs has observers of its own on `flecs::Disabled`, which make that tag slower.
struct Inactive {};

/// The ids that the timed calls need. Others are looked up each time.
template <class... Types>
class Ids {
public:
    explicit Ids(flecs::world& world)
        : world_(&world), all_{Id<Types>{world.component<Types>()}...} {}

    template <class T>
    ecs_id_t of() const {
        if constexpr ((std::is_same_v<T, Types> || ...)) {
            return std::get<Id<T>>(all_).value;
        } else {
            return world_->id<T>();
        }
    }

private:
    template <class T>
    struct Id {
        ecs_id_t value;
    };

    flecs::world* world_;
    std::tuple<Id<Types>...> all_;
};

class FlecsModel {
public:
    using Handle = ecs_entity_t;
    template <class Call>
    using Caller = CallerOf<Call, Handle>;
    template <class Call>
    static constexpr Shape<Caller<Call>> callerShape{"callers"};

    explicit FlecsModel(Work work) {
#define BENCH_HOOK(n) \
    world_.component<Waking<n>>().on_add([](Waking<n>& component) { component.wake(); });
        BENCH_FIVE(BENCH_HOOK)
        if (work == Work::write) {
            world_.component<Health>().on_set([this](Health& now) { heard_ += now.points; });
        }
#define BENCH_REGISTER(n) world_.component<Extra<n>>();
        BENCH_EXTRAS(BENCH_REGISTER)
        // In a memory trial a query's cache would count against it.
        if (isTick(work)) {
            movers_ = world_.query_builder<Position, const Velocity>()
                          .without<Inactive>()
                          .cached()
                          .build();
        }
    }

    template <class... Components>
    Handle spawn(Shape<Components...> shape) {
        if (shape.name.data() != shapeName_) {
            shapeName_ = shape.name.data();
            table_ = nullptr;
            ((table_ = ecs_table_add_id(raw_, table_, world_.id<Components>())), ...);
        }
        return ecs_new_w_table(raw_, table_);
    }
    void destroy(Handle actor) {
        ecs_delete(raw_, actor);
    }
    bool isAlive(Handle actor) const {
        return ecs_is_alive(raw_, actor);
    }

    template <class... Components>
    void setActive(Shape<Components...> /*shape*/, Handle actor, bool active) {
        if (isAlive(actor)) {
            active ? ecs_remove_id(raw_, actor, ids_.of<Inactive>())
                   : ecs_add_id(raw_, actor, ids_.of<Inactive>());
            (tell<Components>(actor, active), ...);
        }
    }
    bool isActive(Handle actor) const {
        return !ecs_has_id(raw_, actor, ids_.of<Inactive>());
    }

    template <class T>
    T* get(Handle actor) {
        return isAlive(actor) ? getOfLiving<T>(actor) : nullptr;
    }
    template <class T>
    void add(Handle actor, const T& value) {
        if (isAlive(actor)) {
            ecs_set_id(raw_, actor, ids_.of<T>(), sizeof(T), &value);
        }
    }
    template <class T>
    void remove(Handle actor) {
        if (isAlive(actor)) {
            ecs_remove_id(raw_, actor, ids_.of<T>());
        }
    }

    std::uint32_t sumOfHealth(std::span<const Handle> actors) {
        std::uint32_t sum = 0;
        for (const Handle actor : actors) {
            const Health* health = get<Health>(actor);
            sum += health != nullptr ? health->points : 0;
        }
        return sum;
    }

    void set(Handle actor, const Health& health) {
        add(actor, health);
    }
    std::uint64_t heard() const {
        return heard_;
    }

    void send(Handle actor, const Hit& hit) {
        letters_.emplace_back(actor, hit);
    }

    template <class Call>
    void frame() {
        if (!callers_) {
            ecs_query_desc_t query{};
            query.terms[0].id = ids_.of<Caller<Call>>();
            query.cache_kind = EcsQueryCacheAuto;
            callers_.reset(ecs_query_init(raw_, &query));
        }
        if constexpr (Call::isStructural) {
            ecs_defer_begin(raw_);
        }
        ecs_iter_t it = ecs_query_iter(raw_, callers_.get());
        while (ecs_query_next(&it)) {
            const auto count = static_cast<std::size_t>(it.count);
            for (Caller<Call>& caller : std::span(ecs_field(&it, Caller<Call>, 0), count)) {
                Call::make(*this, caller);
            }
        }
        if constexpr (Call::isStructural) {
            ecs_defer_end(raw_);
        }
        deliver();
    }

    void tick() {
        ecs_iter_t it = ecs_query_iter(raw_, movers_.c_ptr());
        while (ecs_query_next(&it)) {
            const auto count = static_cast<std::size_t>(it.count);
            moveAll({ecs_field(&it, Position, 0), count}, {ecs_field(&it, Velocity, 1), count},
                    frameSeconds);
        }
    }
    void settle() {}

private:
    template <class T>
    T* getOfLiving(Handle actor) {
        return static_cast<T*>(ecs_get_mut_id(raw_, actor, ids_.of<T>()));
    }

    void deliver() {
        for (const auto& [actor, hit] : letters_) {
            if (auto* hearer = get<Target>(actor)) {
                hearer->take(hit);
            }
        }
        letters_.clear();
    }

    template <class T>
    void tell([[maybe_unused]] Handle actor, [[maybe_unused]] bool active) {
        if constexpr (Hears<T>) {
            getOfLiving<T>(actor)->hear(active);
        }
    }

#define BENCH_SWITCHED(n) , Switched<n>
    flecs::world world_;
    ecs_world_t* raw_ = world_.c_ptr();
    Ids<Health, Armour, Target, Inactive BENCH_FIVE(BENCH_SWITCHED)> ids_{world_};
    std::unique_ptr<ecs_query_t, decltype(&ecs_query_fini)> callers_{nullptr, ecs_query_fini};
    flecs::query<Position, const Velocity> movers_;
    const char* shapeName_ = nullptr;
    ecs_table_t* table_ = nullptr;
    std::vector<std::pair<Handle, Hit>> letters_;
    std::uint64_t heard_ = 0;
};

}  // namespace

std::unique_ptr<Trial> makeFlecsTrial(Work work, std::size_t actors) {
    return makeTrial<FlecsModel>(work, actors);
}
