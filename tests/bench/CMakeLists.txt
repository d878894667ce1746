find_package(benchmark 1.7 REQUIRED)

graft_add_plugin(bench_motion SOURCES motion_plugin.cpp)

graft_add_plugin(bench_contender SOURCES comparison/graft_plugin.cpp)

add_executable(graft-bench main.cpp reload_bench.cpp history_bench.cpp loading_bench.cpp
               plain_loop.cpp comparison/comparison.cpp comparison/graft_trial.cpp
               comparison/plain_trial.cpp comparison/virtual_model.cpp)
target_link_libraries(graft-bench PRIVATE Graft::host benchmark::benchmark)
target_compile_definitions(graft-bench PRIVATE MOTION_PLUGIN="$<TARGET_FILE:bench_motion>"
                           CONTENDER_PLUGIN="$<TARGET_FILE:bench_contender>"
                           FIXTURES="${PROJECT_BINARY_DIR}/tests/fixtures")
# The other contenders get the same optimisation as the plugin.
target_compile_options(graft-bench PRIVATE $<TARGET_PROPERTY:bench_motion,COMPILE_OPTIONS>)
set_target_properties(graft-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(graft-bench bench_motion bench_contender fixture_crowd_v1 fixture_crowd_v2)

# The peers take part if they are installed.
find_package(EnTT 3.16 QUIET)
if(EnTT_FOUND)
    target_sources(graft-bench PRIVATE comparison/entt_model.cpp)
    target_link_libraries(graft-bench PRIVATE EnTT::EnTT)
    target_compile_definitions(graft-bench PRIVATE BENCH_WITH_ENTT)
endif()
find_package(flecs QUIET)
if(flecs_FOUND)
    target_sources(graft-bench PRIVATE comparison/flecs_model.cpp)
    target_link_libraries(graft-bench PRIVATE
                          $<IF:$<TARGET_EXISTS:flecs::flecs_static>,flecs::flecs_static,flecs::flecs>)
    target_compile_definitions(graft-bench PRIVATE BENCH_WITH_FLECS)
endif()

if(TARGET arena)
    # It takes the tests' helpers, but not their lack of optimisation.
    target_sources(graft-bench PRIVATE saving_bench.cpp)
    target_include_directories(graft-bench PRIVATE ..)
    target_compile_definitions(graft-bench PRIVATE
                               $<TARGET_PROPERTY:test_support,INTERFACE_COMPILE_DEFINITIONS>)
    target_link_libraries(graft-bench PRIVATE $<LINK_ONLY:test_support>)
    add_dependencies(graft-bench graft-sandbox arena enemies)
    if(GRAFT_HAS_WINDOW)
        target_sources(graft-bench PRIVATE window_bench.cpp)
        add_dependencies(graft-bench fixture_witness)
    endif()
endif()
