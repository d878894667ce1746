// Reaching values by name, for code that does not know their types. A path is such as
// "items[2].name"; an empty one means the whole value. A read that fails gives null, and
// World::lastError then says why.
#pragma once
#include <graft/hide_macros.h>

#include <graft/actor.hpp>
#include <graft/datum.hpp>
#include <graft/detail/call.hpp>
#include <graft/result.hpp>

#include <cstdint>
#include <string_view>

namespace graft {

/// An actor's components, and the messages for it. "@3" names the script slot with that number.
class Fields {
public:
    explicit Fields(Actor actor) : world_(actor.world_), actor_(actor.handle_) {}

    /// The name of the component at `index`, in the order of their hooks; empty beyond the last.
    std::string_view component(std::uint32_t index) const {
        GraftText name{};
        detail::call<&GraftFieldsApi::componentAt>(world_, actor_, index, &name);
        return detail::toView(name);
    }

    /// These three are as Actor's.
    bool has(std::string_view component) const {
        return Actor(world_, actor_).hasComponentState(idOf(component), GRAFT_COMPONENT_PRESENT);
    }

    bool enabled(std::string_view component) const {
        return Actor(world_, actor_)
            .hasComponentState(idOf(component), GRAFT_COMPONENT_SWITCHED_ON);
    }

    Result setEnabled(std::string_view component, bool enabled) const {
        return detail::call<&GraftWorldApi::setEnabled>(world_, actor_, idOf(component),
                                                        enabled ? 1U : 0U);
    }

    /// A component, or a part of it.
    Datum read(std::string_view component, std::string_view path) const {
        Datum datum;
        read(component, path, datum);
        return datum;
    }

    /// The same for one who has to tell a failure from an empty optional.
    Result read(std::string_view component, std::string_view path, Datum& datum) const {
        return detail::call<&GraftFieldsApi::read>(world_, actor_, detail::toText(component),
                                                   detail::toText(path), datum.abi());
    }

    /// The same as JSON. It lasts as a Datum does.
    std::string_view json(std::string_view component, std::string_view path = {}) const {
        Datum datum = Datum::json({});
        read(component, path, datum);
        return datum.text();
    }

    /// A notified write.
    Result write(std::string_view component, std::string_view path, Datum datum) const {
        return detail::call<&GraftFieldsApi::write>(world_, actor_, detail::toText(component),
                                                    detail::toText(path), datum.abi());
    }

    /// These are as Actor's. Fields that an object leaves out have their defaults.
    Result add(std::string_view component, Datum fields = Datum::object()) const {
        return detail::call<&GraftFieldsApi::add>(world_, actor_, detail::toText(component),
                                                  fields.abi());
    }

    Result remove(std::string_view component) const {
        return detail::call<&GraftWorldApi::remove>(world_, actor_, idOf(component));
    }

    Result send(std::string_view message, Datum fields, Actor sender = {}) const {
        const GraftMessage desc = detail::describeMessage(message, fields, sender);
        return detail::call<&GraftMessagesApi::send>(world_, actor_, &desc);
    }

    Result sendNow(std::string_view message, Datum fields, Actor sender = {}) const {
        const GraftMessage desc = detail::describeMessage(message, fields, sender);
        return detail::call<&GraftMessagesApi::sendNow>(world_, actor_, &desc);
    }

    Timer sendAfter(double delay, std::string_view message, Datum fields,
                    double interval = 0) const {
        const GraftMessage desc = detail::describeMessage(message, fields, {});
        Timer timer;
        detail::call<&GraftMessagesApi::startTimer>(world_, actor_, &desc, delay, interval,
                                                    &timer.id);
        return timer;
    }

    Result setSubscribed(std::string_view message, bool subscribed) const {
        return detail::call<&GraftMessagesApi::setSubscribed>(world_, actor_, idOf(message),
                                                              subscribed ? 1U : 0U);
    }

private:
    GraftWorld* world_;
    GraftActor actor_;
};

/// The same for a World's resources, and for what concerns no single actor.
class WorldFields {
public:
    explicit WorldFields(GraftWorld* world) : world_(world) {}

    /// A resource, or a part of it.
    Result read(std::string_view resource, std::string_view path, Datum& datum) const {
        return detail::call<&GraftFieldsApi::readResource>(world_, detail::toText(resource),
                                                           detail::toText(path), datum.abi());
    }

    /// Nothing is notified.
    Result write(std::string_view resource, std::string_view path, Datum datum) const {
        return detail::call<&GraftFieldsApi::writeResource>(world_, detail::toText(resource),
                                                            detail::toText(path), datum.abi());
    }

    /// A list of the live actors that have the component switched on.
    Datum holders(std::string_view component) const {
        Datum datum;
        detail::call<&GraftFieldsApi::holders>(world_, detail::toText(component), datum.abi());
        return datum;
    }

    /// As World's. Fields that an object leaves out have their defaults.
    Result emit(std::string_view message, Datum fields, Actor sender = {}) const {
        const GraftMessage desc = detail::describeMessage(message, fields, sender);
        return detail::call<&GraftMessagesApi::emit>(world_, &desc);
    }

private:
    GraftWorld* world_;
};

Fields Actor::fields() const {
    return Fields(*this);
}

}  // namespace graft

#include <graft/restore_macros.h>
