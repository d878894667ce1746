# The demo game. Its directory holds both plugins, the scene and the assets, in the build tree and
# installed.
cmake_minimum_required(VERSION 3.25)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    # `./dev run` builds it as a project of its own, which takes the least time after a save.
    project(Arena LANGUAGES CXX)
    find_package(Graft REQUIRED)
    set(directory ${PROJECT_BINARY_DIR}/plugins)
    set(precompile PRECOMPILE)
else()
    set(directory ${standard_directory}/arena)
endif()
set(files scene.json waves.lua door.json)

graft_add_plugin(arena ${precompile} SOURCES arena.cpp combat.cpp level.cpp player.cpp
                 OUTPUT_DIRECTORY ${directory})
graft_add_plugin(enemies ${precompile} SOURCES enemies.cpp OUTPUT_DIRECTORY ${directory})
if(TARGET standard-plugins)
    add_dependencies(arena standard-plugins)
endif()
foreach(file IN LISTS files)
    configure_file(${file} ${directory}/${file} COPYONLY)
endforeach()

if(GRAFT_INSTALL)
    install(TARGETS arena enemies DESTINATION lib/graft/plugins/arena)
    install(FILES ${files} DESTINATION lib/graft/plugins/arena)
endif()
