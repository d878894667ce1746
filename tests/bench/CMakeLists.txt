
add_executable(graft-bench
    main.cpp
    reload_bench.cpp # First, because it weighs the heap.
    compiling_bench.cpp
    history_bench.cpp
    link_bench.cpp
    loading_bench.cpp
    matches_bench.cpp
    parallel_bench.cpp
    plain_loop.cpp
    rendering_bench.cpp
    rollback_bench.cpp
    comparison/comparison.cpp
    comparison/plain_trial.cpp
    comparison/virtual_model.cpp)

# add_bench_plugin(<name> <source>) builds bench_<name>.so.
function(add_bench_plugin name source)
    graft_add_plugin(bench_${name} SOURCES ${source})
    add_dependencies(graft-bench bench_${name})
endfunction()

add_bench_plugin(contender comparison/graft_plugin.cpp)
add_bench_plugin(folk folk_plugin.cpp)
add_bench_plugin(motion motion_plugin.cpp)
add_bench_plugin(orbit orbit_plugin.cpp)
foreach(edit first added reordered widened removed)
    add_bench_plugin(layout_${edit} layout_plugin.cpp)
    target_compile_definitions(bench_layout_${edit} PRIVATE EDIT_${edit})
endforeach()
# The benchmark compiles the games itself. Here they only get the warnings and the linter.
add_bench_plugin(game compiling/graft_game.cpp)
include(growth.cmake)

# Graft's side of the comparison, which both programs run.
add_library(bench_graft_side OBJECT comparison/graft_trial.cpp comparison/tables.cpp)
target_link_libraries(bench_graft_side PUBLIC Graft::host)
target_compile_definitions(bench_graft_side PRIVATE
    CONTENDER_PLUGIN="$<TARGET_FILE:bench_contender>")
target_compile_options(bench_graft_side PRIVATE ${GRAFT_HOST_OPTIONS})

add_executable(graft-instructions comparison/instructions.cpp)
target_link_libraries(graft-instructions PRIVATE bench_graft_side)
target_compile_definitions(graft-instructions PRIVATE PROFILES="${PROJECT_BINARY_DIR}/callgrind")
add_dependencies(graft-instructions bench_contender)
find_path(CALLGRIND_INCLUDE_DIR valgrind/callgrind.h)
if(CALLGRIND_INCLUDE_DIR)
    foreach(target graft-instructions bench_contender)
        target_include_directories(${target} SYSTEM PRIVATE ${CALLGRIND_INCLUDE_DIR})
        target_compile_definitions(${target} PRIVATE BENCH_WITH_CALLGRIND)
    endforeach()
endif()

# It takes the tests' helpers, but not their lack of optimisation. The host comes before them,
# because the linker keeps the first copy of each inline function.
target_include_directories(graft-bench PRIVATE ..)
target_link_libraries(graft-bench PRIVATE bench_graft_side Graft::tools benchmark::benchmark
                                          $<LINK_ONLY:test_support>)
target_compile_definitions(graft-bench PRIVATE
    $<TARGET_PROPERTY:test_support,INTERFACE_COMPILE_DEFINITIONS>
    FOLK_PLUGIN="$<TARGET_FILE:bench_folk>"
    MOTION_PLUGIN="$<TARGET_FILE:bench_motion>"
    ORBIT_PLUGIN="$<TARGET_FILE:bench_orbit>"
    LAYOUT_PLUGINS="${CMAKE_CURRENT_BINARY_DIR}/bench_layout_"
    FIXTURES="${PROJECT_BINARY_DIR}/tests/fixtures")
# The other contenders get the same optimisation as the plugin.
target_compile_options(graft-bench PRIVATE $<TARGET_PROPERTY:bench_motion,COMPILE_OPTIONS>
                                           ${GRAFT_HOST_OPTIONS})
set_target_properties(graft-bench graft-instructions PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(graft-bench fixture_crowd_v1 fixture_crowd_v2)

# The peers take part if they are installed.
find_package(EnTT 3.16 QUIET)
if(EnTT_FOUND)
    target_sources(graft-bench PRIVATE comparison/entt_model.cpp)
    target_link_libraries(graft-bench PRIVATE EnTT::EnTT)
    target_compile_definitions(graft-bench PRIVATE BENCH_WITH_ENTT)
endif()
find_package(flecs QUIET)
if(flecs_FOUND)
    set(flecs $<IF:$<TARGET_EXISTS:flecs::flecs_static>,flecs::flecs_static,flecs::flecs>)
    target_sources(graft-bench PRIVATE comparison/flecs_model.cpp)
    target_link_libraries(graft-bench PRIVATE ${flecs})
    target_compile_definitions(graft-bench PRIVATE BENCH_WITH_FLECS
        FLECS_INCLUDES="$<TARGET_PROPERTY:${flecs},INTERFACE_INCLUDE_DIRECTORIES>")
    add_library(bench_flecs_game OBJECT compiling/flecs_game.cpp)
    target_link_libraries(bench_flecs_game PRIVATE ${flecs})
endif()

if(TARGET arena)
    include(standard.cmake)
    target_sources(graft-bench PRIVATE saving_bench.cpp)
    add_dependencies(graft-bench graft-sandbox arena enemies)
    if(GRAFT_HAS_WINDOW)
        target_sources(graft-bench PRIVATE window_bench.cpp)
        add_dependencies(graft-bench fixture_witness)
    endif()
endif()

include(reloading.cmake)
