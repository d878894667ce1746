#pragma once

#include "types/type.hpp"

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace graft::host {

/// Finds the actor that a string refers to.
using FindActor = std::function<Result<GraftActor>(std::string_view)>;

struct DecodeRules {
    /// The value was stored by another build, not written by a person. An array may then be short,
    /// a key without a field is dropped, a whole number is never rounded, and booleans are 0 and 1.
    bool migrating = false;
    /// If this is empty, a string cannot refer to an actor.
    FindActor findActor{};
    /// Decides whether a key without a field is an error. If this is empty, every such key is.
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

/// Writes a boolean, a number, a reference to an actor, an enum or flags. A message has no path.
Status decodeScalar(const Type& type, void* target, const Value& value, const DecodeRules& rules);

struct MemorySink;
struct ValueSink;

/// Checks a neutral value against a type, by name, and writes it to a sink. Scenes, saves, the
/// console and reloads all come through here, so they agree on what fits.
class Decoder {
public:
    explicit Decoder(DecodeRules rules = {}) : rules_(std::move(rules)) {}
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    virtual ~Decoder() = default;

    /// Overwrites an existing value. Fields that `value` leaves out keep what they hold. On failure
    /// the target is valid but partly written, and the message starts with `name` and the path.
    Status decode(const Type& type, void* target, const Value& value, std::string_view name);

    /// Gives a saved value, whose type has no code, exactly as `encode` would have. A missing field
    /// comes from `defaults`, or else from its struct's defaults, and counts against `spareValues`.
    /// A message has no path.
    Result<Value> decodeSaved(const Type& type, const Value& value, const Value* defaults,
                              std::size_t& spareValues);

    /// After a failure: the value at fault, and the values around it.
    std::span<const Value* const> failedAt() const { return failedAt_; }

protected:
    /// A field or key, or else an index.
    struct PathStep {
        std::string_view name;
        std::size_t index = 0;
        /// Its position in `MigrationHints::parts`.
        std::size_t slot = 0;
        bool isField = false;
    };

    virtual Status structure(const Type& type, void* target, const Value& value);
    /// Whether the elements beyond the first `kept` may be left out of an array.
    virtual bool mayDropSurplus(const Value::List& /*elements*/, std::size_t /*kept*/) const {
        return false;
    }
    /// Null if no alternative goes by that name.
    virtual const Field* alternativeOf(const Type& choice, std::string_view name) const;
    /// Whether the value of a polymorphic pointer is passed over, as if it were not there. `slot`
    /// is that of an element of the container here, or nothing for the pointer here.
    virtual bool leavesOut(const Value& /*value*/, std::optional<std::size_t> /*slot*/) const {
        return false;
    }
    /// For an enum, flags or a duration.
    virtual Status scalar(const Type& type, void* target, const Value& value) const {
        return withPath(decodeScalar(type, target, value, rules_));
    }

    template <class Sink>
    Status part(PathStep step, const Type& type, Sink sink, const Value& value);
    std::span<const PathStep> path() const { return path_; }
    Error here(const Error& error) const;
    Error expected(std::string_view what, const Value& found) const;

private:
    template <class Sink>
    Status any(const Type& type, Sink sink, const Value& value);
    template <class Sink>
    Status byShape(const Type& type, Sink sink, const Value& value);
    template <class Sink>
    Status sequence(const Type& type, Sink sink, const Value& value);
    template <class Sink>
    Status optional(const Type& type, Sink sink, const Value& value);
    template <class Sink>
    Status choice(const Type& type, Sink sink, const Value& value);
    template <class Sink>
    Status map(const Type& type, Sink sink, const Value& value);

    // Leaves, structs and a map's keys are what the two sinks take differently.
    Status write(const Type& type, MemorySink sink, const Value& value);
    Status write(const Type& type, ValueSink sink, const Value& value);
    Status entry(PathStep step, const Type& type, MemorySink sink, const Value& key,
                 const Value& value);
    Status entry(PathStep step, const Type& type, ValueSink sink, const Value& key,
                 const Value& value);
    Status string(const Type& type, MemorySink sink, const Value& value) const;
    /// For a list or an array that is given as an object, whose keys are positions.
    Status someElements(const Type& type, MemorySink sink, const Value& value);
    Status tuple(const Type& type, void* target, const Value& value);
    Status codec(const Type& type, void* target, const Value& value);
    Status movedFields(const Type& type, void* target, const Value& value);
    Status unknownKey(const Type& type, std::string_view key, const Value& content) const;
    Status savedStructure(const Type& type, ValueSink sink, const Value& value);
    Status leftOut(const Field& field, ValueSink sink);
    Status withPath(const Status& status) const { return status ? Status() : here(status.error()); }

    DecodeRules rules_;
    std::vector<PathStep> path_;
    std::vector<const Value*> failedAt_;
    /// The parts of the value that were given at a former place, and have been written.
    std::vector<const Value*> moved_;
    std::size_t* spareValues_ = nullptr;
    /// The objects and lists around the value that is being read.
    unsigned level_ = 0;
};

}  // namespace graft::host
