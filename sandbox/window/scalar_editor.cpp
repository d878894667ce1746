#include "scalar_editor.hpp"

#include "widgets.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

namespace graft::sandbox {
namespace {

constexpr const char* controlId = "##value";

template <class Number>
Number numberOf(const host::Value& value) {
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

/// As the console would find it.
std::string spelledActor(const Desk& desk, const host::Value& value) {
    const auto* handle = value.as<host::Value::Handle>();
    if (handle == nullptr || handle->actor == 0) {
        return "";
    }
    const std::string label = labelOf(desk.survey(), handle->actor);
    const host::Result<GraftActor> found = desk.world().find(label);
    return found && *found == handle->actor ? label : host::formatHandle(handle->actor);
}

}  // namespace

const host::Value* ScalarEditor::draft() const {
    const bool isCurrent =
        typedInto_ == ImGui::GetID(controlId) && typedInFrame_ + 1 == ImGui::GetFrameCount();
    return isCurrent ? &typed_ : nullptr;
}

bool ScalarEditor::settle(bool changed, host::Value next, host::Value& value) {
    const bool wasTyping = draft() != nullptr;
    if (ImGui::IsItemActive() && ImGui::GetIO().WantTextInput) {
        before_ = wasTyping ? before_ : next;
        typedInto_ = ImGui::GetID(controlId);
        typedInFrame_ = ImGui::GetFrameCount();
        typed_ = std::move(next);
        return false;
    }
    const bool counts =
        wasTyping ? next != before_ && !ImGui::IsKeyDown(ImGui::GetKeyIndex(ImGuiKey_Escape))
                  : changed;
    if (counts) {
        value = std::move(next);
    }
    return counts;
}

template <class Number>
bool ScalarEditor::dragNumber(host::Value& value, int type, float speed, const char* format) {
    auto number = numberOf<Number>(draft() != nullptr ? *draft() : value);
    const bool changed = ImGui::DragScalar(controlId, type, &number, speed, nullptr, nullptr,
                                           format, ImGuiSliderFlags_NoRoundToFormat);
    return settle(changed, number, value);
}

bool ScalarEditor::typeText(std::string text, host::Value& value) {
    text = draft() != nullptr && draft()->as<std::string>() != nullptr ? *draft()->as<std::string>()
                                                                       : text;
    const bool changed = text.find('\n') != std::string::npos
                             ? ImGui::InputTextMultiline(controlId, &text, {0, em(4)})
                             : ImGui::InputText(controlId, &text);
    return settle(changed, text, value);
}

bool ScalarEditor::draw(const Desk& desk, const host::Schema& schema, host::Value& value) {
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
        case Kind::real: {
            const float speed = std::max(0.01F, std::abs(numberOf<float>(value)) / 200);
            return schema.size == sizeof(float)
                       ? dragNumber<float>(value, ImGuiDataType_Float, speed, "%.5g")
                       : dragNumber<double>(value, ImGuiDataType_Double, speed, "%.10g");
        }
        case Kind::enumeration:
            return chooseMember(schema, value);
        case Kind::flags:
            return chooseFlags(schema, *value.as<host::Value::List>());
        case Kind::actor: {
            const bool changed = typeText(spelledActor(desk, value), value);
            showTip("An actor's name or handle; empty for none");
            value = value == host::Value("") ? host::Value() : value;
            return changed;
        }
        default:
            return typeText(*value.as<std::string>(), value);
    }
}

}  // namespace graft::sandbox
