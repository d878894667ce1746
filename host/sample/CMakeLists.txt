cmake_minimum_required(VERSION 3.25)
project(Engine LANGUAGES CXX)

find_package(Graft REQUIRED COMPONENTS host)

# While the game is made: `engine plugins` reloads each new build.
graft_add_plugin(game SOURCES game.cpp OUTPUT_DIRECTORY plugins)
add_executable(engine engine.cpp)
target_link_libraries(engine PRIVATE Graft::host)

# To ship it: the same sources as one program.
graft_add_plugin(linked_game STATIC SOURCES game.cpp)
add_executable(shipped engine.cpp)
target_compile_definitions(shipped PRIVATE SHIPPING)
graft_link_plugins(shipped linked_game)
