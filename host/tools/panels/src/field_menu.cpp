#include "field_menu.hpp"

#include <graft/host/json.hpp>
#include <graft/panels/widgets.hpp>

namespace graft::panels {

void FieldMenu::draw(UiContext& ui, std::string_view component, const std::string& path,
                     const host::Value& value) {
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
        operand_ = host::toJson(value);
        ImGui::OpenPopup("##past");
    }
    if (!beginPopup("##past")) {
        return;
    }
    const std::string actor = textOf(ui.selection(), "word");
    const std::string handle = ui.selected();
    const auto offer = [&](const char* label, std::string_view mark,
                           std::initializer_list<std::string_view> words) {
        // The game is held, or its history would move on beneath the answer.
        if (choice(label)) {
            ui.queue({"hold", "true"});
            ui.queue(words);
        }
        ui.mark(mark);
    };
    showFitted(actor + "   " + std::string(component) + "." + path, palette::dim, em(24));
    offer("Who changed it?", "menu who", {"who", handle, component, path});
    offer("Stop the debugger before that", "menu break",
          {"who", handle, component, path, "--break"});
    offer("Plot it", "menu plot", {"plot", handle, component, path});
    offer("What did the last reload change?", "menu impact", {"impact"});
    drawCondition(ui, handle, component, path);
    ImGui::EndPopup();
}

void FieldMenu::drawCondition(UiContext& ui, const std::string& actor, std::string_view component,
                              const std::string& path) {
    ImGui::AlignTextToFramePadding();
    showText("When was it");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(3.6F));
    ImGui::Combo("##relation", &relation_, tools::relationWords.data(),
                 static_cast<int>(tools::relationWords.size()));
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(7));
    bool asks = inputText("##operand", nullptr, operand_,
                          ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    ui.mark("menu operand");
    ImGui::SameLine();
    asks = ImGui::Button("Find") || asks;
    ui.mark("menu when");
    if (asks) {
        // What is no JSON is taken for a text.
        const host::Result<host::Value> typed = host::parseJson(operand_);
        const host::Value operand = typed ? *typed : operand_;
        ui.queue({"hold", "true"});
        ui.queue({"when", actor, component, path,
                  tools::relationWords[static_cast<std::size_t>(relation_)]},
                 &operand);
        ImGui::CloseCurrentPopup();
    }
}

}  // namespace graft::panels
