#include "ui/theme.hpp"

#include <graft/host/text_file.hpp>

#include <fontconfig/fontconfig.h>

#include <cmath>
#include <fstream>
#include <string>

namespace graft::sandbox {
namespace {

/// The file of the system's best match, or an empty string if Dear ImGui cannot read it.
std::string fontFileFor(FcConfig* config, const char* families) {
    FcPattern* wanted = FcNameParse(reinterpret_cast<const FcChar8*>(families));
    FcConfigSubstitute(config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result{};
    FcPattern* match = FcFontMatch(config, wanted, &result);
    FcChar8* name = nullptr;
    const std::string file =
        match != nullptr && FcPatternGetString(match, FC_FILE, 0, &name) == FcResultMatch
            ? reinterpret_cast<const char*>(name)
            : "";
    FcPatternDestroy(match);
    FcPatternDestroy(wanted);
    return file.ends_with(".ttf") && std::ifstream(file) ? file : "";
}

void addFont(const std::string& file, float pixels) {
    // Latin, Greek and Cyrillic; punctuation and arrows; and the sign for what is not UTF-8.
    static constexpr ImWchar letters[] = {0x20,   0x17f,  0x370,  0x4ff,  0x2010, 0x2027,
                                          0x2190, 0x2193, 0xfffd, 0xfffd, 0};
    ImFontConfig config;
    config.SizePixels = std::round(pixels);
    config.OversampleH = 1;
    config.PixelSnapH = true;
    config.RasterizerMultiply = 1.15F;
    ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
    file.empty() ? fonts.AddFontDefault(&config)
                 : fonts.AddFontFromFileTTF(file.c_str(), config.SizePixels, &config, letters);
}

void applyColours(ImGuiStyle& style) {
    const auto paint = [&](ImU32 colour, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) {
            style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
        }
    };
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
    paint(IM_COL32(52, 60, 78, 255), {ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_TabActive,
                                      ImGuiCol_FrameBgHovered, ImGuiCol_ScrollbarGrab});
    paint(IM_COL32(64, 82, 116, 255), {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
                                       ImGuiCol_TabHovered, ImGuiCol_FrameBgActive});
    paint(IM_COL32(62, 104, 165, 255), {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
    paint(IM_COL32(0, 0, 0, 150), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

void applyTheme(float scale, float density) {
    FcConfig* config = FcInitLoadConfigAndFonts();
    const std::string text = fontFileFor(config, "DejaVu Sans,sans");
    const std::string code = fontFileFor(config, "DejaVu Sans Mono,monospace");
    FcConfigDestroy(config);
    ImGui::GetIO().Fonts->Clear();
    addFont(text, 15 * scale * density);
    addFont(code, 14 * scale * density);
    addFont(text, std::min(40 * scale * density, 80.0F));
    ImGui::GetIO().FontGlobalScale = 1 / density;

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
}

std::string readBoldFont() {
    constexpr std::size_t largest = std::size_t{64} << 20U;
    FcConfig* config = FcInitLoadConfigAndFonts();
    host::Result<std::string> bold =
        host::readFile(fontFileFor(config, "DejaVu Sans,sans:bold"), largest);
    FcConfigDestroy(config);
    const ImFontConfig& plain = *fontOf(Font::text)->ConfigData;
    return bold && !bold->empty() ? std::move(*bold)
                                  : std::string(static_cast<const char*>(plain.FontData),
                                                static_cast<std::size_t>(plain.FontDataSize));
}

ImFont* fontOf(Font font) {
    return ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)];
}

}  // namespace graft::sandbox
