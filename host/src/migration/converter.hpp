#pragma once

#include "migration/migration_hints.hpp"
#include "types/decoder.hpp"

#include <graft/host/report.hpp>

#include <map>
#include <tuple>
#include <vector>

namespace graft::host {

/// What is done about a stored value that does not fit its field any more.
enum class Loss {
    refuse,
    reset,  ///< The innermost field that holds it takes its default.
    park    ///< The top-level field that holds it takes its default, and the value is parked.
};

/// Counts what happened to stored values, which a comparison of their types cannot show.
class ChangeCounts {
public:
    using Fate = Report::FieldChange::Fate;

    void add(Fate fate, const std::string& path, const std::string& detail = {},
             std::uint64_t values = 1) {
        if (values != 0) {
            counts_[{path, fate, detail}] += values;
        }
    }

    std::vector<Report::FieldChange> changes() const;

private:
    std::map<std::tuple<std::string, Fate, std::string>, std::uint64_t> counts_;
};

/// A Decoder for what another build stored. It also follows tunable defaults and versions.
class Converter final : public Decoder {
public:
    /// A field whose stored value did not fit. It holds its default.
    struct FailedField {
        /// Null for a field that the key of a map has lost.
        const Field* field;
        std::string_view storedName;
        Error error;
        Value fallback;
    };
    using FailedFields = std::vector<FailedField>;

    Converter(Loss loss, ChangeCounts& counts)
        : Decoder({.migrating = true}), loss_(loss), counts_(&counts) {}

    /// Fills a top-level field, which holds its default. `hints` is that field's. If the value does
    /// not fit, this fails with GRAFT_ERROR_BAD_VALUE, and with `undo` leaves the field as it was.
    Status convert(const Field& field, void* owner, const Value& value, const MigrationHints* hints,
                   bool undo);

    /// Finishes a struct that another version stored: runs its migration function, and removes from
    /// `failures` the fields that the function has read or written.
    Status upgrade(const Type& type, void* target, const Value& stored, std::uint32_t version,
                   FailedFields& failures) const;

    /// Adds a GRAFT_ERROR_BAD_VALUE from `convert` to `failures`. Returns any other error.
    static Status noteFailure(const Status& status, const Field& field, void* owner,
                              std::string_view storedName, FailedFields& failures);

private:
    Status structure(const Type& type, void* target, const Value& value) override;
    bool mayDropSurplus(const Value::List& elements, std::size_t kept) const override;
    const Field* alternativeOf(const Type& choice, std::string_view name) const override;
    bool leavesOut(const Value& value, std::optional<std::size_t> slot) const override;
    Status scalar(const Type& type, void* target, const Value& value) const override;

    Status fillFields(const Type& type, void* target, const Value& stored,
                      const MigrationHints* hints, FailedFields& failures);
    Status fill(std::size_t slot, const Field& field, void* owner, const Value& value,
                const MigrationHints* hints, bool undo);
    const MigrationHints* hintsHere() const;
    std::string fieldPathHere() const;

    Loss loss_;
    ChangeCounts* counts_;
    const MigrationHints* root_ = nullptr;
};

}  // namespace graft::host
