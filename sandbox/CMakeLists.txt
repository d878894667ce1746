find_package(CLI11 2.1 REQUIRED)

if(GRAFT_WITH_WINDOW)
    find_package(PkgConfig QUIET)
endif()
if(GRAFT_WITH_WINDOW AND PKG_CONFIG_FOUND)
    # From 1.87 on, Dear ImGui takes its input in another way.
    pkg_check_modules(GRAFT_WINDOW QUIET IMPORTED_TARGET imgui=1.86 sdl2>=2.0.22 stb fontconfig)
endif()
if(GRAFT_WITH_WINDOW AND GRAFT_WINDOW_FOUND)
    set(window_sources
        window/actor_list.cpp
        window/build_panel.cpp
        window/canvas.cpp
        window/console_panel.cpp
        window/desk.cpp
        window/environment_panel.cpp
        window/game_input.cpp
        window/inspector.cpp
        window/log_panel.cpp
        window/notices.cpp
        window/painter.cpp
        window/plugins_panel.cpp
        window/profile_panel.cpp
        window/scalar_editor.cpp
        window/scenery.cpp
        window/screen.cpp
        window/theme.cpp
        window/toolbar.cpp
        window/value_editor.cpp
        window/viewport.cpp
        window/widgets.cpp
        window/window.cpp)
    set(window_libraries PkgConfig::GRAFT_WINDOW)
    set(GRAFT_HAS_WINDOW ON PARENT_SCOPE)
else()
    message(STATUS "Graft: without SDL2, Dear ImGui 1.86 and Fontconfig, the sandbox has no window")
    set(window_sources no_window.cpp)
endif()

# A running game and its console, which the fuzzer links too.
add_library(graft_sandbox_game OBJECT
    build/builder.cpp
    build/diagnostics.cpp
    build/source_watch.cpp
    console/commands.cpp
    console/console.cpp
    console/console_line.cpp
    console/noting.cpp
    console/plugin_commands.cpp
    console/references.cpp
    console/time_commands.cpp
    console/tool_commands.cpp
    costs.cpp
    game.cpp
    play/handles.cpp
    play/restart.cpp
    scene/binding.cpp
    scene/edits.cpp
    scene/fields.cpp
    scene/layout.cpp
    scene/overruling.cpp
    scene/patch.cpp
    scene/prefab_texts.cpp
    scene/replayed_edits.cpp
    scene/saving.cpp
    scene/unknown_keys.cpp
    status_line.cpp
    system/${GRAFT_SYSTEM}/file_times.cpp
    system/${GRAFT_SYSTEM}/program.cpp
    system/${GRAFT_SYSTEM}/shell.cpp
    system/${GRAFT_SYSTEM}/stop_signal.cpp
    system/${GRAFT_SYSTEM}/tree_watch.cpp)
graft_unite_folders(graft_sandbox_game)
target_include_directories(graft_sandbox_game PUBLIC .)
target_link_libraries(graft_sandbox_game PUBLIC Graft::host)

add_executable(graft-sandbox
    check.cpp
    chrome_trace.cpp
    command_line.cpp
    config.cpp
    folders.cpp
    inspect.cpp
    loop.cpp
    main.cpp
    new_project.cpp
    reserved_files.cpp
    run.cpp
    trace.cpp
    verify.cpp
    ${window_sources})
graft_unite_folders(graft-sandbox command_line.cpp)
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
