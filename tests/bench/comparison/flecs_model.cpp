// flecs's side, on its C API with ids and tables looked up once. Its hooks are faster than its
// observers, and a plain vector than its queue of events, so those are used.
#include "trials.hpp"

#include <flecs.h>

static_assert(FLECS_VERSION_MAJOR >= 4, "the benchmark is written for flecs 4");

namespace {

/// flecs has observers of its own on `flecs::Disabled`, which make that tag slower.
struct Inactive {};

class FlecsModel {
public:
    using Handle = ecs_entity_t;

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
        if (work <= Work::tickHalfInactive) {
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
    void setActive(Handle actor, bool active) {
        active ? ecs_remove_id(raw_, actor, inactive_) : ecs_add_id(raw_, actor, inactive_);
        (tell<Components>(actor, active), ...);
    }
    bool isActive(Handle actor) const {
        return !ecs_has_id(raw_, actor, inactive_);
    }

    template <class T>
    T* get(Handle actor) {
        return static_cast<T*>(ecs_get_mut_id(raw_, actor, idOf<T>()));
    }
    template <class T>
    void add(Handle actor, const T& value) {
        ecs_set_id(raw_, actor, idOf<T>(), sizeof(T), &value);
    }
    template <class T>
    void remove(Handle actor) {
        ecs_remove_id(raw_, actor, idOf<T>());
    }

    std::uint64_t sumOfHealth(std::span<const Handle> actors) {
        std::uint64_t sum = 0;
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
    void deliver() {
        for (const auto& [actor, hit] : letters_) {
            if (auto* hearer = ecs_is_alive(raw_, actor) ? get<Target>(actor) : nullptr) {
                hearer->take(hit);
            }
        }
        letters_.clear();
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
    ecs_id_t idOf() {
        if constexpr (std::is_same_v<T, Health>) {
            return health_;
        } else if constexpr (std::is_same_v<T, Armour>) {
            return armour_;
        } else if constexpr (std::is_same_v<T, Target>) {
            return target_;
        } else {
            return world_.id<T>();
        }
    }

    template <class T>
    void tell([[maybe_unused]] Handle actor, [[maybe_unused]] bool active) {
        if constexpr (Hears<T>) {
            get<T>(actor)->hear(active);
        }
    }

    flecs::world world_;
    ecs_world_t* raw_ = world_.c_ptr();
    ecs_id_t health_ = world_.component<Health>();
    ecs_id_t armour_ = world_.component<Armour>();
    ecs_id_t target_ = world_.component<Target>();
    ecs_id_t inactive_ = world_.component<Inactive>();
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
