#include "scalar_editor.hpp"

#include <graft/host/json.hpp>
#include <graft/host/text_file.hpp>
#include <graft/panels/widgets.hpp>

#include <algorithm>
#include <array>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <limits>

namespace graft::panels {
namespace {

constexpr const char* controlId = "##value";

template <class Number>
Number heldNumber(const host::Value& value) {
    return std::visit(
        []<class Held>(const Held& held) {
            if constexpr (std::is_arithmetic_v<Held>) {
                return static_cast<Number>(held);
            } else {
                return Number{};
            }
        },
        value.data());
}

template <class Number>
Number clamped(Number number, host::Schema::Range range) {
    constexpr auto lowest = static_cast<double>(std::numeric_limits<Number>::lowest());
    constexpr auto highest = static_cast<double>(std::numeric_limits<Number>::max());
    if constexpr (std::is_integral_v<Number>) {
        range = {std::ceil(range.minimum), std::floor(range.maximum)};
    }
    const auto given = static_cast<double>(number);
    const double nearest = std::min(std::max(given, range.minimum), range.maximum);
    return nearest == given || !(nearest >= lowest && nearest < highest)
               ? number
               : static_cast<Number>(nearest);
}

bool chooseMember(const host::Schema& schema, host::Value& value) {
    const host::Value before = value;
    if (beginChoices(controlId,
                     value.as<std::string>() != nullptr ? *value.as<std::string>() : "")) {
        for (const std::string& name : schema.names) {
            value = choice(name, before == name) ? host::Value(name) : value;
        }
        ImGui::EndCombo();
    }
    return value != before;
}

bool chooseFlags(const host::Schema& schema, host::Value::List& set) {
    std::string shown;
    for (const host::Value& name : set) {
        shown.append(shown.empty() ? "" : ", ").append(*name.as<std::string>());
    }
    bool changed = false;
    if (beginChoices(controlId, shown.empty() ? "none" : shown)) {
        for (const std::string& name : schema.names) {
            const IdScope scope(name);
            bool isSet = std::ranges::count(set, host::Value(name)) != 0;
            if (ImGui::Checkbox("##flag", &isSet)) {
                isSet ? void(set.emplace_back(name)) : void(std::erase(set, host::Value(name)));
                changed = true;
            }
            ImGui::SameLine();
            showText(name);
        }
        ImGui::EndCombo();
    }
    return changed;
}

/// How many of the digits fit into the next control.
int digitsThatFit(double number, int digits, std::string_view unit) {
    const float room =
        ImGui::CalcItemWidth() - em(0.3F) -
        (unit.empty() ? 0
                      : em(0.3F) + ImGui::CalcTextSize(unit.data(), unit.data() + unit.size()).x);
    for (std::array<char, 32> text{}; digits > 1; --digits) {
        const char* const end = std::to_chars(text.data(), text.data() + text.size(), number,
                                              std::chars_format::general, digits)
                                    .ptr;
        if (ImGui::CalcTextSize(text.data(), end).x <= room) {
            break;
        }
    }
    return digits;
}

bool beginsWideLetter(unsigned char byte) {
    return byte >= 0xf0;
}

/// As a JSON string with no letter beyond U+FFFF. The text is UTF-8.
std::string escaped(const std::string& text) {
    const std::string json = host::toJson(text);
    std::string result;
    for (std::size_t at = 0; at < json.size();) {
        if (!beginsWideLetter(static_cast<unsigned char>(json[at]))) {
            result += json[at++];
            continue;
        }
        constexpr std::size_t bytesOfLetter = 4;
        for (const unsigned half : host::toUtf16(json.substr(at, bytesOfLetter))) {
            std::array<char, 4> digits{};
            std::to_chars(digits.data(), digits.data() + digits.size(), half, 16);
            result.append("\\u").append(digits.data(), digits.size());
        }
        at += bytesOfLetter;
    }
    return result;
}

/// A name or a handle by which the console finds the actor.
std::string formatActor(UiContext& ui, const host::Value& value) {
    const std::string handle = textOf(value);
    const std::string word =
        handle.empty() ? "" : textOf(ui.valueOf(tools::commandLine({"find", handle})), "word");
    return word.empty() ? handle : word;
}

}  // namespace

const host::Value* ScalarEditor::typedSoFar() const {
    const bool isCurrent =
        typedInto_ == ImGui::GetID(controlId) && typedInFrame_ + 1 == ImGui::GetFrameCount();
    return isCurrent ? &typed_ : nullptr;
}

bool ScalarEditor::commit(bool changed, host::Value next, host::Value& value) {
    const bool wasTyping = typedSoFar() != nullptr;
    if (ImGui::IsItemActive() && ImGui::GetIO().WantTextInput) {
        before_ = wasTyping ? before_ : next;
        typedInto_ = ImGui::GetID(controlId);
        typedInFrame_ = ImGui::GetFrameCount();
        typed_ = std::move(next);
        return false;
    }
    const bool counts = wasTyping ? next != before_ && !isEscapeDown() : changed;
    if (counts) {
        value = std::move(next);
    }
    return counts;
}

template <class Number>
bool ScalarEditor::dragNumber(host::Value& value, int type, float speed, const char* format) {
    const unsigned id = ImGui::GetID(controlId);
    const host::Value& present = isBehind && draggedId_ == id ? dragged_ : value;
    auto number = heldNumber<Number>(typedSoFar() != nullptr ? *typedSoFar() : present);
    std::string shown = format;
    shown += notes.unit.empty() ? "" : " ";
    for (const char letter : notes.unit) {
        shown.append(letter == '%' ? 2 : 1, letter);
    }
    const bool changed = ImGui::DragScalar(controlId, type, &number, speed, nullptr, nullptr,
                                           shown.c_str(), ImGuiSliderFlags_NoRoundToFormat);
    if (!commit(changed, number, value)) {
        draggedId_ = draggedId_ == id && !isBehind ? 0 : draggedId_;
        return false;
    }
    if (notes.range) {
        value = clamped(number, *notes.range);
    }
    draggedId_ = id;
    dragged_ = value;
    return true;
}

bool ScalarEditor::typeText(std::string text, host::Value& value) {
    text = typedSoFar() != nullptr && typedSoFar()->as<std::string>() != nullptr
               ? *typedSoFar()->as<std::string>()
               : text;
    const bool changed = text.find('\n') != std::string::npos ? inputLines(controlId, text, em(4))
                                                              : inputText(controlId, nullptr, text);
    return commit(changed, text, value);
}

// Dear ImGui's fields hold no NUL, nothing beyond U+FFFF, and only UTF-8.
bool ScalarEditor::editText(const std::string& text, host::Value& value) {
    if (!host::isUtf8(text)) {
        showFitted(text, palette::dim);
        showTip("This is not UTF-8, so only the console replaces it");
        return false;
    }
    if (text.find('\0') == std::string::npos && std::ranges::none_of(text, beginsWideLetter)) {
        return typeText(text, value);
    }
    host::Value typed;
    const bool changed = typeText(escaped(text), typed);
    showTip("As a JSON string, since the field cannot hold all its letters");
    if (changed) {
        const host::Result<host::Value> read = host::parseJson(*typed.as<std::string>());
        value = read && read->as<std::string>() != nullptr ? *read : typed;
    }
    return changed;
}

bool ScalarEditor::dragReal(const host::Schema& schema, host::Value& value) {
    const bool isFloat = schema.size == sizeof(float);
    const auto span =
        static_cast<float>(notes.range ? notes.range->maximum - notes.range->minimum : INFINITY);
    const float speed =
        std::min(span / 200, std::max(0.01F, std::abs(heldNumber<float>(value)) / 200));
    const unsigned id = ImGui::GetID(controlId);
    const int most = isFloat ? 5 : 10;
    const int digits =
        activeId_ == id ? most : digitsThatFit(heldNumber<double>(value), most, notes.unit);
    const std::string format = "%." + std::to_string(digits) + "g";
    const bool changed = dragNumber<double>(value, ImGuiDataType_Double, speed, format.c_str());
    if (ImGui::IsItemActive() || activeId_ == id) {
        activeId_ = ImGui::IsItemActive() ? id : 0;
    }
    // A number too large for a float is passed on unchanged, to be refused.
    if (changed && isFloat && std::abs(heldNumber<double>(value)) <= double{FLT_MAX}) {
        value = heldNumber<float>(value);
    }
    return changed;
}

bool ScalarEditor::draw(UiContext& ui, const host::Schema& schema, host::Value& value) {
    using Kind = host::Schema::Kind;
    switch (schema.kind) {
        case Kind::boolean: {
            bool on = value == host::Value(true);
            const bool changed = ImGui::Checkbox(controlId, &on);
            value = on;
            return changed;
        }
        case Kind::signedInteger:
            return dragNumber<std::int64_t>(value, ImGuiDataType_S64, 0.2F, "%lld");
        case Kind::unsignedInteger:
            return dragNumber<std::uint64_t>(value, ImGuiDataType_U64, 0.2F, "%llu");
        case Kind::real:
            return dragReal(schema, value);
        case Kind::enumeration:
            return chooseMember(schema, value);
        case Kind::flags:
            return chooseFlags(schema, *value.as<host::Value::List>());
        case Kind::actor: {
            const bool changed = editText(formatActor(ui, value), value);
            showTip("An actor's name or handle; empty for none");
            value = value == host::Value("") ? host::Value() : value;
            return changed;
        }
        default:
            return editText(std::string(*value.as<std::string>()), value);
    }
}

}  // namespace graft::panels
