// EnTT's side. Every storage is cached. A tick runs over an owning group, and other work has none
// to keep up.
#include "trials.hpp"

#include <entt/entity/registry.hpp>
#include <entt/signal/dispatcher.hpp>

#include <tuple>

namespace {

struct Inactive {};

struct Letter {
    entt::entity target;
    Hit hit;
};

/// One exists only once it is used, because destroying an entity looks into each.
template <class... Types>
class Storages {
public:
    explicit Storages(entt::registry& registry) : registry_(&registry) {}

    template <class T>
    auto& of() const {
        auto& cached = std::get<entt::storage_for_t<T>*>(all_);
        if (cached == nullptr) [[unlikely]] {
            cached = &registry_->storage<T>();
        }
        return *cached;
    }

private:
    entt::registry* registry_;
    mutable std::tuple<entt::storage_for_t<Types>*...> all_{};
};

class EnttModel {
public:
    using Handle = entt::entity;

    explicit EnttModel(Work work) {
        if (work == Work::tickHalfInactive) {
            active_ = registry_.group<Position, Velocity>(entt::get<>, entt::exclude<Inactive>);
        } else if (work < Work::tickHalfInactive) {
            all_ = registry_.group<Position, Velocity>();
        }
#define BENCH_CONNECT(n) connect<n>(work);
        BENCH_FIVE(BENCH_CONNECT)
        if (work == Work::write) {
            of<Health>().on_update().connect<&EnttModel::onChanged>(*this);
        }
        letters_.sink<Letter>().connect<&EnttModel::onLetter>(*this);
    }

    template <class... Components>
    Handle spawn(Shape<Components...> /*shape*/) {
        const Handle actor = registry_.create();
        (of<Components>().emplace(actor), ...);
        return actor;
    }
    void destroy(Handle actor) {
        registry_.destroy(actor);
    }
    bool isAlive(Handle actor) const {
        return registry_.valid(actor);
    }

    template <class... Components>
    void setActive(Handle actor, bool active) {
        if (active) {
            of<Inactive>().remove(actor);
        } else if (!of<Inactive>().contains(actor)) {
            of<Inactive>().emplace(actor);
        }
    }
    bool isActive(Handle actor) const {
        return !of<Inactive>().contains(actor);
    }

    template <class T>
    T* get(Handle actor) const {
        return of<T>().contains(actor) ? &of<T>().get(actor) : nullptr;
    }
    template <class T>
    void add(Handle actor, const T& value) {
        of<T>().emplace(actor, value);
    }
    template <class T>
    void remove(Handle actor) {
        of<T>().erase(actor);
    }

    std::uint64_t sumOfHealth(std::span<const Handle> actors) const {
        std::uint64_t sum = 0;
        for (const Handle actor : actors) {
            const Health* health = get<Health>(actor);
            sum += health != nullptr ? health->points : 0;
        }
        return sum;
    }

    void set(Handle actor, const Health& health) {
        of<Health>().patch(actor, [&](Health& stored) { stored = health; });
    }
    std::uint64_t heard() const {
        return heard_;
    }

    void send(Handle actor, const Hit& hit) {
        constexpr entt::id_type queue = entt::type_hash<Letter>::value();
        letters_.enqueue_hint(queue, Letter{actor, hit});
    }
    void deliver() {
        letters_.update<Letter>();
    }

    void tick() const {
        const auto move = [](Position& position, const Velocity& velocity) {
            velocity.move(position, frameSeconds);
        };
        all_ ? all_.each(move) : active_.each(move);
    }
    void settle() {}

private:
    template <class T>
    entt::storage_for_t<T>& of() const {
        return storages_.of<T>();
    }

    template <int number>
    void connect(Work work) {
        if (work == Work::spawnThreeHooked || work == Work::spawnFiveHooked) {
            of<Waking<number>>().on_construct().template connect<&EnttModel::onAwake<number>>(
                *this);
        }
        if (work == Work::activateFiveHooks || (work == Work::activateOneHook && number == 0)) {
            of<Inactive>().on_construct().template connect<&EnttModel::onSwitch<number, false>>(
                *this);
            of<Inactive>().on_destroy().template connect<&EnttModel::onSwitch<number, true>>(*this);
        }
    }

    template <int number>
    void onAwake(entt::registry& /*registry*/, Handle actor) {
        of<Waking<number>>().get(actor).wake();
    }

    template <int number, bool active>
    void onSwitch(entt::registry& /*registry*/, Handle actor) {
        if (auto* component = get<Switched<number>>(actor)) {
            component->hear(active);
        }
    }

    void onChanged(entt::registry& /*registry*/, Handle actor) {
        heard_ += of<Health>().get(actor).points;
    }

    void onLetter(const Letter& letter) {
        if (auto* hearer = get<Target>(letter.target)) {
            hearer->take(letter.hit);
        }
    }

#define BENCH_HOOKED(n) , Waking<n>, Switched<n>
#define BENCH_EXTRA(n) , Extra<n>
    entt::registry registry_;
    Storages<Position, Velocity, Health, Armour, Team, Target,
             Inactive BENCH_FIVE(BENCH_HOOKED) BENCH_EXTRAS(BENCH_EXTRA)>
        storages_{registry_};
    decltype(registry_.group<Position, Velocity>()) all_;
    decltype(registry_.group<Position, Velocity>(entt::get<>, entt::exclude<Inactive>)) active_;
    entt::dispatcher letters_;
    std::uint64_t heard_ = 0;
};

}  // namespace

std::unique_ptr<Trial> makeEnttTrial(Work work, std::size_t actors) {
    // Its default handle has room for 2^20 - 1 entities.
    return actors < entt::entt_traits<entt::entity>::entity_mask
               ? makeTrial<EnttModel>(work, actors)
               : nullptr;
}
