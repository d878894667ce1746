cmake_minimum_required(VERSION 3.25)
project(EngineInC LANGUAGES C)
set(CMAKE_C_STANDARD 11)

find_package(Graft REQUIRED COMPONENTS host_shared)

graft_add_plugin(walker SOURCES walker.c OUTPUT_DIRECTORY plugins)
add_executable(engine engine.c)
target_link_libraries(engine PRIVATE Graft::host_shared)
