find_package(benchmark 1.7 REQUIRED)

graft_add_plugin(bench_motion SOURCES motion_plugin.cpp)

add_executable(graft-bench reload_bench.cpp tick_bench.cpp history_bench.cpp loading_bench.cpp
               plain_loop.cpp)
target_link_libraries(graft-bench PRIVATE Graft::host benchmark::benchmark_main)
target_compile_definitions(graft-bench PRIVATE MOTION_PLUGIN="$<TARGET_FILE:bench_motion>"
                           FIXTURES="${PROJECT_BINARY_DIR}/tests/fixtures")
# The plain loop gets the same optimisation as the plugin.
target_compile_options(graft-bench PRIVATE $<TARGET_PROPERTY:bench_motion,COMPILE_OPTIONS>)
set_target_properties(graft-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(graft-bench bench_motion fixture_crowd_v1 fixture_crowd_v2)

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
