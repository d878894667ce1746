// Reaching a World's values by names and neutral values, as tools and scripts do.
#pragma once

#include "dispatch/dispatcher.hpp"

#include <graft/host/world.hpp>
#include <string_view>
#include <vector>

namespace graft::host {

/// A living actor, by its handle in the form of `formatHandle` or else by its name.
Result<GraftActor> findActor(const Storage& storage, std::string_view reference);

/// In the order of their hooks. The names last as long as the catalog.
Result<std::vector<std::string_view>> componentsOf(const Storage& storage, GraftActor actor);

Result<std::vector<SlotInfo>> slotsOf(const Storage& storage, GraftActor actor);

/// A list of the live actors that have it switched on, in the order of their handles.
Result<Value> holdersOf(const Storage& storage, std::string_view component);

/// The outcome of a call on an actor, with the actor named in the message.
Status outcomeFor(Dispatcher& world, GraftActor actor, GraftStatus code);

Result<Value> readComponent(const Storage& storage, GraftActor actor, std::string_view component,
                            std::string_view path);
Result<Value> readResource(const Storage& storage, std::string_view resource,
                           std::string_view path);

/// These change nothing unless all of `value` fits. The first is a notified write.
Status writeComponent(Dispatcher& world, GraftActor actor, std::string_view component,
                      std::string_view path, const Value& value);
Status writeResource(Dispatcher& world, std::string_view resource, std::string_view path,
                     const Value& value);

struct Payload {
    TypeIndex type;
    Instance value;
};

/// Fields that `fields` leaves out are as the actor has them, or else as it would get them.
Result<Payload> makeComponent(const Storage& storage, GraftActor actor, std::string_view component,
                              const Value& fields);

/// Fields that `fields` leaves out have their defaults.
Result<Payload> makePayload(const Storage& storage, std::string_view message, const Value& fields);

}  // namespace graft::host
