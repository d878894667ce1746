#pragma once

#include "migration/converter.hpp"

namespace graft::host {

/// A part of a value, with its type and its default.
struct ValuePart {
    TypeAndDefault typed;
    Value* value;
};

/// Follows a route through a parked value and the live one, and moves the parked field across. The
/// last hop of the route may be a subclass, whose objects then return.
class Transfer {
public:
    Transfer(const Route& route, bool overwrites, ChangeCounts& counts)
        : route_(&route), overwrites_(overwrites), counts_(&counts) {}

    const Status& status() const { return status_; }
    std::uint64_t returned() const { return returned_; }

    void walk(ValuePart wrappedParked, ValuePart wrappedLive, std::size_t step);

private:
    void walkElements(ValuePart parked, ValuePart live, std::size_t step);
    void put(ValuePart from, ValuePart to);
    Result<Value> convert(const Field& field, const MigrationHints& hints, const Value& parked,
                          const Value& live) const;
    /// Keeps an error, unless it only says that the value does not fit.
    void noteFailure(const Error& error);

    /// For the parked value of a pointer. If it has an object that fits, that is taken out and
    /// given as the value of a pointer.
    std::optional<Value> takeObject(const Type& pointer, Value& parked);
    void putObject(ValuePart parked, ValuePart live);
    void insertIntoList(ValuePart parked, ValuePart live);
    bool isSameObject(const Value& parked, const Value& live) const;
    void insertIntoMultimap(ValuePart parked, ValuePart live);
    void insertIntoMap(ValuePart parked, ValuePart live);

    const Route* route_;
    bool overwrites_;
    ChangeCounts* counts_;
    Status status_;
    std::uint64_t returned_ = 0;
};

}  // namespace graft::host
