# The second demo. Its directory holds the three plugins, the scenes and the assets, in the build
# tree and installed.
cmake_minimum_required(VERSION 3.25)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    # `./dev run platformer` builds it as a project of its own.
    project(Platformer LANGUAGES CXX)
    find_package(Graft REQUIRED)
    set(directory ${PROJECT_BINARY_DIR}/plugins)
    set(precompile PRECOMPILE)
else()
    set(directory ${standard_directory}/platformer)
endif()
set(files game.json hero.json title.json meadow.json castle.json ending.json flicker.json)

graft_add_plugin(hero ${precompile} OUTPUT_DIRECTORY ${directory}
                 SOURCES hero.cpp abilities.cpp autopilot.cpp combat.cpp screen.cpp)
graft_add_plugin(foes ${precompile} OUTPUT_DIRECTORY ${directory} SOURCES foes.cpp)
graft_add_plugin(quest ${precompile} OUTPUT_DIRECTORY ${directory} SOURCES quest.cpp items.cpp)
add_custom_target(platformer)
add_dependencies(platformer hero foes quest)
if(TARGET standard-plugins)
    add_dependencies(hero standard-plugins)
endif()
foreach(file IN LISTS files)
    configure_file(${file} ${directory}/${file} COPYONLY)
endforeach()

# The images and sounds are made by a program. Only the window reads them, and that needs stb too.
find_path(PLATFORMER_STB_HEADERS stb_image_write.h HINTS ${GRAFT_STB_HEADERS} PATH_SUFFIXES stb)
if(PLATFORMER_STB_HEADERS AND NOT CMAKE_CROSSCOMPILING)
    set(art hero.png slime.png king.png things.png tiles.png ramp.png hills.png
        jump.wav pickup.wav hurt.wav shot.wav fanfare.wav theme.wav)
    list(TRANSFORM art PREPEND ${directory}/)
    add_executable(platformer-artist art/main.cpp art/pictures.cpp art/sounds.cpp art/stb.cpp)
    target_compile_features(platformer-artist PRIVATE cxx_std_20)
    target_include_directories(platformer-artist SYSTEM PRIVATE ${PLATFORMER_STB_HEADERS})
    add_custom_command(OUTPUT ${art} COMMAND platformer-artist ${directory}
                       DEPENDS platformer-artist VERBATIM)
    add_custom_target(platformer-art ALL DEPENDS ${art})
    add_dependencies(platformer platformer-art)
endif()

if(GRAFT_INSTALL)
    install(TARGETS hero foes quest DESTINATION lib/graft/plugins/platformer)
    install(FILES ${files} ${art} DESTINATION lib/graft/plugins/platformer)
endif()
