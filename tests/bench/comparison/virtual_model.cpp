// The classic model: each actor and each component is an object on the heap, and hooks are virtual.
#include "trials.hpp"

#include <functional>
#include <span>
#include <utility>

namespace {

class VirtualModel;

template <class T>
concept MakesCalls = requires {
    typename T::Call;
};

class Component {
public:
    explicit Component(const void* kind) : kind_(kind) {}
    Component(const Component&) = delete;
    Component& operator=(const Component&) = delete;
    virtual ~Component() = default;

    const void* kind() const { return kind_; }

    virtual void awake() {}
    virtual void update(VirtualModel& /*world*/, float /*seconds*/) {}
    virtual void onSwitch(bool /*active*/) {}
    virtual void onMessage(const Hit& /*hit*/) {}

private:
    const void* kind_;
};

struct Object {
    template <class T>
    T* get() const;

    std::vector<std::unique_ptr<Component>> components;
    bool active = true;
};

template <class T>
class Holder final : public Component {
public:
    static constexpr char mark = 0;

    Holder(Object& owner, T initial) : Component(&mark), value(std::move(initial)) {
        if constexpr (std::is_same_v<T, Velocity>) {
            position_ = owner.get<Position>();
        }
    }

    void awake() override {
        if constexpr (Wakes<T>) {
            value.wake();
        }
    }
    void update([[maybe_unused]] VirtualModel& world, [[maybe_unused]] float seconds) override {
        if constexpr (std::is_same_v<T, Velocity>) {
            value.move(*position_, seconds);
        } else if constexpr (MakesCalls<T>) {
            T::Call::make(world, value);
        }
    }
    void onSwitch([[maybe_unused]] bool active) override {
        if constexpr (Hears<T>) {
            value.hear(active);
        }
    }
    void onMessage([[maybe_unused]] const Hit& hit) override {
        if constexpr (std::is_same_v<T, Target>) {
            value.take(hit);
        }
    }

    T value;

private:
    Position* position_ = nullptr;
};

template <class T>
T* Object::get() const {
    for (const std::unique_ptr<Component>& component : components) {
        if (component->kind() == &Holder<T>::mark) {
            return &static_cast<Holder<T>&>(*component).value;
        }
    }
    return nullptr;
}

class VirtualModel {
public:
    struct Handle {
        std::uint32_t index = 0;
        std::uint32_t generation = 0;
    };

    template <class Call>
    using Caller = CallerOf<Call, Handle>;
    template <class Call>
    static constexpr Shape<Caller<Call>> callerShape{};

    explicit VirtualModel(Work /*work*/) {}

    template <class... Components>
    Handle spawn(Shape<Components...> /*shape*/) {
        if (free_.empty()) {
            free_.push_back(static_cast<std::uint32_t>(places_.size()));
            places_.emplace_back();
        }
        Place& place = places_[free_.back()];
        const Handle actor{free_.back(), place.generation};
        free_.pop_back();
        place.object = std::make_unique<Object>();
        place.object->components.reserve(sizeof...(Components));
        (add(actor, Components()), ...);
        return actor;
    }
    void destroy(Handle actor) {
        places_[actor.index] = {nullptr, actor.generation + 1};
        free_.push_back(actor.index);
    }
    bool isAlive(Handle actor) const { return places_[actor.index].generation == actor.generation; }

    template <class... Components>
    void setActive(Shape<Components...> /*shape*/, Handle actor, bool active) {
        if (isAlive(actor) && std::exchange(objectOf(actor).active, active) != active) {
            for (const std::unique_ptr<Component>& component : objectOf(actor).components) {
                component->onSwitch(active);
            }
        }
    }
    bool isActive(Handle actor) const { return objectOf(actor).active; }

    template <class T>
    T* get(Handle actor) const {
        return isAlive(actor) ? objectOf(actor).get<T>() : nullptr;
    }
    template <class T>
    void add(Handle actor, const T& value) {
        if (isAlive(actor)) {
            Object& object = objectOf(actor);
            object.components.emplace_back(std::make_unique<Holder<T>>(object, value))->awake();
            if constexpr (MakesCalls<T>) {
                callers_.push_back(object.components.back().get());
            }
        }
    }
    template <class T>
    void remove(Handle actor) {
        if (isAlive(actor)) {
            std::erase_if(objectOf(actor).components, [](const auto& component) {
                return component->kind() == &Holder<T>::mark;
            });
        }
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
        if (auto* stored = get<Health>(actor)) {
            observer_(*stored = health);
        }
    }
    std::uint64_t heard() const { return heard_; }

    void send(Handle actor, const Hit& hit) { letters_.emplace_back(actor, hit); }

    template <class Call>
    void frame() {
        for (Component* const caller : callers_) {
            caller->update(*this, frameSeconds);
        }
        for (const auto& [actor, hit] : letters_) {
            for (std::size_t i = 0; isAlive(actor) && i < objectOf(actor).components.size(); ++i) {
                objectOf(actor).components[i]->onMessage(hit);
            }
        }
        letters_.clear();
    }

    void tick() {
        for (const Place& place : places_) {
            if (place.object && place.object->active) {
                for (const std::unique_ptr<Component>& component : place.object->components) {
                    component->update(*this, frameSeconds);
                }
            }
        }
    }
    void settle() {}

private:
    struct Place {
        std::unique_ptr<Object> object;
        std::uint32_t generation = 0;
    };

    Object& objectOf(Handle actor) const { return *places_[actor.index].object; }

    std::vector<Place> places_;
    std::vector<std::uint32_t> free_;
    /// Their actors are never destroyed.
    std::vector<Component*> callers_;
    std::vector<std::pair<Handle, Hit>> letters_;
    std::uint64_t heard_ = 0;
    std::function<void(const Health&)> observer_ = [this](const Health& now) {
        heard_ += now.points;
    };
};

}  // namespace

std::unique_ptr<Trial> makeVirtualTrial(Work work, std::size_t actors) {
    return makeTrial<VirtualModel>(work, actors);
}
