# The demo game. Its directory holds both plugins, the scene and the assets, in the build tree and
# installed.
set(directory ${standard_directory}/arena)
set(files scene.json waves.lua door.json)

graft_add_plugin(arena SOURCES arena.cpp combat.cpp level.cpp player.cpp
                 OUTPUT_DIRECTORY ${directory})
graft_add_plugin(enemies SOURCES enemies.cpp OUTPUT_DIRECTORY ${directory})
add_dependencies(arena standard-plugins)
foreach(file IN LISTS files)
    configure_file(${file} ${directory}/${file} COPYONLY)
endforeach()

if(GRAFT_INSTALL)
    install(TARGETS arena enemies DESTINATION lib/graft/plugins/arena)
    install(FILES ${files} DESTINATION lib/graft/plugins/arena)
endif()
