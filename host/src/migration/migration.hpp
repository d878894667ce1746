#pragma once

#include "migration/converter.hpp"
#include "migration/field_returns.hpp"
#include "types/hash_order.hpp"
#include "types/packing.hpp"
#include "types/plain_copy.hpp"
#include "types/prototype.hpp"

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace graft::host {

/// The plan for turning values of one build's struct into those of another. It is made once for a
/// column, and then applied to each value. Its arguments must outlive it.
class Migration {
public:
    Migration(const Prototype& from, const Prototype& to, Loss loss, ChangeCounts& counts);
    Migration(const Migration&) = delete;
    Migration& operator=(const Migration&) = delete;
    ~Migration() = default;

    /// Whether the stored values need no change, except where a parked value returns.
    bool leavesValuesAlone() const;
    /// Whether a parked value of that origin may return now.
    bool claims(const ParkedValue::OriginPtr& origin) const;

    /// Fills `target`, which holds the new default, from `source`, which is not changed. `parked`
    /// gains the fields that are gone, and loses those that return.
    Status apply(const void* source, void* target, ParkedValues& parked);
    /// Call it after `apply`, to give the unordered containers their order.
    void carryOrders(const void* source, void* target);
    bool hasLostOrder() const { return orders_.hasFailed(); }

    /// Whether a migration function may read any parked value.
    bool changesVersion() const { return hints_.storedVersion != 0; }

    /// Whether values that have nothing to return need no code of a plugin and cannot fail: all is
    /// plain, and each field keeps its type, gets a wider number, is new, or is removed whole.
    bool onlyCopies() const { return onlyCopies_; }
    /// If `onlyCopies`: converts a whole array of values, many times as fast as `apply`. The caller
    /// parks the `removedFields`.
    void copyAll(const void* source, void* target, std::size_t count) const;
    std::size_t sourceSize() const { return from_->type().size; }
    const std::vector<const Field*>& removedFields() const { return removed_; }
    const ParkedValue::OriginPtr& originOf(const Field& field);

    /// How an array of parked bytes goes back into an array of the new type.
    struct Return {
        const Field* field;
        PlainCopy copy;
    };
    /// For a plain origin that it claims. Gives nothing unless every value is sure to return.
    std::optional<Return> planReturn(const ParkedValue::OriginPtr& origin) const;
    void countReturned(const ParkedValue::Origin& origin, const Field& field, std::uint64_t values);

private:
    /// A parked name that a field may take its value from.
    struct Claim {
        const std::string* name;
        /// Otherwise it fills only a field that holds nothing but its default.
        bool overwrites;
    };

    /// A field that goes through its neutral form. `from` is null for a new field.
    struct Conversion {
        const Field* from;
        const Field* to;
        const MigrationHints* hints;
        std::vector<Claim> claims;
    };

    void planField(const Field& field, const MigrationHints* hints);
    bool planArrayCopy();
    void planParking();
    Status move(const MigrationHints::Move& move, const void* source, void* target,
                Converter::FailedFields& failures);
    Status fill(const Field& from, const Result<Value>& value, const Field& to,
                const MigrationHints* hints, void* target, Converter::FailedFields& failures);
    std::vector<const Extraction*> planExtractions(const Reach& reach);
    Status parkNested(const void* source, const Converter::FailedFields& failures,
                      ParkedValues& parked);
    Status parkWithin(const Extraction& extraction, const void* source,
                      const Converter::FailedFields& failures, ParkedValues& parked);
    Status convert(const Conversion& conversion, const void* source, void* target,
                   ParkedValues& parked, Converter::FailedFields& failures);
    Result<bool> reclaim(const Conversion& conversion, bool holdsDefault, std::uint32_t version,
                         void* target, ParkedValues& parked);
    Result<bool> restore(const ParkedValue& parked, const Field& field, std::uint32_t version,
                         void* target);
    Status upgrade(const void* source, void* target, ParkedValues& parked,
                   Converter::FailedFields& failures);
    Status resolveFailure(const Converter::FailedField& failed, const void* source,
                          ParkedValues& parked);
    Status park(const Field& field, const void* source, ParkedValues& parked);
    Status dropUnreadable(const std::string& path, const Error& error);
    Status box(const void* source, Value& target) const;
    const Result<Value>& readAlone(const void* source, const Field& field);
    Result<Value> read(const void* source, const Field& field) const;

    const Prototype* from_;
    const Prototype* to_;
    Loss loss_;
    ChangeCounts* counts_;
    Converter converter_{loss_, *counts_};
    std::vector<std::string> retuned_;
    MigrationHints hints_;
    /// Plain fields that kept their name and their type.
    std::vector<CopyRange> copies_;
    std::vector<Conversion> conversions_;
    /// The top-level fields that are parked whole.
    std::vector<const Field*> removed_;
    /// Whether any other field is parked. Each has an Extraction once a value has needed it.
    bool parksNested_ = false;
    std::map<FieldPath, Extraction> extractions_;
    std::map<Reach, std::vector<const Extraction*>> extractionsByReach_;
    /// During `parkNested`: the top-level fields that have been read, each as a struct of one.
    std::map<const Field*, Result<Value>> read_;
    PlainCopy arrayCopy_{from_->type().size, to_->type().size};
    bool onlyCopies_ = false;
    std::map<const Field*, ParkedValue::OriginPtr> origins_;
    FieldReturns nestedReturns_{from_->type(), *to_, *counts_};
    /// During `apply`: the nested fields that values have lost as they returned.
    ParkedValues leftOut_;
    /// Of the source. It is made for the first value.
    std::optional<Packing> packing_;
    OrderRestorer orders_;
    /// For values that return, by where they come from and where they go.
    std::map<std::pair<ParkedValue::OriginPtr, const Field*>, MigrationHints> returns_;
};

}  // namespace graft::host
