#pragma once

#include "schema/decoder.hpp"
#include "schema/prototype.hpp"

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <cstdint>
#include <vector>

namespace graft::host {

/// The field of `from` whose data belongs in `field`: the one of the same name, or of a former one.
const Field* sourceOf(const Field& field, const Type& from);

/// Whether `field` is tunable and has another default than its `source` had.
bool isRetuned(const Prototype& from, const Field& source, const Prototype& to, const Field& field);

/// The plan for turning values of one build's struct into those of another. It is made once for a
/// column, and then applied to each value. Both prototypes must outlive it.
class Migration {
public:
    Migration(const Prototype& from, const Prototype& to);

    /// Whether the stored values are right as they are. `hasParkedFields` is whether any has some.
    bool leavesValuesAlone(bool hasParkedFields) const;

    /// Fills `target`, which holds the new default, from `source`, which is not changed. `parked`
    /// is the value's parked fields, or null: it gains those that are gone and loses those that
    /// return.
    Status apply(const void* source, void* target, Value& parked);

private:
    /// Plain fields that kept their type.
    struct Copy {
        std::uint32_t from;
        std::uint32_t to;
        std::uint32_t size;
    };

    /// A field that goes through its neutral form.
    struct Conversion {
        const Field* from;
        const Field* to;
        /// Set for a retuned field: a value that equals this gives way to the new default.
        const Value* oldDefault;
    };

    /// A parked name that `to` should take its value from.
    struct Claim {
        const std::string* name;
        const Field* to;
    };

    void planField(const Field& field);
    Value read(const void* source, const Field& field) const;
    void reclaim(void* target, Value& parked);

    const Prototype* from_;
    const Prototype* to_;
    std::vector<Copy> copies_;
    std::vector<Conversion> conversions_;
    std::vector<Claim> claims_;
    std::vector<const Field*> removed_;
    bool retunes_ = false;
    Decoder decoder_{{.migrating = true}};
};

}  // namespace graft::host
