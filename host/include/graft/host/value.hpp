#pragma once
#include <graft/hide_macros.h>

#include <graft/abi/base.h>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace graft::host {

/// Data that depends on no plugin's code or layout: JSON's model, with exact numbers and handles.
///
/// A struct is an object, an enum the name of its member, flags a list of names, and an empty
/// optional null. A variant is an object with one key, the name of the alternative's type. A map is
/// an object if its keys are strings or enums, and otherwise a list of [key, value] pairs.
class Value {
public:
    struct Handle {
        GraftActor actor = 0;
        bool operator==(const Handle&) const = default;
    };
    struct Member;
    using List = std::vector<Value>;
    using Object = std::vector<Member>;
    /// An integer is an int64_t unless it is too large for one.
    using Data = std::variant<std::monostate, bool, std::int64_t, std::uint64_t, float, double,
                              std::string, Handle, List, Object>;

    /// Null.
    Value();
    Value(bool value);
    Value(float value);
    Value(double value);
    Value(const char* value);
    Value(std::string value);
    Value(Handle value);
    Value(List value);
    Value(Object value);
    template <std::integral Integer>
    Value(Integer value);
    Value(const Value& other);
    Value(Value&& other) noexcept;
    Value& operator=(const Value& other);
    Value& operator=(Value&& other) noexcept;
    ~Value();

    const Data& data() const { return data_; }
    bool isNull() const { return data_.index() == 0; }

    /// The content if it is a `T`, or null.
    template <class T>
    const T* as() const {
        return std::get_if<T>(&data_);
    }
    template <class T>
    T* as() {
        return std::get_if<T>(&data_);
    }

    /// The member of that name; null if there is none or this is not an object.
    const Value* find(std::string_view name) const;
    Value* find(std::string_view name);

    /// Adds or replaces a member. Anything that is not an object becomes an empty one first.
    void set(std::string_view name, Value value);

    /// Removes a member, if there is one.
    void erase(std::string_view name);

    /// A total order, in which NaN equals itself and an object's members count in their order.
    friend bool operator<(const Value& left, const Value& right);
    friend bool operator==(const Value& left, const Value& right);

private:
    Data data_;
};

struct Value::Member {
    std::string name;
    Value value;
};

// These have to wait until Member is complete.
inline Value::Value() = default;
inline Value::Value(bool value) : data_(value) {}
inline Value::Value(float value) : data_(value) {}
inline Value::Value(double value) : data_(value) {}
inline Value::Value(const char* value) : data_(std::string(value)) {}
inline Value::Value(std::string value) : data_(std::move(value)) {}
inline Value::Value(Handle value) : data_(value) {}
inline Value::Value(List value) : data_(std::move(value)) {}
inline Value::Value(Object value) : data_(std::move(value)) {}
inline Value::Value(Value&& other) noexcept = default;
inline Value& Value::operator=(Value&& other) noexcept = default;
inline Value::~Value() = default;

template <std::integral Integer>
Value::Value(Integer value) {
    if (std::in_range<std::int64_t>(value)) {
        data_ = static_cast<std::int64_t>(value);
    } else {
        data_ = static_cast<std::uint64_t>(value);
    }
}

/// A handle as people see it: "#index:generation".
std::string formatHandle(GraftActor actor);

/// The reverse, or nothing if the text is not a handle.
std::optional<GraftActor> parseHandle(std::string_view text);

}  // namespace graft::host

#include <graft/restore_macros.h>
