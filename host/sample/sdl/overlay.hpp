#pragma once

#include <SDL.h>

/// The engine's Dear ImGui context, drawn with SDL's renderer. None of this is Graft's.
class Overlay {
public:
    Overlay(SDL_Window* window, SDL_Renderer* renderer);
    Overlay(const Overlay&) = delete;
    Overlay& operator=(const Overlay&) = delete;
    ~Overlay();

    static void handle(const SDL_Event& event);
    static void begin();
    void end() const;

private:
    SDL_Renderer* renderer_;
    SDL_Texture* font_;
};
