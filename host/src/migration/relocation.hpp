#pragma once

#include "migration/extraction.hpp"

#include <map>
#include <optional>

namespace graft::host {

/// Moves the values parked at or below one path of a struct to a path of another struct.
class Relocation {
public:
    /// `field` leads through structs alone. The arguments must outlive it.
    Relocation(const FieldPath& former, const Type& target, const FieldPath& field)
        : former_(&former), target_(&target), field_(&field) {}

    /// Gives what it has taken out of `parked`.
    ParkedValues take(ParkedValues& parked);

private:
    struct Plan {
        AsStruct whole;
        std::optional<Extraction> taken{};
        std::optional<Extraction> rest{};
        ParkedValue::OriginPtr relocated{};
    };

    const Plan& planFor(const ParkedValue::OriginPtr& origin);

    const FieldPath* former_;
    const Type* target_;
    const FieldPath* field_;
    std::map<ParkedValue::OriginPtr, Plan> plans_;
};

}  // namespace graft::host
