#pragma once

#include "schema/decoder.hpp"
#include "schema/guide.hpp"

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

/// What befell stored values, which a comparison of their types could not have told.
class Tally {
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
    struct Misfit {
        /// Null for one that the key of a map has lost.
        const Field* field;
        std::string_view storedName;
        Error error;
        Value fallback;
    };
    using Misfits = std::vector<Misfit>;

    Converter(Loss loss, Tally& tally)
        : Decoder({.migrating = true}), loss_(loss), tally_(&tally) {}

    /// Fills a top-level field, which holds its default. `guide` is that field's. If the value does
    /// not fit, this fails with GRAFT_ERROR_BAD_VALUE, and with `undo` leaves the field as it was.
    Status convert(const Field& field, void* owner, const Value& value, const Guide* guide,
                   bool undo);

    /// Finishes a struct that another version stored: runs its migration function, and takes from
    /// `misfits` those that it has seen to.
    Status upgrade(const Type& type, void* target, const Value& stored, std::uint32_t version,
                   Misfits& misfits) const;

    /// Adds a failure of `convert` to `misfits`, unless it is of another kind.
    static Status keepMisfit(const Status& failed, const Field& field, void* owner,
                             std::string_view storedName, Misfits& misfits);

private:
    Status structure(const Type& type, void* target, const Value& value) override;
    bool mayDropSurplus(const Value::List& elements, std::size_t kept) const override;
    const Field* alternativeOf(const Type& variant, std::string_view name) const override;
    Status enumeration(const Type& type, void* target, const Value& value) const override;

    Status fillFields(const Type& type, void* target, const Value& stored, const Guide* guide,
                      Misfits& misfits);
    Status fill(std::size_t slot, const Field& field, void* owner, const Value& value,
                const Guide* guide, bool undo);
    /// `upgrade` for a nested struct.
    Status upgradeHere(const Type& type, void* target, const Value& stored, std::uint32_t version,
                       Misfits& misfits) const;
    const Guide* guideHere() const;
    std::string fieldPathHere() const;

    Loss loss_;
    Tally* tally_;
    const Guide* root_ = nullptr;
};

}  // namespace graft::host
