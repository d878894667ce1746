find_package(CLI11 2.1 REQUIRED)

if(GRAFT_WITH_WINDOW)
    find_package(PkgConfig QUIET)
endif()
if(GRAFT_WITH_WINDOW AND PKG_CONFIG_FOUND)
    # From 1.87 on, Dear ImGui takes its input in another way.
    pkg_check_modules(GRAFT_WINDOW QUIET IMPORTED_TARGET imgui=1.86 sdl2>=2.0.22 stb fontconfig)
endif()
if(GRAFT_WITH_WINDOW AND GRAFT_WINDOW_FOUND)
    graft_find_sources(window_sources ui/*.cpp ui/*/*.cpp)
    set(window_libraries PkgConfig::GRAFT_WINDOW)
    set(GRAFT_HAS_WINDOW ON PARENT_SCOPE)
else()
    message(STATUS "Graft: without SDL2, Dear ImGui 1.86 and Fontconfig, the sandbox has no window")
    set(window_sources no_window.cpp)
endif()

# A running game and its console, which the fuzzer links too.
graft_find_sources(game_sources build/*.cpp console/*.cpp game/*.cpp play/*.cpp profile/*.cpp
                   scene/*.cpp system/*.cpp system/${GRAFT_SYSTEM}/*.cpp)
add_library(graft_sandbox_game OBJECT ${game_sources})
graft_unite(graft_sandbox_game "^console/" "^system/${GRAFT_SYSTEM}/")
target_include_directories(graft_sandbox_game PUBLIC .)
target_link_libraries(graft_sandbox_game PUBLIC Graft::host)

graft_find_sources(cli_sources cli/*.cpp)
add_executable(graft-sandbox main.cpp ${cli_sources} ${window_sources})
graft_unite(graft-sandbox)
if(MSVC)
    target_sources(graft-sandbox PRIVATE system/windows/sandbox.manifest)
elseif(WIN32)
    target_sources(graft-sandbox PRIVATE system/windows/sandbox.rc)
endif()
target_link_libraries(graft-sandbox PRIVATE graft_sandbox_game CLI11::CLI11 ${window_libraries})
target_compile_definitions(graft-sandbox PRIVATE GRAFT_VERSION="${PROJECT_VERSION}")
set_target_properties(graft-sandbox PROPERTIES
                      EXPORT_NAME sandbox RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin$<0:>)
add_executable(Graft::sandbox ALIAS graft-sandbox)

# Where the window is built, the stand-in for it still gets the warnings and the linter.
if(GRAFT_BUILD_TESTS)
    add_library(graft_no_window OBJECT no_window.cpp)
    target_link_libraries(graft_no_window PRIVATE Graft::host)
    target_include_directories(graft_no_window PRIVATE .)
endif()
