// Reaching a World's values by names and neutral values, as tools and scripts do.
#pragma once

#include "invoke/subsystem_with.hpp"
#include "lifecycle/edits.hpp"
#include "lifecycle/scripts.hpp"
#include "lifecycle/writes.hpp"
#include "storage/pools.hpp"

#include <string_view>
#include <vector>

namespace graft::host {

struct SlotInfo;

/// A living actor, by its handle in the form of `formatHandle` or else by its name.
Result<GraftActor> findActor(const Storage& storage, std::string_view reference);

/// `component` is a type's name, or a slot's such as "@3".
Result<Cell> findComponent(const Storage& storage, GraftActor actor, std::string_view component);

/// In the order of their hooks. The names last as long as the catalog.
Result<std::vector<std::string_view>> componentsOf(const Storage& storage, GraftActor actor);

Result<std::vector<SlotInfo>> slotsOf(const Storage& storage, GraftActor actor);

/// A list of the live actors that have the component switched on, in the order of their handles.
Result<Value> holdersOf(const Storage& storage, std::string_view component);

/// The outcome of a call on an actor, with the actor named in the message.
Status outcomeFor(const Storage& storage, const Errors& errors, GraftActor actor, GraftStatus code);

/// It passes on the error of a cell that was not found.
Result<Value> readCell(const Result<Cell>& cell, std::string_view path);
Result<Value> readComponent(const Storage& storage, GraftActor actor, std::string_view component,
                            std::string_view path);
Result<Value> readResource(const Storage& storage, std::string_view resource,
                           std::string_view path);

struct Payload {
    TypeIndex type;
    Instance value;
};

/// Fields that `fields` leaves out are as the actor has them, or else as it would get them.
Result<Payload> makeComponent(const Storage& storage, GraftActor actor, std::string_view component,
                              const Value& fields);

/// Fields that `fields` leaves out have their defaults.
Result<Payload> makePayload(const Storage& storage, std::string_view message, const Value& fields);

/// Writes values by name, and keeps the size of the latest such change.
class WritesByName : SubsystemWith<Writes, Edits, Scripts, Pools> {
public:
    using SubsystemWith::SubsystemWith;

    /// These change nothing unless all of `value` fits. `toComponent` is a notified write.
    Status toComponent(GraftActor actor, std::string_view component, std::string_view path,
                       const Value& value);
    Status toResource(std::string_view resource, std::string_view path, const Value& value);
    /// `toComponent` for a plain component that the caller has copied to `next`, and edited there.
    GraftStatus toPlainComponent(GraftActor actor, TypeIndex type, const void* next,
                                 std::string_view path);

    /// See `latestGrowth` in abi/budget.h.
    std::int64_t latestGrowth() const { return latestGrowth_; }
    /// Notes that the World has kept a copy of the payload.
    void noteKept(const Payload& kept, std::size_t bytesBeside);

private:
    /// Gives the outcome of `store(Cell, const void* next)`.
    template <class Store>
    Status write(const Result<Cell>& cell, std::string_view path, const Value& value, Store store);

    std::int64_t latestGrowth_ = 0;
};

}  // namespace graft::host
