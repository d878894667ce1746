// EnTT's side. Every storage is cached. A tick runs over an owning group, and other work has none
// to keep up. A view may change other storages as it runs, so only messages are deferred.
#include "trials.hpp"

#include <entt/entity/registry.hpp>
#include <entt/signal/dispatcher.hpp>

#include <span>
#include <tuple>

namespace {

/// As small as `entt::entity`, whose 20 bits of index are too few for a million callers and as
/// many targets.
enum class Entity : std::uint32_t {};

// NOLINTBEGIN(readability-identifier-naming): EnTT chooses these names
struct EntityTraits {
    using value_type = Entity;
    using entity_type = std::uint32_t;
    using version_type = std::uint16_t;

    static constexpr entity_type entity_mask = 0x3FFFFF;
    static constexpr entity_type version_mask = 0x3FF;
};

}  // namespace

template <>
struct entt::entt_traits<Entity> : entt::basic_entt_traits<EntityTraits> {
    static constexpr std::size_t page_size = ENTT_SPARSE_PAGE;
};
// NOLINTEND(readability-identifier-naming)

namespace {

using Registry = entt::basic_registry<Entity>;
template <class T>
using Storage = entt::storage_for_t<T, Entity>;

struct Inactive {};

struct Letter {
    Entity target;
    Hit hit;
};

constexpr entt::id_type queueOfLetters = entt::type_hash<Letter>::value();

/// One exists only once it is used, because destroying an entity looks into each.
template <class... Types>
class Storages {
public:
    explicit Storages(Registry& registry) : registry_(&registry) {}

    template <class T>
    auto& of() const {
        if constexpr ((std::is_same_v<T, Types> || ...)) {
            auto& cached = std::get<Storage<T>*>(all_);
            if (cached == nullptr) [[unlikely]] {
                cached = &registry_->storage<T>();
            }
            return *cached;
        } else {
            return registry_->storage<T>();
        }
    }

private:
    Registry* registry_;
    mutable std::tuple<Storage<Types>*...> all_{};
};

class EnttModel {
public:
    using Handle = Entity;
    template <class Call>
    using Caller = CallerOf<Call, Handle>;
    template <class Call>
    static constexpr Shape<Caller<Call>> callerShape{};

    explicit EnttModel(Work work) {
        if (work == Work::tickHalfInactive) {
            active_ = registry_.group<Position, Velocity>(entt::get<>, entt::exclude<Inactive>);
        } else if (isTick(work)) {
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
    void setActive(Shape<Components...> /*shape*/, Handle actor, bool active) {
        if (active) {
            of<Inactive>().remove(actor);
        } else if (isAlive(actor) && !of<Inactive>().contains(actor)) {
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
        if (isAlive(actor) && !of<T>().contains(actor)) {
            of<T>().emplace(actor, value);
        }
    }
    template <class T>
    void remove(Handle actor) {
        of<T>().remove(actor);
    }

    std::uint32_t sumOfHealth(std::span<const Handle> actors) const {
        std::uint32_t sum = 0;
        for (const Handle actor : actors) {
            const Health* health = get<Health>(actor);
            sum += health != nullptr ? health->points : 0;
        }
        return sum;
    }

    void set(Handle actor, const Health& health) {
        if (of<Health>().contains(actor)) {
            of<Health>().patch(actor, [&](Health& stored) { stored = health; });
        }
    }
    std::uint64_t heard() const {
        return heard_;
    }

    void send(Handle actor, const Hit& hit) {
        letters_.enqueue_hint(queueOfLetters, Letter{actor, hit});
    }

    template <class Call>
    void frame() {
        registry_.view<Caller<Call>>().each(
            [this](Caller<Call>& caller) { Call::make(*this, caller); });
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
    Storage<T>& of() const {
        return storages_.of<T>();
    }

    template <int number>
    void connect(Work work) {
        if (hasAwakeHooks(work)) {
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
    void onAwake(Registry& /*registry*/, Handle actor) {
        of<Waking<number>>().get(actor).wake();
    }

    template <int number, bool active>
    void onSwitch(Registry& /*registry*/, Handle actor) {
        if (auto* component = get<Switched<number>>(actor)) {
            component->hear(active);
        }
    }

    void onChanged(Registry& /*registry*/, Handle actor) {
        heard_ += of<Health>().get(actor).points;
    }

    void onLetter(const Letter& letter) {
        if (auto* hearer = get<Target>(letter.target)) {
            hearer->take(letter.hit);
        }
    }

#define BENCH_HOOKED(n) , Waking<n>, Switched<n>
#define BENCH_EXTRA(n) , Extra<n>
    Registry registry_;
    Storages<Position, Velocity, Facing, Health, Armour, Team, Target,
             Inactive BENCH_FIVE(BENCH_HOOKED) BENCH_EXTRAS(BENCH_EXTRA)>
        storages_{registry_};
    decltype(registry_.group<Position, Velocity>()) all_;
    decltype(registry_.group<Position, Velocity>(entt::get<>, entt::exclude<Inactive>)) active_;
    entt::dispatcher letters_;
    std::uint64_t heard_ = 0;
};

}  // namespace

std::unique_ptr<Trial> makeEnttTrial(Work work, std::size_t actors) {
    const std::size_t entities = hasCallers(work) ? 2 * actors : actors;
    return entities < EntityTraits::entity_mask ? makeTrial<EnttModel>(work, actors) : nullptr;
}
