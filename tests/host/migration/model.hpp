// What a reload has to make of a value, written from the manual and sharing no code with the host.
#pragma once

#include "support/shapes.hpp"

#include <graft/host/value.hpp>

#include <map>
#include <optional>
#include <set>
#include <string>

namespace graft::test::model {

using host::Value;

bool isNumber(const Shape& shape);
bool isSequence(const Shape& shape);
bool isNullable(const Shape& shape);

/// What a variant calls that alternative.
std::string labelOf(const Shape& alternative);

/// The neutral form of a map with such keys, from its [key, value] pairs.
Value mapOf(const Shape& key, Value::List pairs);

/// The neutral form of a container with these elements or pairs, unless two of them would be one.
std::optional<Value> containerOf(const Shape& shape, Value::List elements);

/// The number as a value of that kind, if it is exactly one.
std::optional<Value> exactly(const Shape& shape, long double number);

Value defaultOf(const Shape& shape);

class Migrator {
public:
    /// `seen` gains a word for each rule that is applied.
    Migrator(bool force, std::set<std::string>& seen) : force_(force), seen_(&seen) {}

    /// Nothing if the reload is refused. `placed` is whether the value lies where its owner's
    /// default says what it holds, and not in a container.
    std::optional<Value> migrate(const Shape& from, const Value& value, const Shape& to,
                                 bool placed = true);

private:
    std::optional<Value> structure(const Shape& from, const Value& value, const Shape& to);
    std::optional<Value> sequence(const Shape& from, const Value& value, const Shape& to,
                                  bool placed);
    std::optional<Value> map(const Shape& from, const Value& value, const Shape& to);
    std::optional<Value> variant(const Shape& from, const Value& value, const Shape& to);
    std::optional<Value> object(const Shape& from, const Value& value, const Shape& to);

    /// The enclosing structs by name, before and after.
    std::map<std::string, const Shape*> before_;
    std::map<std::string, const Shape*> after_;
    bool force_;
    std::set<std::string>* seen_;
};

}  // namespace graft::test::model
