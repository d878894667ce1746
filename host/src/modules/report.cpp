#include "platform/text.hpp"

#include <graft/host/report.hpp>

#include <array>
#include <cmath>

namespace graft::host {
namespace {

template <class Enum, std::size_t count>
const char* nameOf(Enum value, const std::array<const char*, count>& names) {
    return names.at(static_cast<std::size_t>(value));
}

// Each in the order of its enum.
constexpr std::array outcomes{"unchanged", "applied", "refused", "deferred"};
constexpr std::array actions{"loaded", "reloaded", "unloaded", "resumed"};
constexpr std::array typeFates{"migrated", "parked", "returned"};
constexpr std::array fieldFates{"kept",    "added",  "converted", "renamed",
                                "retuned", "parked", "dropped"};

bool retiresCode(const Report::PluginChange& change) {
    return change.action == Report::PluginChange::Action::reloaded ||
           change.action == Report::PluginChange::Action::unloaded;
}

double milliseconds(double seconds) {
    return std::round(seconds * 1e5) / 100;
}

Value toValue(const Error& error) {
    return Value::Object{{"error", graftStatusName(error.code)}, {"message", error.message}};
}

Value toValue(const Report::PluginChange& change) {
    Value value = Value::Object{{"name", change.name},
                                {"action", nameOf(change.action, actions)},
                                {"version", change.version},
                                {"generation", change.generation}};
    if (retiresCode(change)) {
        value.set("unmapped", change.unmapped);
    }
    return value;
}

Value toValue(const Report::TypeChange& change) {
    Value::List fields;
    for (const Report::FieldChange& field : change.fields) {
        fields.emplace_back(
            Value::Object{{"path", field.path}, {"fate", nameOf(field.fate, fieldFates)}});
        if (!field.detail.empty()) {
            fields.back().set("detail", field.detail);
        }
    }
    return Value::Object{
        {"name", change.name}, {"fate", nameOf(change.fate, typeFates)}, {"fields", fields}};
}

template <class Item>
Value toList(const std::vector<Item>& items) {
    Value::List list;
    for (const Item& item : items) {
        list.push_back(toValue(item));
    }
    return list;
}

std::string summarise(const Report::TypeChange& change) {
    std::vector<std::string> fields;
    for (const Report::FieldChange& field : change.fields) {
        if (field.fate != Report::FieldChange::Fate::kept) {
            fields.push_back(concat(field.path, " ", nameOf(field.fate, fieldFates),
                                    field.detail.empty() ? "" : " from ", field.detail));
        }
    }
    return concat(change.name, " ", nameOf(change.fate, typeFates),
                  fields.empty() ? "" : concat(" (", join(fields, ", "), ")"));
}

}  // namespace

Value toValue(const Report& report) {
    Value::Object steps;
    for (const Report::Step& step : report.steps) {
        steps.push_back({step.name, milliseconds(step.seconds)});
    }
    return Value::Object{{"outcome", nameOf(report.outcome, outcomes)},
                         {"plugins", toList(report.plugins)},
                         {"types", toList(report.types)},
                         {"migratedValues", report.migratedValues},
                         {"refusals", toList(report.refusals)},
                         {"milliseconds", steps}};
}

std::string summarise(const Report& report) {
    std::vector<std::string> parts;
    for (const Report::PluginChange& change : report.plugins) {
        parts.push_back(
            concat(nameOf(change.action, actions), " ", change.name, " ", change.version,
                   " (generation ", change.generation,
                   retiresCode(change) && !change.unmapped ? ", old code still mapped)" : ")"));
    }
    for (const Report::TypeChange& change : report.types) {
        parts.push_back(summarise(change));
    }
    double seconds = 0;
    for (const Report::Step& step : report.steps) {
        seconds += step.seconds;
    }
    if (!parts.empty() && !report.steps.empty()) {
        parts.push_back(concat(milliseconds(seconds), " ms"));
    }
    return join(parts, "; ");
}

}  // namespace graft::host
