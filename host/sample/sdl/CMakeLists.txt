cmake_minimum_required(VERSION 3.25)
project(SdlEngine LANGUAGES CXX)

find_package(Graft REQUIRED COMPONENTS tools)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SDL REQUIRED IMPORTED_TARGET sdl2>=2.0.18)

# Any Dear ImGui from 1.86 on, with its backend for SDL2.
find_package(imgui CONFIG QUIET)
if(NOT imgui_FOUND)
    pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui>=1.86)
    add_library(imgui::imgui ALIAS PkgConfig::IMGUI)
endif()

# While the game is made.
graft_add_plugin(game SOURCES game.cpp OUTPUT_DIRECTORY plugins)
add_executable(engine engine.cpp overlay.cpp)
target_link_libraries(engine PRIVATE Graft::tools Graft::panels imgui::imgui PkgConfig::SDL)
target_compile_definitions(engine PRIVATE
    CMAKE="${CMAKE_COMMAND}" SOURCES="${PROJECT_SOURCE_DIR}" BUILD="${PROJECT_BINARY_DIR}")

# To ship it: one program, with no tools and no Dear ImGui.
graft_add_plugin(linked_game STATIC SOURCES game.cpp)
add_executable(shipped engine.cpp)
target_compile_definitions(shipped PRIVATE SHIPPING)
target_link_libraries(shipped PRIVATE PkgConfig::SDL)
graft_link_plugins(shipped linked_game)
