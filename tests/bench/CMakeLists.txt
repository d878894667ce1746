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
