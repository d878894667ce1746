# The sample engine is built by its test. This gives its sources the warnings and the linter.
set(sample ${PROJECT_SOURCE_DIR}/host/sample/sdl)
add_library(graft_sdl_sample OBJECT EXCLUDE_FROM_ALL
            ${sample}/engine.cpp ${sample}/game.cpp ${sample}/overlay.cpp)
target_link_libraries(graft_sdl_sample PRIVATE graft_sandbox_panels)
target_compile_definitions(graft_sdl_sample PRIVATE CMAKE="" SOURCES="" BUILD="")

# The window's tests run context_test.cpp with Debian's Dear ImGui, and these with a current one.
if(sanitized)
    return()
endif()
find_package(imgui CONFIG QUIET NO_DEFAULT_PATH PATHS ${PROJECT_SOURCE_DIR}/build/conda-forge/imgui)
if(NOT imgui_FOUND)
    message(WARNING "THE PANELS ARE NOT TESTED WITH A CURRENT DEAR IMGUI: './dev test' installs "
                    "one if it finds micromamba")
    return()
endif()
add_executable(graft-current-imgui-tests context_test.cpp)
target_link_libraries(graft-current-imgui-tests PRIVATE test_support Graft::panels imgui::imgui)
add_dependencies(graft-current-imgui-tests fixtures standard-plugins)
gtest_discover_tests(graft-current-imgui-tests TEST_PREFIX Current DISCOVERY_MODE PRE_TEST
                     DISCOVERY_TIMEOUT 60 PROPERTIES LABELS window)
