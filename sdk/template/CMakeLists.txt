cmake_minimum_required(VERSION 3.25)
project(Game LANGUAGES CXX)

# A debug build by MSVC would take the debug C runtime, whose containers differ from the host's.
set(CMAKE_MSVC_RUNTIME_LIBRARY MultiThreadedDLL CACHE STRING "The C runtime of Graft's host")

find_package(Graft REQUIRED OPTIONAL_COMPONENTS host)
graft_add_plugin(game PRECOMPILE SOURCES game.cpp)

# To run it: cmake --build build && ctest --test-dir build
find_package(GTest QUIET)
if(GTest_FOUND AND TARGET Graft::host)
    enable_testing()
    graft_add_test(game_test SOURCES game_test.cpp PLUGINS game)
else()
    message(STATUS "There is no game_test: it needs GoogleTest, libdw and Graft's host")
endif()
