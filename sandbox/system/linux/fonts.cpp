#include "system/fonts.hpp"

#include <fontconfig/fontconfig.h>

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

}  // namespace

SystemFonts findSystemFonts() {
    FcConfig* config = FcInitLoadConfigAndFonts();
    SystemFonts fonts{fontFileFor(config, "DejaVu Sans,sans"),
                      fontFileFor(config, "DejaVu Sans,sans:bold"),
                      fontFileFor(config, "DejaVu Sans Mono,monospace")};
    FcConfigDestroy(config);
    return fonts;
}

}  // namespace graft::sandbox
