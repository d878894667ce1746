#include "value_editor.hpp"

#include <graft/host/json.hpp>
#include <graft/panels/widgets.hpp>
#include <graft/tools/schemas.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace graft::panels {
namespace {

using host::Schema;
using host::Value;
using Kind = Schema::Kind;

bool isColour(const Schema& schema) {
    return schema.name == "core.Color" &&
           schema.names == std::vector<std::string>{"r", "g", "b", "a"};
}

/// Such as a vector: a few floats with names of one letter.
bool fitsInLine(const Schema& schema) {
    return schema.kind == Kind::structure && schema.parts.size() >= 2 && schema.parts.size() <= 4 &&
           std::ranges::all_of(schema.names,
                               [](const std::string& name) { return name.size() == 1; }) &&
           std::ranges::all_of(schema.parts,
                               [](const Schema& part) { return part.kind == Kind::real; });
}

/// Such as "open, 1.5 s".
std::string summariseSequence(const Value& value) {
    const Value* step = value.find("step");
    const Value* elapsed = value.find("elapsed");
    if (step == nullptr || elapsed == nullptr || *step == "") {
        const Value* done = value.find("done");
        return done != nullptr && *done == true ? "finished" : "at its start";
    }
    const std::int64_t tenths = std::llround(numberOf(value, "elapsed") * 10);
    return textOf(*step) + ", " + host::toJson(static_cast<double>(tenths) / 10) + " s";
}

std::string tipOf(const Schema& schema) {
    std::string tip =
        schema.description.empty() ? schema.name : schema.description + "\n" + schema.name;
    if (schema.range) {
        tip += ", from " + host::toJson(schema.range->minimum) + " to " +
               host::toJson(schema.range->maximum);
    }
    return schema.unit.empty() ? tip : tip + ", in " + schema.unit;
}

std::size_t countIn(const Value& value) {
    if (const auto* list = value.as<Value::List>()) {
        return list->size();
    }
    return value.as<Value::Object>() != nullptr ? value.as<Value::Object>()->size() : 0;
}

/// A command cannot tell an optional that holds no actor from an empty one.
bool isOptionalActor(const Schema& schema) {
    return schema.kind == Kind::optional && schema.part(0).kind == Kind::actor;
}

bool hasRows(const Schema& schema, const Value& value) {
    if (schema.kind == Kind::optional) {
        return !value.isNull() && !isOptionalActor(schema);
    }
    return schema.kind >= Kind::structure && schema.kind != Kind::transient &&
           !fitsInLine(schema) &&
           (schema.kind == Kind::structure ? !schema.parts.empty() : countIn(value) != 0);
}

bool beginRows() {
    if (!ImGui::BeginTable("##rows", 2)) {
        return false;
    }
    ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthStretch, 0.39F);
    ImGui::TableSetupColumn("value", ImGuiTableColumnFlags_WidthStretch, 0.61F);
    return true;
}

bool squareButton(const char* label) {
    return ImGui::Button(label, {ImGui::GetFrameHeight(), 0});
}

bool pickColour(Value& value) {
    Value::Object& parts = *value.as<Value::Object>();
    std::array<float, 4> colour{};
    std::ranges::transform(parts, colour.begin(), [](const Value::Member& part) {
        return part.value.as<float>() != nullptr ? *part.value.as<float>() : 0;
    });
    if (!ImGui::ColorEdit4("##colour", colour.data(),
                           ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_AlphaBar |
                               ImGuiColorEditFlags_Float)) {
        return false;
    }
    for (std::size_t i = 0; i < colour.size(); ++i) {
        parts[i].value = colour.at(i);
    }
    return true;
}

bool switchOptional(const Schema& schema, Value& value) {
    bool present = !value.isNull();
    const bool changed = ImGui::Checkbox("##present", &present);
    if (changed) {
        const Schema& held = schema.part(0);
        const Value made = held.kind == Kind::optional ? Value::List{held.defaults} : held.defaults;
        value = present ? made : Value();
    }
    return changed;
}

