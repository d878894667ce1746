# The benchmarks of costs that must not grow faster than the work.
target_sources(graft-bench PRIVATE layers_bench.cpp parking_bench.cpp)
add_bench_plugin(streaming streaming_plugin.cpp)
add_bench_plugin(layout_later parking_plugin.cpp)
set_source_files_properties(layers_bench.cpp PROPERTIES
                            COMPILE_DEFINITIONS STREAMING_PLUGIN="$<TARGET_FILE:bench_streaming>")
