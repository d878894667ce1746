#pragma once

#include "migration/converter.hpp"
#include "migration/extraction.hpp"
#include "types/field_mapping.hpp"
#include "types/prototype.hpp"

#include <map>
#include <vector>

namespace graft::host {

/// Brings back the parked values of nested fields, and those of fields that have moved. It works on
/// values that have their new type already. Its arguments must outlive it.
class FieldReturns {
public:
    /// A value is tried if `to` has a place for it that `from` did not have.
    FieldReturns(const Type& from, const Prototype& to, ChangeCounts& counts)
        : from_(&from), to_(&to), counts_(&counts) {}

    /// Each value is tried. Unless it `overwrites`, it fills only a field that holds its default.
    FieldReturns(const Prototype& to, bool overwrites, ChangeCounts& counts)
        : to_(&to), counts_(&counts), overwrites_(overwrites) {}

    /// Whether `apply` has something to do for such a value.
    bool claims(const ParkedValue::OriginPtr& origin) const;

    /// A value stays in `parked` if it does not fit, or if its element cannot be identified.
    /// `leftOut` gains the fields that a value has lost as it returned.
    Status apply(void* target, ParkedValues& parked, ParkedValues& leftOut) const;

    /// For a value that returns: adds to `moved` its fields that go to another place, and to
    /// `leftOut` those that have none.
    void splitOff(const ParkedValue& returned, ParkedValues& moved, ParkedValues& leftOut) const;

private:
    struct Plan {
        AsStruct whole;
        Route route{};
        bool shouldTry = false;
        /// A migration function says that the values of that version meant something else.
        bool isOutdated = false;
        bool overwrites = false;
        /// The fields within the value that move elsewhere, or are lost.
        std::vector<Extraction> parts{};
        /// Set if the value has to be split into `parts` and this remainder before it is tried.
        std::optional<Extraction> rest{};
    };

    /// Without a reach, it holds for a value only if its type has no reference, or it has no
    /// `parts`.
    const Plan& planFor(const ParkedValue::OriginPtr& origin, std::optional<Reach> reach) const;
    const Plan& planFor(const ParkedValue& parked) const;
    void planRoute(Plan& plan) const;
    void planSplit(Plan& plan, const Reach* reach) const;
    Status restore(const Plan& plan, ParkedValue& parked, void* target) const;

    const Type* from_ = nullptr;
    const Prototype* to_;
    ChangeCounts* counts_;
    bool overwrites_ = false;
    mutable std::map<std::pair<ParkedValue::OriginPtr, std::optional<Reach>>, Plan> plans_;
};

}  // namespace graft::host
