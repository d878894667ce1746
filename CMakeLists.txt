cmake_minimum_required(VERSION 3.25)
project(Graft VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "A runtime for hot-reloadable gameplay plugins")

# As part of another project, Graft builds nothing unless asked to: the SDK is headers alone.
option(GRAFT_BUILD_HOST "Build the host library and the sandbox" ${PROJECT_IS_TOP_LEVEL})
option(GRAFT_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(GRAFT_INSTALL "Add Graft's files to the installation" ${PROJECT_IS_TOP_LEVEL})
option(GRAFT_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(GRAFT_UNITY_BUILD "Compile the sources of a folder together, which halves a cold build" ON)
option(GRAFT_WITH_BOX2D "Build the physics plugin, if Box2D is there" ON)
option(GRAFT_WITH_LUA "Build the lua plugin, if Lua is there" ON)
option(GRAFT_WITH_WINDOW "Give the sandbox a window, if SDL2 and Dear ImGui are there" ON)

# An installation has the same shape everywhere, since the sandbox finds its parts from where it is.
set(GRAFT_PACKAGE_DIR lib/cmake/Graft)

add_subdirectory(sdk)

if(GRAFT_BUILD_HOST)
    if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
    endif()
    set(CMAKE_CXX_STANDARD 20)
    set(CMAKE_CXX_EXTENSIONS OFF)
    set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
    if(GRAFT_WARNINGS_AS_ERRORS)
        set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
    endif()
    if(MSVC)
        add_compile_options(/W4 /utf-8 /bigobj /wd5030) # The last: attributes of other compilers.
    else()
        set(GRAFT_WARNINGS -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wundef)
        add_compile_options(${GRAFT_WARNINGS}
                            "$<$<COMPILE_LANGUAGE:CXX>:-Wnon-virtual-dtor;-Woverloaded-virtual>")
    endif()

    # The name of the folders that hold the calls to the system.
    if(WIN32)
        set(GRAFT_SYSTEM windows)
        add_compile_definitions(_WIN32_WINNT=0x0A00 NOMINMAX=1 WIN32_LEAN_AND_MEAN)
        # Windows finds the DLLs of a program beside it.
        set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin$<0:>)
    elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
        set(GRAFT_SYSTEM linux)
    else()
        message(FATAL_ERROR "Graft's host runs on Linux and Windows, not on ${CMAKE_SYSTEM_NAME}. "
                            "With GRAFT_BUILD_HOST=OFF there is the SDK alone.")
    endif()

    # graft_unite_folders(<target> [<source to compile alone>...])
    function(graft_unite_folders target)
        set_target_properties(${target} PROPERTIES
                              UNITY_BUILD ${GRAFT_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
        get_target_property(sources ${target} SOURCES)
        list(REMOVE_ITEM sources ${ARGN})
        foreach(source IN LISTS sources)
            cmake_path(GET source PARENT_PATH folder)
            # clang's analyser looks into included sources only from a file with this in its name.
            string(MAKE_C_IDENTIFIER "UnifiedSource_${folder}" group)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endforeach()
    endfunction()

    add_subdirectory(host)
    add_subdirectory(sandbox)
    add_subdirectory(plugins)

    set(offered graft_host graft-sandbox ${GRAFT_STATIC_PLUGINS})
    export(TARGETS ${offered} NAMESPACE Graft:: FILE ${PROJECT_BINARY_DIR}/GraftHostTargets.cmake)
    if(GRAFT_INSTALL)
        install(TARGETS ${offered} EXPORT GraftHostTargets
                RUNTIME DESTINATION bin ARCHIVE DESTINATION lib)
        install(EXPORT GraftHostTargets NAMESPACE Graft:: DESTINATION ${GRAFT_PACKAGE_DIR})
    endif()

    if(GRAFT_BUILD_TESTS)
        enable_testing()
        add_subdirectory(tests)
    endif()
endif()

if(PROJECT_IS_TOP_LEVEL AND GRAFT_INSTALL)
    include(sdk/cmake/Packaging.cmake)
endif()
