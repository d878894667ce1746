// A report as data, and as words.
#include "base/text.hpp"

#include <graft/host/report.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace graft::host {
namespace {

template <class Enum, std::size_t count>
const char* nameOf(Enum value, const std::array<const char*, count>& names) {
    return names.at(static_cast<std::size_t>(value));
}

// Each in the order of its enum.
constexpr std::array outcomes{"unchanged", "applied", "refused", "deferred", "planned"};
constexpr std::array actions{"loaded", "reloaded", "unloaded", "resumed"};
constexpr std::array typeFates{"migrated", "parked", "returned"};
constexpr std::array fieldFates{"kept",     "added",     "converted",    "rounded",
                                "renamed",  "retuned",   "parked",       "dropped",
                                "returned", "reclaimed", "still_parked", "reset"};

bool retiredCode(const Report::PluginChange& change) {
    using Action = Report::PluginChange::Action;
    // A plugin that cannot be copied is resumed on the code that it has.
    const bool hasLeft = change.action != Action::resumed || change.unmapped ||
                         change.askedToStay || !change.keptBecause.empty();
    return change.generation != 0 && change.action != Action::loaded && hasLeft;
}

double milliseconds(double seconds) {
    return std::round(seconds * 1e5) / 100;
}

/// Each leaves out a member that would be empty.
void setText(Value& object, std::string_view name, const std::string& text) {
    if (!text.empty()) {
        object.set(name, text);
    }
}

void setNames(Value& object, std::string_view name, const std::vector<std::string>& names) {
    if (!names.empty()) {
        object.set(name, Value::List(names.begin(), names.end()));
    }
}

Value toValue(const Error& error) {
    return Value::Object{{"error", graftStatusName(error.code)}, {"message", error.message}};
}

Value toValue(const Report::Refusal& refusal) {
    Value value = toValue(static_cast<const Error&>(refusal));
    setNames(value, "runningOn", refusal.runningOn);
    setNames(value, "waitingFor", refusal.waitingFor);
    return value;
}

Value toValue(const Report::PluginChange& change) {
    Value value = Value::Object{{"name", change.name},
                                {"action", nameOf(change.action, actions)},
                                {"version", change.version},
                                {"generation", change.generation}};
    if (retiredCode(change)) {
        value.set("unmapped", change.unmapped);
    }
    if (change.askedToStay) {
        value.set("askedToStay", true);
    }
    setText(value, "keptBecause", change.keptBecause);
    if (!change.hooks.empty()) {
        Value::Object hooks;
        for (const auto& [type, names] : change.hooks) {
            hooks.push_back({type, Value::List(names.begin(), names.end())});
        }
        value.set("hooks", std::move(hooks));
    }
    return value;
}

Value toValue(const Report::TypeChange& change) {
    Value::List fields;
    for (const Report::FieldChange& field : change.fields) {
        fields.emplace_back(
            Value::Object{{"path", field.path}, {"fate", nameOf(field.fate, fieldFates)}});
        setText(fields.back(), "detail", field.detail);
        if (field.values != 0) {
            fields.back().set("values", field.values);
        }
    }
    Value value = Value::Object{
        {"name", change.name}, {"fate", nameOf(change.fate, typeFates)}, {"fields", fields}};
    setNames(value, "details", change.details);
    return value;
}

Value toValue(const Report::ArchetypeChange& change) {
    Value value = Value::Object{{"name", change.name}};
    setText(value, "formerName", change.formerName);
    setNames(value, "gained", change.gained);
    setNames(value, "parked", change.parked);
    if (change.removed) {
        value.set("removed", true);
    }
    return value;
}

template <class Item>
Value toList(const std::vector<Item>& items) {
    Value::List list;
    for (const Item& item : items) {
        list.push_back(toValue(item));
    }
    return list;
}

/// Shortens a list to `most` items and a count of the rest.
std::vector<std::string> atMost(std::size_t most, std::vector<std::string> items) {
    if (items.size() > 1 && items.size() - 1 > most) {
        items[most] = concat("and ", items.size() - most, " more");
        items.resize(most + 1);
    }
    return items;
}

std::string wordsFor(const Report::PluginChange& change) {
    constexpr std::array plans{"would load", "would reload", "would unload", "would resume"};
    std::string text = concat(nameOf(change.action, change.generation != 0 ? actions : plans), " ",
                              change.name, change.version.empty() ? "" : " ", change.version);
    if (change.generation != 0) {
        const std::string stays =
            change.askedToStay ? ", old code stays mapped as asked"
                               : concat(", old code still mapped",
                                        change.keptBecause.empty() ? "" : ": ", change.keptBecause);
        text += concat(" (generation ", change.generation,
                       retiredCode(change) && !change.unmapped ? stays : "", ")");
    }
    return text;
}

/// What loses data, or holds some back, has to be seen even in a list that is cut short.
bool needsAttention(const Report::FieldChange& field) {
    using Fate = Report::FieldChange::Fate;
    return field.fate == Fate::reset || field.fate == Fate::dropped || field.fate == Fate::parked ||
           field.fate == Fate::stillParked;
}

std::string wordsFor(const Report::FieldChange& field) {
    std::string fate = nameOf(field.fate, fieldFates);
    std::ranges::replace(fate, '_', ' ');
    return concat(field.path, " ", fate, field.detail.empty() ? "" : " from ", field.detail,
                  field.values == 0
                      ? ""
                      : concat(" in ", field.values, field.values == 1 ? " value" : " values"));
}

std::string wordsFor(const Report::TypeChange& change, std::size_t most) {
    std::vector<std::string> parts = change.details;
    std::vector<std::string> urgent;
    for (const Report::FieldChange& field : change.fields) {
        if (field.fate != Report::FieldChange::Fate::kept) {
            (parts.size() >= most && needsAttention(field) ? urgent : parts)
                .push_back(wordsFor(field));
        }
    }
    const std::size_t shown = std::min(most, parts.size());
    parts.insert(parts.begin() + static_cast<std::ptrdiff_t>(shown), urgent.begin(), urgent.end());
    parts = atMost(shown + urgent.size(), std::move(parts));
    return concat(change.name, " ", nameOf(change.fate, typeFates),
                  parts.empty() ? "" : concat(" (", join(parts, ", "), ")"));
}

std::string wordsFor(const Report::ArchetypeChange& change) {
    std::vector<std::string> parts{
        change.formerName.empty() ? "" : concat("renamed from ", change.formerName),
        change.removed ? "is not declared any more, but its actors live on" : "",
        change.gained.empty() ? "" : concat("gains ", join(change.gained, " and ")),
        change.parked.empty() ? "" : concat("parks ", join(change.parked, " and "))};
    std::erase(parts, "");
    return concat(change.name, " ", join(parts, ", "));
}

/// With at most that many types and archetypes, and fields of each.
std::vector<std::string> linesOf(const Report& report, std::size_t most) {
    std::vector<std::string> lines;
    for (const auto* changes : {&report.plugins, &report.libraries}) {
        for (const Report::PluginChange& change : *changes) {
            lines.push_back(wordsFor(change));
        }
    }
    std::vector<std::string> changes;
    for (const Report::TypeChange& change : report.types) {
        const bool urgent = std::any_of(change.fields.begin(), change.fields.end(), needsAttention);
        (changes.size() >= most && urgent ? lines : changes).push_back(wordsFor(change, most));
    }
    for (const Report::ArchetypeChange& change : report.archetypes) {
        changes.push_back(wordsFor(change));
    }
    changes = atMost(most, std::move(changes));
    lines.insert(lines.end(), changes.begin(), changes.end());
    return lines;
}

}  // namespace

Value toValue(const Report& report) {
    Value::Object steps;
    for (const Report::Step& step : report.steps) {
        steps.push_back({step.name, milliseconds(step.seconds)});
    }
    Value value = Value::Object{{"outcome", nameOf(report.outcome, outcomes)},
                                {"plugins", toList(report.plugins)},
                                {"types", toList(report.types)},
                                {"archetypes", toList(report.archetypes)},
                                {"migratedValues", report.migratedValues},
                                {"refusals", toList(report.refusals)},
                                {"faults", toList(report.faults)},
                                {"risks", toList(report.risks)},
                                {"milliseconds", steps}};
    if (!report.libraries.empty()) {
        value.set("libraries", toList(report.libraries));
    }
    if (report.approximate) {
        value.set("approximate", true);
    }
    setNames(value, "warnings", report.warnings);
    return value;
}

std::vector<std::string> describe(const Report& report) {
    return linesOf(report, std::numeric_limits<std::size_t>::max());
}

std::string summarise(const Report& report) {
    constexpr std::size_t readable = 8;
    std::vector<std::string> parts = linesOf(report, readable);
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
