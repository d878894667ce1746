// An engine with its own window, loop, renderer and service. `engine game.sock` also lets
// `graft-sandbox attach game.sock` in.
#include "engine.hpp"

#include <graft/host/runtime.hpp>
#ifndef SHIPPING
#include "overlay.hpp"

#include <graft/panels/panels.hpp>
#include <graft/panels/ui_context.hpp>
#include <graft/tools/tools.hpp>
#endif

#include <SDL.h>

#include <iostream>

namespace {

constexpr double dt = 1.0 / 60;
constexpr SDL_FPoint floorMiddle{560, 440};

/// Where the floor is lit, and how brightly.
float flashX = 0;
float flashLight = 0;

void flash(graft::World world, float x) {
    // A rewind, and a question about the past, run old frames again.
    if (!world.clock().replaying()) {
        flashX = x;
        flashLight = 1;
    }
}

GraftPlugin enginePlugin() {
    static auto describe = [](graft::Plugin& plugin) {
        plugin.component<Block>();
        plugin.service(Effects{.flash = graft::exported<flash>});
    };
    return graft::makePlugin("engine", "1.0", describe);
}

void fill(SDL_Renderer* renderer, SDL_Color colour, float x, float y, float width, float height) {
    const SDL_FRect area{floorMiddle.x + x - width / 2, floorMiddle.y - y - height, width, height};
    SDL_SetRenderDrawColor(renderer, colour.r, colour.g, colour.b, colour.a);
    SDL_RenderFillRectF(renderer, &area);
}

void render(SDL_Renderer* renderer, const graft::host::World& world) {
    SDL_SetRenderDrawColor(renderer, 24, 28, 40, 255);
    SDL_RenderClear(renderer);
    flashLight *= 0.9F;
    fill(renderer, {90, 100, 120, 255}, 0, -6, 400, 6);
    fill(renderer, {255, 240, 160, 255}, flashX, -6, 80 * flashLight, 6);
    world.viewOf("engine").each([&](graft::Actor, const Block& block) {
        fill(renderer, {255, 140, 60, 255}, block.x, block.y, block.size, block.size);
    });
}

/// Returns false once the window has been closed.
template <class Handler>
bool takeEvents(Handler handle) {
    bool isOpen = true;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        handle(event);
        isOpen = isOpen && event.type != SDL_QUIT;
    }
    return isOpen;
}

/// Shows the frame, and waits for the time of the next.
void present(SDL_Renderer* renderer) {
    constexpr Uint64 milliseconds = 16;
    SDL_RenderPresent(renderer);
    SDL_Delay(static_cast<Uint32>(milliseconds - SDL_GetTicks64() % milliseconds));
}

#ifdef SHIPPING

bool play(SDL_Window* /*window*/, SDL_Renderer* renderer, const char* /*socket*/) {
    graft::host::Runtime runtime(graft::host::forShipping());
    if (!runtime.link(enginePlugin()) || !runtime.link(graft::host::staticPlugins())) {
        return false;
    }
    graft::host::World& world = runtime.createWorld();
    while (takeEvents([](const SDL_Event& /*event*/) {})) {
        if (!world.step(dt)) {
            return false;
        }
        render(renderer, world);
        present(renderer);
    }
    return true;
}

#else

/// Two commands of the engine's own. `controls` lets a test find what to click.
bool addCommands(graft::tools::Tools& tools, graft::panels::Panels& panels) {
    const auto lift = [&tools](const graft::tools::Arguments& arguments) -> graft::tools::Reply {
        const graft::host::Status status =
            tools.world()->set(arguments.actor, "engine.Block", "y", arguments.number);
        return status ? graft::tools::Reply(graft::host::Value()) : status.error();
    };
    const auto controls = [&panels](const graft::tools::Arguments& /*arguments*/) {
        return panels.context().marks(1);
    };
    panels.context().keepMarks();
    return tools.addCommand({"lift ACTOR NUMBER", lift}) &&
           tools.addCommand({"controls", controls});
}

bool play(SDL_Window* window, SDL_Renderer* renderer, const char* socket) {
    const Overlay overlay(window, renderer);
    graft::host::Runtime runtime;
    graft::tools::Tools tools(runtime);
    graft::panels::Panels panels(tools.connect());
    const std::string build = graft::tools::quotedForShell(CMAKE) + " --build . --target game";
    if (!runtime.link(enginePlugin()) || !runtime.loadDirectories({BUILD "/plugins"}) ||
        !tools.useWorld(runtime.createWorld()) ||
        !tools.buildOnSave({.command = build, .sources = {SOURCES}, .folder = BUILD}) ||
        !addCommands(tools, panels) || (socket != nullptr && !tools.listen(socket))) {
        return false;
    }
    while (takeEvents(Overlay::handle)) {
        tools.update();
        (void)tools.step(dt);  // The panels show a fault, and the next build mends it.
        render(renderer, *tools.world());
        Overlay::begin();
        panels.drawWindows();
        overlay.end();
        present(renderer);
    }
    return true;
}

#endif

}  // namespace

int main(int argc, char** argv) {
    SDL_Window* window = nullptr;
    SDL_Renderer* renderer = nullptr;
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(1280, 720, 0, &window, &renderer) != 0) {
        std::cerr << "no window can be opened: " << SDL_GetError() << '\n';
        return 1;
    }
    SDL_SetWindowTitle(window, "An engine");
    const bool fine = play(window, renderer, argc > 1 ? argv[1] : nullptr);
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return fine ? 0 : 1;
}
