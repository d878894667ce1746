#pragma once

#include <graft/abi/fields.h>
#include <graft/actor.hpp>

#include <concepts>
#include <cstdint>
#include <string_view>

namespace graft {

/// A value on its way to or from a field that is reached by name. It refers to its text; text from
/// the host lasts until this thread reads the next.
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

    /// A struct, a list, or anything else.
    static Datum json(std::string_view text) { return {GRAFT_DATUM_JSON, text}; }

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

    /// For calls through the C ABI.
    GraftDatum* abi() { return &datum_; }

private:
    Datum(GraftDatumKind kind, std::string_view text) {
        datum_.kind = kind;
        datum_.text = detail::toText(text);
    }

    GraftDatum datum_{sizeof(GraftDatum), GRAFT_DATUM_NULL, 0, 0, 0, {}};
};

}  // namespace graft
