// Debian's Dear ImGui lacks the backend for SDL's renderer, which works with no GPU too, so `draw`
// does that part.
#include "ui/backend/screen.hpp"

#include "ui/theme.hpp"

#include <graft/host/paths.hpp>

#include <stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <span>

namespace graft::sandbox {
namespace {

host::Error sdlFailure(const std::string& what) {
    return {GRAFT_ERROR_UNSUPPORTED, what + ": " + SDL_GetError()};
}

bool isOnWindows() {
    return std::string_view(SDL_GetPlatform()) == "Windows";
}

int enlarged(int length, float scale) {
    return static_cast<int>(std::lround(static_cast<float>(length) * scale));
}

std::span<ImDrawList* const> listsOf(const ImDrawData& data) {
#if IMGUI_VERSION_NUM >= 18980
    return {data.CmdLists.begin(), data.CmdLists.end()};
#else
    return {data.CmdLists, static_cast<std::size_t>(data.CmdListsCount)};
#endif
}

}  // namespace

Screen::~Screen() {
    input_.reset();
    if (context_ != nullptr) {
        ImGui::DestroyContext(context_);
    }
    glyphs_.reset();
    renderer_.reset();
    surface_.reset();
    window_.reset();
    SDL_Quit();
}

host::Status Screen::open(const WindowOptions& options, Placement placement) {
    askedScale_ = options.scale;
    if (placement == Placement::onScreen) {
        if (host::Status status = openOnScreen(options); !status) {
            return status;
        }
    } else {
        askedScale_ = std::max(askedScale_, 1.0F);
        surface_.reset(SDL_CreateRGBSurfaceWithFormat(0, enlarged(options.width, askedScale_),
                                                      enlarged(options.height, askedScale_), 32,
                                                      SDL_PIXELFORMAT_RGB888));
        renderer_.reset(surface_ ? SDL_CreateSoftwareRenderer(surface_.get()) : nullptr);
    }
    if (!renderer_) {
        return sdlFailure("nothing can be drawn");
    }
    context_ = ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigDragClickToInputText = true;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    glyphs_.emplace(renderer_.get());
    if (window_) {
        input_.emplace();
    }
    return {};
}

host::Status Screen::openOnScreen(const WindowOptions& options) {
    const auto isSet = [](const char* name) {
        return SDL_getenv(name) != nullptr && *SDL_getenv(name) != 0;
    };
    if (!isOnWindows() && !isSet("DISPLAY") && !isSet("WAYLAND_DISPLAY")) {
        return host::Error{GRAFT_ERROR_UNSUPPORTED, "there is no display"};
    }
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_IME_SHOW_UI, "1");
    SDL_SetHint("SDL_WINDOWS_DPI_SCALING", "1");  // Its macro came with SDL 2.24.
    // Left to itself, SDL would fall back on a driver that shows nothing.
    SDL_SetHint(SDL_HINT_VIDEODRIVER, isOnWindows() ? "windows" : "x11,wayland");
    SDL_SetMainReady();
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return sdlFailure("the display cannot be opened");
    }
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);  // The window does without it.
    const float scale = askedScale_ != 0 ? askedScale_ : suggestedScale();
    SDL_Rect room{0, 0, INT_MAX, INT_MAX};
    SDL_GetDisplayUsableBounds(0, &room);
    window_.reset(SDL_CreateWindow("Graft sandbox", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                   std::min(enlarged(options.width, scale), room.w),
                                   std::min(enlarged(options.height, scale), room.h),
                                   SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
    if (!window_) {
        return sdlFailure("no window can be opened");
    }
    SDL_SetWindowMinimumSize(window_.get(),
                             std::min(enlarged(WindowOptions::leastWidth, scale), room.w),
                             std::min(enlarged(WindowOptions::leastHeight, scale), room.h));
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    renderer_.reset(SDL_CreateRenderer(window_.get(), -1, 0));
    return {};
}

// Wayland and Windows give a dense screen's windows more pixels. X11 leaves it to them to be
// larger.
float Screen::suggestedScale() const {
    float dotsPerInch = 0;
    const int display = window_ ? std::max(0, SDL_GetWindowDisplayIndex(window_.get())) : 0;
    if (std::string_view(SDL_GetCurrentVideoDriver()) != "x11" ||
        SDL_GetDisplayDPI(display, nullptr, &dotsPerInch, nullptr) != 0) {
        return 1;
    }
    return std::clamp(std::floor(dotsPerInch / 96 * 4 + 0.1F) / 4, 1.0F, 4.0F);
}

void Screen::followScreen() {
    int pixels = 1;
    int units = 1;
    if (window_) {
        SDL_GetRendererOutputSize(renderer_.get(), &pixels, nullptr);
        SDL_GetWindowSize(window_.get(), &units, nullptr);
    }
    // In steps, since the two disagree for a moment while the window is resized.
    const float ratio = static_cast<float>(pixels) / static_cast<float>(std::max(units, 1));
    const float density = std::clamp(std::round(ratio * 20) / 20, 1.0F, 4.0F);
    askedScale_ = askedScale_ != 0 ? askedScale_ : suggestedScale();
    if (askedScale_ == scale_ && density == density_) {
        return;
    }
    scale_ = askedScale_;
    density_ = density;
    applyTheme(scale_, density_);
    glyphs_.value().followFonts();
}

void Screen::beginFrame() {
    followScreen();
    SDL_Point size{};
    if (input_) {
        input_->beginFrame();
        SDL_GetWindowSize(window_.get(), &size.x, &size.y);
    } else {
        size = {surface_->w, surface_->h};
    }
    ImGui::GetIO().DisplaySize = {static_cast<float>(size.x), static_cast<float>(size.y)};
    ImGui::GetIO().DisplayFramebufferScale = {density_, density_};
    ImGui::NewFrame();
}

void Screen::endFrame() {
    ImGui::Render();
    glyphs_.value().followFrame();
    SDL_RenderSetScale(renderer_.get(), density_, density_);
    SDL_RenderSetClipRect(renderer_.get(), nullptr);
    SDL_SetRenderDrawColor(renderer_.get(), 0, 0, 0, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(renderer_.get());
    for (const ImDrawList* list : listsOf(*ImGui::GetDrawData())) {
        for (const ImDrawCmd& command : list->CmdBuffer) {
            draw(*list, command);
        }
    }
}

void Screen::draw(const ImDrawList& list, const ImDrawCmd& command) {
    const ImVec4& edges = command.ClipRect;
    const SDL_Rect clip{static_cast<int>(edges.x), static_cast<int>(edges.y),
                        static_cast<int>(edges.z - edges.x), static_cast<int>(edges.w - edges.y)};
    if (clip.w <= 0 || clip.h <= 0 || (command.ElemCount == 0 && command.UserCallback == nullptr)) {
        return;
    }
    SDL_RenderSetClipRect(renderer_.get(), &clip);
    if (command.UserCallback != nullptr) {
        command.UserCallback(&list, &command);
        return;
    }
    const ImDrawVert& first = list.VtxBuffer[static_cast<int>(command.VtxOffset)];
    const int reachable =
        std::min(list.VtxBuffer.Size - static_cast<int>(command.VtxOffset), 1 << 16);
    constexpr int stride = sizeof(ImDrawVert);
    SDL_RenderGeometryRaw(renderer_.get(), glyphs_.value().textureOf(command), &first.pos.x, stride,
                          reinterpret_cast<const SDL_Color*>(&first.col), stride, &first.uv.x,
                          stride, reachable, &list.IdxBuffer[static_cast<int>(command.IdxOffset)],
                          static_cast<int>(command.ElemCount), sizeof(ImDrawIdx));
}

void Screen::present() {
    SDL_RenderPresent(renderer_.get());
}

host::Status Screen::capture(const std::filesystem::path& file) {
    constexpr int channels = 3;
    SDL_Rect all{};
    SDL_GetRendererOutputSize(renderer_.get(), &all.w, &all.h);
    std::string pixels(static_cast<std::size_t>(all.w) * static_cast<std::size_t>(all.h) * channels,
                       '\0');
    if (SDL_RenderReadPixels(renderer_.get(), &all, SDL_PIXELFORMAT_RGB24, pixels.data(),
                             all.w * channels) != 0) {
        return sdlFailure("the window cannot be read");
    }
    std::ofstream stream(file, std::ios::binary);
    const auto write = [](void* target, void* bytes, int size) {
        static_cast<std::ofstream*>(target)->write(static_cast<const char*>(bytes), size).flush();
    };
    if (!stream ||
        stbi_write_png_to_func(write, &stream, all.w, all.h, channels, pixels.data(), 0) == 0 ||
        !stream) {
        return host::Error{GRAFT_ERROR_IO, "cannot write " + host::utf8Of(file) + ": " +
                                               std::generic_category().message(errno)};
    }
    return {};
}

}  // namespace graft::sandbox
