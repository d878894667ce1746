#pragma once

#include "persist/node.hpp"

namespace graft::host {

/// Checks a stored value against a type that has no code, and gives it exactly as `encode` would
/// have. It is what lets a save hold values that no loaded plugin knows.
class Conformer {
public:
    /// Each default that it copies is taken from `spareValues`.
    explicit Conformer(std::size_t& spareValues) : spareValues_(&spareValues) {}

    /// Fields that are left out are taken from `defaults`, or else from their struct's own.
    Result<Value> conform(const Type& type, const Value& value, const Value* defaults = nullptr);

    /// After a failure: the value at fault, and those around it.
    std::span<const Value* const> failedAt() const { return failedAt_; }

private:
    Value any(const Type& type, const Value& value, const Value* defaults = nullptr);
    Value scalar(const Type& type, const Value& value);
    Value structure(const Type& type, const Value& value, const Value* defaults);
    Value sequence(const Type& type, const Value& value);
    Value optional(const Type& type, const Value& value);
    Value variant(const Type& type, const Value& value);
    Value map(const Type& type, const Value& value);
    Value implied(const Value& fallback);
    Value expected(std::string_view what, const Value& found);
    Value fail(const Error& error);

    std::size_t* spareValues_;
    Status status_;
    std::vector<const Value*> failedAt_;
};

/// The same for a part of a document, whose Reading it fails.
Value conform(Node node, const Type& type, const Value* defaults = nullptr);

}  // namespace graft::host
