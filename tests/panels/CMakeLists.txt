# The sample engine is built by its test. This gives its sources the warnings and the linter.
set(sample ${PROJECT_SOURCE_DIR}/host/sample/sdl)
add_library(graft_sdl_sample OBJECT EXCLUDE_FROM_ALL
            ${sample}/engine.cpp ${sample}/game.cpp ${sample}/overlay.cpp)
target_link_libraries(graft_sdl_sample PRIVATE graft_sandbox_panels graft_window_libraries)
target_compile_definitions(graft_sdl_sample PRIVATE CMAKE="" SOURCES="" BUILD="")

# The window's tests have the Dear ImGui that the build has found. These have a current one.
if(sanitized)
    return()
endif()
set(current ${PROJECT_SOURCE_DIR}/build/conda-forge/imgui)
graft_import_imgui(current_imgui ${current})
if(NOT TARGET current_imgui)
    message(WARNING "THE WINDOW AND THE PANELS ARE NOT TESTED WITH A CURRENT DEAR IMGUI: "
                    "'./dev test' installs one if it finds micromamba")
    return()
endif()
graft_compile_panels(graft_current_panels current_imgui)
target_compile_options(graft_current_panels PUBLIC -O0 -g0)

add_executable(graft-current-imgui-tests context_test.cpp)
target_link_libraries(graft-current-imgui-tests PRIVATE test_support graft_current_panels)
add_dependencies(graft-current-imgui-tests fixtures standard-plugins)
gtest_discover_tests(graft-current-imgui-tests TEST_PREFIX Current DISCOVERY_MODE PRE_TEST
                     DISCOVERY_TIMEOUT 60 PROPERTIES LABELS window)

# A second sandbox. It also has stb from the headers, and the SDL2 that comes with that Dear ImGui.
get_target_property(sources graft-sandbox SOURCES)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/sandbox/)
add_executable(graft-sandbox-current ${sources})
graft_unite(graft-sandbox-current)
target_link_libraries(graft-sandbox-current PRIVATE
                      graft_sandbox_cli graft_current_panels graft_compiled_stb graft_window_libraries)
# Given by hand, since CMake would warn that the folder hides the SDL2 of the system.
target_link_options(graft-sandbox-current PRIVATE LINKER:-rpath,${current}/lib)
set_target_properties(graft-sandbox-current PROPERTIES SKIP_BUILD_RPATH ON
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# The linter reads these sources once, in the real sandbox.
set_target_properties(graft_current_panels graft-sandbox-current PROPERTIES
                      EXPORT_COMPILE_COMMANDS OFF)
add_dependencies(graft-window-tests graft-sandbox-current)
gtest_discover_tests(graft-window-tests TEST_PREFIX Current DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60 TEST_FILTER "Typing.*:LayoutWindow.ADrag*:Screenshot.Has*:Drawing.AFrame*:Drawing.Text*"
    PROPERTIES LABELS window ENVIRONMENT GRAFT_TEST_SANDBOX=graft-sandbox-current)
