find_package(CLI11 2.1 REQUIRED)

set(has_window ${GRAFT_WITH_WINDOW})
macro(require_for_window found library packages)
    if(NOT ${found})
        graft_note_missing("${library}" "the sandbox's window and screenshots; it runs headless"
                           "${packages}" GRAFT_WITH_WINDOW)
        set(has_window OFF)
    endif()
endmacro()
if(GRAFT_WITH_WINDOW)
    include(window_libraries.cmake)
    require_for_window(sdl "SDL 2.0.22 or a later SDL2"
                       "libsdl2-dev (Debian), sdl2 (conda-forge, vcpkg)")
    require_for_window(imgui "Dear ImGui 1.86 or later"
                       "libimgui-dev and pkgconf (Debian), imgui (conda-forge, vcpkg)")
    require_for_window(stb "stb"
                       "libstb-dev (Debian), stb (vcpkg), or its headers in GRAFT_STB_HEADERS")
    if(NOT WIN32)
        require_for_window(fonts "Fontconfig"
                           "libfontconfig-dev (Debian), fontconfig (conda-forge, vcpkg)")
    endif()
endif()

set(font_source system/${GRAFT_SYSTEM}/fonts.cpp)
if(has_window)
    graft_find_sources(window_sources ui/*.cpp ui/*/*.cpp)
    list(APPEND window_sources ${font_source})
    graft_compile_panels(graft_sandbox_panels ${imgui})
    # All but Dear ImGui, so that the tests can build the window with a second version.
    add_library(graft_window_libraries INTERFACE)
    target_link_libraries(graft_window_libraries INTERFACE ${sdl} ${mixer} ${stb} ${fonts})
    target_compile_definitions(graft_window_libraries INTERFACE SDL_MAIN_HANDLED=)
    set(window_libraries graft_sandbox_panels graft_window_libraries)
    set(GRAFT_HAS_WINDOW ON PARENT_SCOPE)
    if(mixer)
        list(REMOVE_ITEM window_sources ui/media/no_speakers.cpp)
        set(GRAFT_HAS_SOUND ON PARENT_SCOPE)
    else()
        list(REMOVE_ITEM window_sources ui/media/speakers.cpp)
    endif()
    if(GRAFT_WITH_SOUND AND NOT mixer)
        graft_note_missing("SDL2_mixer 2.6 or later" "the sandbox's sound"
            "libsdl2-mixer-dev (Debian), sdl2_mixer (conda-forge), sdl2-mixer (vcpkg)"
            GRAFT_WITH_SOUND)
    endif()
else()
    set(window_sources no_window.cpp)
endif()

graft_find_sources(sources cli/*.cpp system/${GRAFT_SYSTEM}/*.cpp)
list(REMOVE_ITEM sources ${font_source})
add_library(graft_sandbox_cli OBJECT main.cpp ${sources})
graft_unite(graft_sandbox_cli "^system/${GRAFT_SYSTEM}/")
target_include_directories(graft_sandbox_cli PUBLIC .)
target_link_libraries(graft_sandbox_cli PUBLIC Graft::tools PRIVATE CLI11::CLI11)
target_compile_definitions(graft_sandbox_cli PRIVATE GRAFT_VERSION="${PROJECT_VERSION}")
target_compile_options(graft_sandbox_cli PRIVATE ${GRAFT_HOST_OPTIONS})

add_executable(graft-sandbox ${window_sources})
graft_unite(graft-sandbox "^system/${GRAFT_SYSTEM}/")
if(MSVC)
    target_sources(graft-sandbox PRIVATE system/windows/sandbox.manifest)
elseif(WIN32)
    target_sources(graft-sandbox PRIVATE system/windows/sandbox.rc)
endif()
target_link_libraries(graft-sandbox PRIVATE graft_sandbox_cli ${window_libraries})
set_target_properties(graft-sandbox PROPERTIES
                      EXPORT_NAME sandbox RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin$<0:>)
add_executable(Graft::sandbox ALIAS graft-sandbox)

# Where the window is built, the stand-ins for it and for sound still get the warnings and the linter.
if(GRAFT_BUILD_TESTS)
    add_library(graft_no_window OBJECT no_window.cpp ui/media/no_speakers.cpp)
    if(WIN32) # So do the fonts of Windows, which need no library.
        target_sources(graft_no_window PRIVATE ${font_source})
    endif()
    target_link_libraries(graft_no_window PRIVATE Graft::tools)
    target_include_directories(graft_no_window PRIVATE . ../host/tools/panels/include)
endif()
