// Between the ABI's datum and the host's Value.
#pragma once

#include <graft/abi/datum.h>
#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <deque>
#include <vector>

namespace graft::host {

Result<Value> valueOf(const GraftDatum* datum);

/// A Value, and the datum that points into it.
class DatumTree {
public:
    DatumTree() = default;
    DatumTree(const DatumTree&) = delete;
    DatumTree& operator=(const DatumTree&) = delete;
    ~DatumTree() = default;

    /// The result lasts until the next call.
    const GraftDatum& hold(Value value, bool asJson = false);

private:
    GraftDatum describe(const Value& value);
    GraftDatum describeAsJson(const Value& value);
    GraftDatum describeItems(GraftDatumKind kind, std::size_t count, GraftDatum*& items);

    Value value_;
    GraftDatum root_{};
    std::deque<std::vector<GraftDatum>> items_;
    std::deque<std::string> texts_;
};

}  // namespace graft::host