bool chooseAlternative(const Schema& schema, Value& value) {
    const std::string held = countIn(value) != 0 ? value.as<Value::Object>()->front().name : "";
    bool changed = false;
    if (beginChoices("##alternative", held.empty() ? "none" : held)) {
        if (schema.isPolymorphic && choice("none", held.empty()) && !held.empty()) {
            value = {};
            changed = true;
        }
        for (std::size_t i = 0; i < schema.names.size(); ++i) {
            if (choice(schema.names[i], schema.names[i] == held) && schema.names[i] != held) {
                value = Value::Object{{schema.names[i], schema.part(i).defaults}};
                changed = true;
            }
        }
        ImGui::EndCombo();
    }
    return changed;
}

/// The label and the value of an element of a list, or of an entry of a map.
std::pair<std::string, Value*> elementAt(const Schema& schema, Value& value, std::size_t index) {
    if (auto* object = value.as<Value::Object>()) {
        return {(*object)[index].name, &(*object)[index].value};
    }
    Value& element = (*value.as<Value::List>())[index];
    if (schema.kind != Kind::map) {
        return {std::to_string(index), &element};
    }
    return {host::toJson(element.as<Value::List>()->front()), &element.as<Value::List>()->back()};
}

/// A long list is shown a page at a time. Returns the page's first index.
std::size_t choosePage(std::size_t count, std::size_t length) {
    if (count <= length) {
        return 0;
    }
    ImGui::TableNextColumn();
    ImGui::AlignTextToFramePadding();
    showText("page", palette::dim);
    ImGui::TableNextColumn();
    ImGui::SetNextItemWidth(-FLT_MIN);
    const int last = static_cast<int>((count - 1) / length);
    int page = ImGui::GetStateStorage()->GetInt(ImGui::GetID("##page"));
    ImGui::SliderInt("##page", &page, 0, last);
    page = std::clamp(page, 0, last);
    ImGui::GetStateStorage()->SetInt(ImGui::GetID("##page"), page);
    return static_cast<std::size_t>(page) * length;
}

}  // namespace

ValueEditor::Place ValueEditor::Place::field(std::string_view name) const {
    return {path + (path.empty() ? "" : ".") + std::string(name), isReachable};
}

ValueEditor::Place ValueEditor::Place::element(std::size_t index) const {
    return {path + "[" + std::to_string(index) + "]", isReachable};
}

ValueEditor::Place ValueEditor::Place::inside(std::string_view name) const {
    return {field(name).path, false};
}

std::optional<ValueEditor::Edit> ValueEditor::draw(UiContext& ui, std::string_view subject,
                                                   const Schema& schema, Value value,
                                                   bool isBehind) {
    ui_ = &ui;
    scalars_.isBehind = isBehind;
    subject_ = subject;
    const IdScope scope(subject);
    if (!schema.parts.empty() && tools::conform(schema, value) && beginRows()) {
        fieldRows(schema, value, {});
        ImGui::EndTable();
    }
    return std::exchange(edit_, std::nullopt);
}

void ValueEditor::mark(const Place& place, std::string_view part) {
    ui_->mark(std::string(subject_) + " " + place.path + std::string(part));
}

bool ValueEditor::report(bool changed, const Value& value, const Place& place) {
    if (changed && place.isReachable) {
        edit_ = Edit{place.path, value};
    }
    return changed && !place.isReachable;
}

