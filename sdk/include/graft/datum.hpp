#pragma once
#include <graft/hide_macros.h>

#include <graft/abi/fields.h>
#include <graft/actor.hpp>

#include <concepts>
#include <cstdint>
#include <string_view>

namespace graft {

/// A value on its way to or from a field that is reached by name. It refers to its text and its
/// items; those from the host last until this thread reads the next.
class Datum {
public:
    /// Null.
    Datum() = default;
    Datum(bool value) : Datum(GRAFT_DATUM_BOOL, {}) { datum_.integer = value ? 1 : 0; }
    template <std::integral Integer>
    Datum(Integer value) : Datum(GRAFT_DATUM_INTEGER, {}) {
        datum_.integer = static_cast<std::int64_t>(value);
    }
    Datum(double value) : Datum(GRAFT_DATUM_REAL, {}) { datum_.real = value; }
    /// A string, or the name of an enum's member.
    Datum(std::string_view text) : Datum(GRAFT_DATUM_TEXT, text) {}
    Datum(const char* text) : Datum(GRAFT_DATUM_TEXT, text) {}
    Datum(Actor actor) : Datum(GRAFT_DATUM_ACTOR, {}) { datum_.actor = actor.handle(); }

    /// Any value, as JSON.
    static Datum json(std::string_view text) { return {GRAFT_DATUM_JSON, text}; }

    /// Each refers to `items`. Those of an object are `named`.
    static Datum list(const Datum* items = nullptr, std::uint32_t count = 0) {
        return {GRAFT_DATUM_LIST, items, count};
    }
    static Datum object(const Datum* items = nullptr, std::uint32_t count = 0) {
        return {GRAFT_DATUM_OBJECT, items, count};
    }

    /// A copy that has this name in an object.
    Datum named(std::string_view name) const {
        Datum item = *this;
        item.datum_.name = detail::toText(name);
        return item;
    }

    /// One of the GRAFT_DATUM_ constants.
    GraftDatumKind kind() const { return datum_.kind; }
    bool isNull() const { return kind() == GRAFT_DATUM_NULL; }

    /// Each gives zero or nothing for another kind. A boolean counts as an integer, an integer as a
    /// number, and JSON as text.
    std::int64_t integer() const { return datum_.integer; }
    double number() const {
        return kind() == GRAFT_DATUM_REAL ? datum_.real : static_cast<double>(datum_.integer);
    }
    std::string_view text() const { return detail::toView(datum_.text); }
    GraftActor handle() const { return datum_.actor; }

    /// The items of a list or an object, and the name that one has in an object.
    std::uint32_t size() const { return datum_.itemCount; }
    Datum operator[](std::uint32_t index) const {
        const void* place =
            reinterpret_cast<const char*>(datum_.items) + std::size_t{index} * datum_.itemStride;
        Datum item;
        item.datum_ = *static_cast<const GraftDatum*>(place);
        item.datum_.structSize = sizeof(GraftDatum);
        return item;
    }
    std::string_view name() const { return detail::toView(datum_.name); }

    /// For calls through the C ABI.
    GraftDatum* abi() { return &datum_; }

private:
    Datum(GraftDatumKind kind, std::string_view text) {
        datum_.kind = kind;
        datum_.text = detail::toText(text);
    }

    Datum(GraftDatumKind kind, const Datum* items, std::uint32_t count) : Datum(kind, {}) {
        datum_.items = items != nullptr ? &items->datum_ : nullptr;
        datum_.itemCount = count;
        datum_.itemStride = sizeof(Datum);
    }

    GraftDatum datum_{sizeof(GraftDatum), GRAFT_DATUM_NULL, 0, 0, 0, {}, {}, nullptr, 0, 0};
};

namespace detail {

/// It refers to `fields`.
inline GraftMessage describeMessage(std::string_view name, Datum& fields, Actor sender) {
    return {sizeof(GraftMessage), idOf(name), nullptr, sender.handle(), 0, fields.abi()};
}

}  // namespace detail

}  // namespace graft

#include <graft/restore_macros.h>
