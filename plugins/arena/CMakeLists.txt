# The demo game. Its directory holds both plugins and the scene, in the build tree and installed.
set(directory ${PROJECT_BINARY_DIR}/lib/graft/plugins/arena)

graft_add_plugin(arena SOURCES arena.cpp OUTPUT_DIRECTORY ${directory})
graft_add_plugin(announcer SOURCES announcer.cpp OUTPUT_DIRECTORY ${directory})
configure_file(scene.json ${directory}/scene.json COPYONLY)

install(TARGETS arena announcer DESTINATION lib/graft/plugins/arena)
install(FILES scene.json DESTINATION lib/graft/plugins/arena)
