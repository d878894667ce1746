# The benchmarks of the standard plugins.
target_sources(graft-bench PRIVATE
    standard/animation_bench.cpp
    standard/core_bench.cpp
    standard/crowd.cpp
    standard/lua_bench.cpp
    standard/physics_bench.cpp
    standard/spatial_bench.cpp
    standard/timers_bench.cpp)
add_bench_plugin(twins standard/twins_plugin.cpp)
add_dependencies(graft-bench standard-plugins)
find_package(box2d 2.4 QUIET)
if(box2d_FOUND AND box2d_VERSION VERSION_LESS 3)
    target_sources(graft-bench PRIVATE standard/physics_box2d_bench.cpp)
    target_link_libraries(graft-bench PRIVATE box2d::box2d)
else()
    message(STATUS "Graft: without Box2D 2.4, the benchmarks do not compare physics with it")
endif()
set_property(SOURCE standard/crowd.cpp APPEND PROPERTY COMPILE_DEFINITIONS
             TWINS_PLUGIN="$<TARGET_FILE:bench_twins>")
