#include "base/text.hpp"
#include "value/handle.hpp"

#include <graft/host/value.hpp>

#include <algorithm>
#include <cmath>
#include <compare>

namespace graft::host {
namespace {

std::weak_ordering compare(const Value& left, const Value& right);

template <class T>
std::weak_ordering compare(const T& left, const T& right) {
    return left <=> right;
}

template <std::floating_point T>
std::weak_ordering compare(const T& left, const T& right) {
    return std::weak_order(left, right);
}

std::weak_ordering compare(const Value::Handle& left, const Value::Handle& right) {
    return left.actor <=> right.actor;
}

std::weak_ordering compare(const Value::Member& left, const Value::Member& right) {
    return left.name != right.name ? left.name <=> right.name : compare(left.value, right.value);
}

template <class T>
std::weak_ordering compare(const std::vector<T>& left, const std::vector<T>& right) {
    return std::lexicographical_compare_three_way(
        left.begin(), left.end(), right.begin(), right.end(),
        [](const T& one, const T& other) { return compare(one, other); });
}

std::weak_ordering compare(const Value& left, const Value& right) {
    if (left.data().index() != right.data().index()) {
        return left.data().index() <=> right.data().index();
    }
    return std::visit([&]<class T>(const T& content) { return compare(content, *right.as<T>()); },
                      left.data());
}

}  // namespace

// The variant's own copy, in libstdc++ 12, crashes if memory runs out in the middle of it.
Value::Value(const Value& other)
    : data_(
          std::visit([]<class T>(const T& content) { return Data(std::in_place_type<T>, content); },
                     other.data_)) {}

Value& Value::operator=(const Value& other) {
    return *this = Value(other);
}

const Value* Value::find(std::string_view name) const {
    if (const auto* members = as<Object>()) {
        for (const Member& member : *members) {
            if (member.name == name) {
                return &member.value;
            }
        }
    }
    return nullptr;
}

Value* Value::find(std::string_view name) {
    return const_cast<Value*>(std::as_const(*this).find(name));
}

void Value::set(std::string_view name, Value value) {
    if (Value* existing = find(name)) {
        *existing = std::move(value);
        return;
    }
    Object& members = as<Object>() != nullptr ? *as<Object>() : data_.emplace<Object>();
    members.push_back({std::string(name), std::move(value)});
}

void Value::erase(std::string_view name) {
    if (auto* members = as<Object>()) {
        std::erase_if(*members, [&](const Member& member) { return member.name == name; });
    }
}

bool operator<(const Value& left, const Value& right) {
    return std::is_lt(compare(left, right));
}

bool operator==(const Value& left, const Value& right) {
    return std::is_eq(compare(left, right));
}

std::string formatHandle(GraftActor actor) {
    return concat("#", indexOf(actor), ":", generationOf(actor));
}

std::optional<GraftActor> parseHandle(std::string_view text) {
    const std::size_t colon = text.find(':');
    if (!text.starts_with('#') || colon == std::string_view::npos) {
        return std::nullopt;
    }
    const std::optional<std::uint32_t> index =
        parseDecimal<std::uint32_t>(text.substr(1, colon - 1));
    const std::optional<std::uint32_t> generation =
        parseDecimal<std::uint32_t>(text.substr(colon + 1));
    if (!index || !generation) {
        return std::nullopt;
    }
    return handleOf(*index, *generation);
}

}  // namespace graft::host
