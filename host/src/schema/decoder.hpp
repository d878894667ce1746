#pragma once

#include "schema/type.hpp"

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

/// Finds the actor that a string refers to.
using FindActor = std::function<Result<GraftActor>(std::string_view)>;

struct DecodeRules {
    /// The value was stored by another build, not written by a person. An array may then be short,
    /// a key without a field is dropped, a whole number is never rounded, and booleans are 0 and 1.
    bool migrating = false;
    /// Without it, strings are not references.
    FindActor findActor{};
    /// Decides whether a key without a field is an error. Without it, it is.
    std::function<Status(const Error&, const Type& owner, std::string_view key,
                         const Value& content)>
        onUnknownKey{};
    /// Picks keys that are passed over, though they have a field.
    std::function<bool(const Type& owner, std::string_view key)> ignores{};
    /// Parts of the value that belong to another component now, and are passed over.
    std::span<const Value* const> movedAway{};
    /// Whether a message starts with the path. If not, the caller has `failedAt`.
    bool namesPath = true;
    /// An empty object may stand for an empty list, as it must for a script that has one table for
    /// both.
    bool emptyIsEither = false;
};

/// Writes neutral values into typed memory, by name. Scenes, the console and reloads all come
/// through here, so they agree on what fits.
class Decoder {
public:
    explicit Decoder(DecodeRules rules = {}) : rules_(std::move(rules)) {}
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    virtual ~Decoder() = default;

    /// Overwrites an existing value. Fields that `value` leaves out keep what they hold. On failure
    /// the target is valid but partly written, and the message starts with `name` and the path.
    Status decode(const Type& type, void* target, const Value& value, std::string_view name);

    /// After a failure: the value at fault, and those around it.
    std::span<const Value* const> failedAt() const { return failedAt_; }

protected:
    /// A field or key, or else an index.
    struct PathStep {
        std::string_view name;
        std::size_t index = 0;
        /// Which of a Guide's parts it leads to.
        std::size_t slot = 0;
        bool isField = false;
    };

    virtual Status structure(const Type& type, void* target, const Value& value);
    /// Whether the elements beyond the first `kept` may be left out of an array.
    virtual bool mayDropSurplus(const Value::List& elements, std::size_t kept) const;
    /// Null if the variant has none that goes by that name.
    virtual const Field* alternativeOf(const Type& variant, std::string_view name) const;
    virtual Status enumeration(const Type& type, void* target, const Value& value) const;

    Status part(PathStep step, const Type& type, void* target, const Value& value);
    std::span<const PathStep> path() const { return path_; }
    Error here(const Error& error) const;
    Error expected(std::string_view what, const Value& found) const;

private:
    Status any(const Type& type, void* target, const Value& value);
    Status boolean(void* target, const Value& value) const;
    Status number(const Type& type, void* target, const Value& value) const;
    Status actor(void* target, const Value& value) const;
    Result<std::uint64_t> member(const Type& type, const Value& value) const;
    Status movedFields(const Type& type, void* target, const Value& value);
    Status unknownKey(const Type& type, std::string_view key, const Value& content) const;
    Status array(const Type& type, void* target, const Value& value);
    Status string(const Type& type, void* target, const Value& value) const;
    Status list(const Type& type, void* target, const Value& value);
    Status optional(const Type& type, void* target, const Value& value);
    Status variant(const Type& type, void* target, const Value& value);
    Status map(const Type& type, void* target, const Value& value);
    Status entry(PathStep step, const Type& type, void* target, const Value& key,
                 const Value& value);
    Status codec(const Type& type, void* target, const Value& value);

    DecodeRules rules_;
    std::vector<PathStep> path_;
    std::vector<const Value*> failedAt_;
    /// The parts of the value that were given at a former place, and have been written.
    std::vector<const Value*> moved_;
};

}  // namespace graft::host