bool ValueEditor::row(std::string_view label, const Schema& schema, Value& value,
                      const Place& place, bool* removed) {
    const IdScope scope(label);
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    ImGui::AlignTextToFramePadding();
    bool isOpen = false;
    if (hasRows(schema, value)) {
        const float start = ImGui::GetCursorPosX();
        const bool isWrapper = schema.kind == Kind::optional || schema.kind == Kind::variant;
        isOpen = ImGui::TreeNodeEx("##rows", ImGuiTreeNodeFlags_SpanAvailWidth | allowsOverlap |
                                                 ImGuiTreeNodeFlags_NoTreePushOnOpen |
                                                 (isWrapper ? ImGuiTreeNodeFlags_DefaultOpen : 0));
        mark(place, " open");
        ImGui::SameLine(0, 0);
        ImGui::SetCursorPosX(start + em(1.4F));
    }
    showFitted(label, schema.kind == Kind::transient ? palette::dim : palette::plain);
    showTip(tipOf(schema));
    if (hasMenus_ && place.isReachable && schema.kind != Kind::transient) {
        mark(place, " name");
        menu_.draw(*ui_, subject_, place.path, value);
    }

    ImGui::TableNextColumn();
    if (removed != nullptr) {
        *removed = squareButton("×");
        mark(place, " remove");
        ImGui::SameLine(0, em(0.2F));
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
    const ScalarEditor::Notes outer = scalars_.notes;
    scalars_.notes = {schema.range ? schema.range : outer.range,
                      schema.unit.empty() ? outer.unit : schema.unit};
    bool changed = head(schema, value, place);
    if (isOpen && !changed) {
        ImGui::Indent(em(1.4F));
        changed = body(schema, value, place);
        ImGui::Unindent(em(1.4F));
    }
    scalars_.notes = outer;
    return report(changed, value, place);
}

bool ValueEditor::head(const Schema& schema, Value& value, const Place& place) {
    bool changed = false;
    if (fitsInLine(schema) && countIn(value) == schema.parts.size()) {
        return numbersInLine(schema, value, place);
    }
    if (schema.kind < Kind::structure) {
        changed = scalars_.draw(*ui_, schema, value);
    } else if (isOptionalActor(schema)) {
        changed = scalars_.draw(*ui_, schema.part(0), value);
    } else if (schema.kind == Kind::optional && schema.element().isPolymorphic) {
        changed = chooseAlternative(schema.element(), value);
    } else if (schema.kind == Kind::optional || schema.kind == Kind::variant) {
        changed = schema.kind == Kind::optional ? switchOptional(schema, value)
                                                : chooseAlternative(schema, value);
    } else if (schema.kind == Kind::list || schema.kind == Kind::map) {
        changed = addEntry(schema, value, place);
        ImGui::SameLine();
        showFitted(std::to_string(countIn(value)) + (countIn(value) == 1 ? " item" : " items"),
                   palette::dim);
    } else if (schema.name == "graft.Sequence") {
        showFitted(summariseSequence(value), palette::plain);
    } else {
        showFitted(schema.name, palette::dim);
    }
    mark(place);
    return changed;
}

bool ValueEditor::numbersInLine(const Schema& schema, Value& value, const Place& place) {
    const float gap = em(0.14F);
    bool changed = false;
    if (isColour(schema)) {
        changed = pickColour(value);
        ImGui::SameLine(0, gap);
    }
    const auto count = static_cast<float>(schema.parts.size());
    const float width = std::floor((ImGui::GetContentRegionAvail().x - gap * (count - 1)) / count);
    for (std::size_t i = 0; i < schema.parts.size(); ++i) {
        const IdScope scope(schema.names[i]);
        if (i != 0) {
            ImGui::SameLine(0, gap);
        }
        ImGui::SetNextItemWidth(width);
        Value& part = *value.find(schema.names[i]);
        changed =
            report(scalars_.draw(*ui_, schema.part(i), part), part, place.field(schema.names[i])) ||
            changed;
        mark(place.field(schema.names[i]));
        showTip(schema.names[i] + " = " + host::toJson(part));
    }
    return changed;
}

bool ValueEditor::addEntry(const Schema& schema, Value& value, const Place& place) {
    const bool pressed = squareButton("+");
    mark(place, " add");
    if (pressed && schema.kind == Kind::list && !schema.isSet) {
        value.as<Value::List>()->push_back(schema.part(0).defaults);
        return true;
    }
    if (pressed) {
        newKey_ = schema.part(0).defaults;
        ImGui::OpenPopup("##key");
    }
    ImGui::SetNextWindowSize({em(20), 0});
    if (!beginPopup("##key")) {
        return false;
    }
    // A reload may have changed the key's type meanwhile.
    if (!tools::conform(schema.key(), newKey_)) {
        ImGui::CloseCurrentPopup();
    } else if (beginRows()) {
        const ScalarEditor::Notes outer =
            std::exchange(scalars_.notes, schema.isSet ? scalars_.notes : ScalarEditor::Notes());
        row(schema.isSet ? "value" : "key", schema.key(), newKey_, place.inside("key"));
        scalars_.notes = outer;
        ImGui::EndTable();
    }
    auto* pairs = value.as<Value::List>();
    const auto isNewKey = [&](const Value& entry) {
        return (schema.isSet ? entry : entry.as<Value::List>()->front()) == newKey_;
    };
    const bool isTaken = pairs != nullptr
                             ? !schema.isMultimap && std::ranges::any_of(*pairs, isNewKey)
                             : value.find(textOf(newKey_)) != nullptr;
    const bool added = buttonIf(!isTaken, "Add");
    mark(place, " confirm");
    if (added) {
        pairs != nullptr
            ? void(pairs->push_back(schema.isSet ? newKey_
                                                 : Value::List{newKey_, schema.element().defaults}))
            : value.set(textOf(newKey_), schema.element().defaults);
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
    return added;
}

bool ValueEditor::body(const Schema& schema, Value& value, const Place& place) {
    if (schema.kind == Kind::structure) {
        return fieldRows(schema, value, place);
    }
    if (schema.kind == Kind::optional) {
        const Schema& held = schema.part(0);
        Value& inner = held.kind == Kind::optional ? value.as<Value::List>()->front() : value;
        if (held.isPolymorphic) {
            return body(held, inner, {place.path, false});
        }
        return held.kind == Kind::structure && !fitsInLine(held)
                   ? fieldRows(held, inner, {place.path, false})
                   : row("value", held, inner, place.inside("value"));
    }
    if (schema.kind == Kind::variant) {
        Value::Member& held = value.as<Value::Object>()->front();
        const auto index = std::ranges::find(schema.names, held.name) - schema.names.begin();
        const Schema& alternative = schema.part(static_cast<std::size_t>(index));
        return schema.isPolymorphic ? fieldRows(alternative, held.value, {place.path, false})
                                    : row("value", alternative, held.value, place.inside("value"));
    }
    return elementRows(schema, value, place);
}

bool ValueEditor::fieldRows(const Schema& schema, Value& value, const Place& place) {
    bool changed = false;
    for (std::size_t i = 0; i < schema.parts.size(); ++i) {
        Value none;
        Value* field = schema.part(i).kind == Kind::transient ? &none : value.find(schema.names[i]);
        changed = (field != nullptr &&
                   row(schema.names[i], schema.part(i), *field, place.field(schema.names[i]))) ||
                  changed;
    }
    return changed;
}

bool ValueEditor::elementRows(const Schema& schema, Value& value, const Place& place) {
    constexpr std::size_t pageLength = 50;
    const std::size_t count = countIn(value);
    const std::size_t first = choosePage(count, pageLength);
    bool changed = false;
    std::optional<std::ptrdiff_t> removedIndex;
    for (std::size_t i = first; i < std::min(count, first + pageLength); ++i) {
        const auto [label, element] = elementAt(schema, value, i);
        bool removed = false;
        const IdScope scope(schema.isMultimap ? std::to_string(i) : "");
        changed = row(label, schema.element(), *element,
                      schema.kind == Kind::map ? place.inside(label) : place.element(i),
                      schema.kind != Kind::array ? &removed : nullptr) ||
                  changed;
        removedIndex = removed ? std::optional(static_cast<std::ptrdiff_t>(i)) : removedIndex;
    }
    if (auto* list = value.as<Value::List>(); removedIndex && list != nullptr) {
        list->erase(list->begin() + *removedIndex);
    } else if (removedIndex) {
        value.as<Value::Object>()->erase(value.as<Value::Object>()->begin() + *removedIndex);
    }
    return changed || removedIndex;
}

}  // namespace graft::panels
