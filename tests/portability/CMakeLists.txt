# That a game goes the same way on every platform.
set(directory ${PROJECT_BINARY_DIR}/tests/portability/tumbler)
graft_add_plugin(tumbler SOURCES tumbler.cpp OUTPUT_DIRECTORY ${directory})
configure_file(tumbler.json ${directory}/game.json COPYONLY)
configure_file(sway.json ${directory}/sway.json COPYONLY)

# What same_game.cmake needs of each of the two builds.
add_custom_target(portable-games)
add_dependencies(portable-games graft-sandbox standard-plugins platformer tumbler fixture_kinds_v1
                 fixture_saga_v1)

if(CMAKE_CROSSCOMPILING_EMULATOR)
    set(GRAFT_NATIVE_TREE ${PROJECT_SOURCE_DIR}/build/gcc CACHE PATH
        "The build for this machine that a cross build is compared with")
    foreach(game Fields Platformer Tumbler)
        add_test(NAME SameAsTheNativeBuild.${game}
                 COMMAND ${CMAKE_COMMAND} -D GAME=${game} -D NATIVE_TREE=${GRAFT_NATIVE_TREE}
                         -D OTHER_TREE=${PROJECT_BINARY_DIR}
                         "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}"
                         -P ${CMAKE_CURRENT_SOURCE_DIR}/same_game.cmake)
    endforeach()
endif()
