#include "ui/theme.hpp"

#include "system/fonts.hpp"

#include <graft/host/paths.hpp>
#include <graft/host/text_file.hpp>

#include <algorithm>
#include <cmath>
#include <string>

namespace graft::sandbox {
namespace {

ImFont* addFont(const std::filesystem::path& file, float pixels) {
    // Latin, Greek and Cyrillic; punctuation and arrows; and the sign for what is not UTF-8.
    static constexpr ImWchar letters[] = {0x20,   0x17f,  0x370,  0x4ff,  0x2010, 0x2027,
                                          0x2190, 0x2193, 0xfffd, 0xfffd, 0};
    ImFontConfig config;
    config.SizePixels = std::round(pixels);
    config.OversampleH = 1;
    config.PixelSnapH = true;
    config.RasterizerMultiply = 1.15F;
    ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
    return file.empty() ? fonts.AddFontDefault(&config)
                        : fonts.AddFontFromFileTTF(host::utf8Of(file).c_str(), config.SizePixels,
                                                   &config, letters);
}

void applyFonts(float scale, float density) {
    constexpr float textSize = 15;
    constexpr float codeSize = 14;
    const float largePixels = std::min(40 * scale * density, 80.0F);
    ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 19200
    if (io.Fonts->Fonts.empty()) {
        const SystemFonts files = findSystemFonts();
        addFont(files.text, textSize);
        addFont(files.code, codeSize);
        // A game's texts have any size. Letters of each would soon fill the largest texture.
        ImFont* const large = addFont(files.text, largePixels);
        large->GetFontBaked(largePixels, 1);
        large->Flags |= ImFontFlags_LockBakedSizes;
    }
    ImGui::GetStyle().FontSizeBase = textSize;
    ImGui::GetStyle().FontScaleMain = scale;
#else
    const SystemFonts files = findSystemFonts();
    io.Fonts->Clear();
    addFont(files.text, textSize * scale * density);
    addFont(files.code, codeSize * scale * density);
    addFont(files.text, largePixels);
    io.FontGlobalScale = 1 / density;
#endif
}

void applyColours(ImGuiStyle& style) {
    const auto paint = [&](ImU32 colour, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) {
            style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
        }
    };
#if IMGUI_VERSION_NUM >= 19090
    constexpr ImGuiCol chosenTab = ImGuiCol_TabSelected;
#else
    constexpr ImGuiCol chosenTab = ImGuiCol_TabActive;
#endif
    paint(palette::plain, {ImGuiCol_Text});
    paint(palette::dim, {ImGuiCol_TextDisabled});
    paint(palette::accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive,
                            ImGuiCol_PlotLines, ImGuiCol_PlotHistogram});
    paint(IM_COL32(17, 19, 24, 255), {ImGuiCol_WindowBg});
    paint(IM_COL32(28, 31, 39, 255), {ImGuiCol_ChildBg, ImGuiCol_Tab, ImGuiCol_ScrollbarBg});
    paint(IM_COL32(34, 38, 48, 255),
          {ImGuiCol_PopupBg, ImGuiCol_TableHeaderBg, ImGuiCol_TitleBgActive});
    paint(IM_COL32(42, 47, 60, 255), {ImGuiCol_FrameBg, ImGuiCol_Border, ImGuiCol_Separator,
                                      ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
    paint(IM_COL32(52, 60, 78, 255), {ImGuiCol_Button, ImGuiCol_Header, chosenTab,
                                      ImGuiCol_FrameBgHovered, ImGuiCol_ScrollbarGrab});
    paint(IM_COL32(64, 82, 116, 255), {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
                                       ImGuiCol_TabHovered, ImGuiCol_FrameBgActive});
    paint(IM_COL32(62, 104, 165, 255), {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
    paint(IM_COL32(0, 0, 0, 150), {ImGuiCol_ModalWindowDimBg});
#if IMGUI_VERSION_NUM >= 19280
    style.Colors[ImGuiCol_CheckboxSelectedBg] = style.Colors[ImGuiCol_FrameBg];
#endif
}

}  // namespace

void applyTheme(float scale, float density) {
    ImGuiStyle style;
    style.WindowPadding = {8, 6};
    style.FramePadding = {6, 3};
    style.ItemSpacing = {6, 4};
    style.CellPadding = {3, 1};
    style.IndentSpacing = 14;
    style.ScrollbarSize = 11;
    style.FrameRounding = style.GrabRounding = style.TabRounding = style.PopupRounding = 3;
    style.WindowBorderSize = 0;
    style.AntiAliasedLinesUseTex = false;
    style.ScaleAllSizes(scale);
    applyColours(style);
    ImGui::GetStyle() = style;
    applyFonts(scale, density);
}

std::string readBoldFont() {
    constexpr std::size_t largest = std::size_t{64} << 20U;
    host::Result<std::string> bold = host::readFile(findSystemFonts().bold, largest);
#if IMGUI_VERSION_NUM >= 19190
    const ImFontConfig& plain = ImGui::GetIO().Fonts->Sources.front();
#else
    const ImFontConfig& plain = ImGui::GetIO().Fonts->ConfigData.front();
#endif
    return bold && !bold->empty() ? std::move(*bold)
                                  : std::string(static_cast<const char*>(plain.FontData),
                                                static_cast<std::size_t>(plain.FontDataSize));
}

ImFont* fontOf(Font font) {
    return ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)];
}

}  // namespace graft::sandbox
