#pragma once

#include "schema/converter.hpp"
#include "schema/extraction.hpp"
#include "schema/lineage.hpp"
#include "schema/prototype.hpp"

#include <map>
#include <vector>

namespace graft::host {

/// Brings back the parked values of nested fields, and those of fields that have moved. It works on
/// values that have their new type already. Its arguments must outlive it.
class FieldReturns {
public:
    /// A value is tried if `to` has a place for it that `from` did not have.
    FieldReturns(const Type& from, const Prototype& to, Tally& tally)
        : from_(&from), to_(&to), tally_(&tally) {}

    /// Each value is tried. Unless it `overwrites`, it fills only a field that holds its default.
    FieldReturns(const Prototype& to, bool overwrites, Tally& tally)
        : to_(&to), tally_(&tally), overwrites_(overwrites) {}

    /// Whether `apply` has something to do for such a value.
    bool claims(const ParkedValue::OriginPtr& origin) const;

    /// What does not fit, or whose element cannot be told, stays in `parked`. `leftOut` gains the
    /// fields that a value has lost as it returned.
    Status apply(void* target, ParkedValues& parked, ParkedValues& leftOut) const;

    /// For a value that returns: adds to `moved` its fields that go to another place, and to
    /// `leftOut` those that have none.
    void splitOff(const ParkedValue& returned, ParkedValues& moved, ParkedValues& leftOut) const;

private:
    struct Plan {
        AsStruct whole;
        Route route{};
        bool isDue = false;
        /// A migration function says that the values of that version meant something else.
        bool isOutdated = false;
        bool overwrites = false;
        /// The fields within it that go another way than the rest, or none.
        std::vector<Extraction> parts{};
        /// Set if the value has to be split into those and this before it is tried.
        std::optional<Extraction> rest{};
    };

    const Plan& planFor(const ParkedValue::OriginPtr& origin) const;
    void planRoute(Plan& plan) const;
    void planSplit(Plan& plan) const;
    Status bringBack(const Plan& plan, ParkedValue& parked, void* target) const;

    const Type* from_ = nullptr;
    const Prototype* to_;
    Tally* tally_;
    bool overwrites_ = false;
    mutable std::map<ParkedValue::OriginPtr, Plan> plans_;
};

}  // namespace graft::host
