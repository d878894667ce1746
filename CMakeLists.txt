cmake_minimum_required(VERSION 3.25)
project(Graft VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "A runtime for hot-reloadable gameplay plugins")

# As part of another project, Graft builds nothing unless asked to: the SDK is headers alone.
option(GRAFT_BUILD_HOST "Build the host library and the sandbox" ${PROJECT_IS_TOP_LEVEL})
option(GRAFT_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(GRAFT_INSTALL "Add Graft's files to the installation" ${PROJECT_IS_TOP_LEVEL})
option(GRAFT_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(GRAFT_UNITY_BUILD "Compile sources in groups, which shortens a cold build" ON)
option(GRAFT_WITH_LUA "Build the lua plugin, if Lua is there" ON)
option(GRAFT_WITH_WINDOW "Give the sandbox a window, if SDL2 and Dear ImGui are there" ON)
option(GRAFT_WITH_SOUND "Give the window sound, if SDL2_mixer is there" ON)
set(GRAFT_HOST_OPTIONS "" CACHE STRING
    "A list of further compiler options for the host, the sandbox and the standard plugins")

# An installation has the same shape everywhere, since the sandbox finds its parts from where it is.
set(GRAFT_PACKAGE_DIR lib/cmake/Graft)

add_subdirectory(sdk)

if(GRAFT_BUILD_HOST)
    if(POLICY CMP0167) # From 3.30 on, CMake finds Boost by Boost's own package.
        cmake_policy(SET CMP0167 NEW)
    endif()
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

    _graft_exact_arithmetic(exact)
    add_compile_options(${exact})
    set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # There are none, and the search would need clang's tools.

    if(MINGW)
        add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>) # As /bigobj.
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

    # CONFIGURE_DEPENDS searches again before each build, which another project should not pay for.
    # There CMake runs again only when a folder has changed, as it does in an update of Graft.
    function(graft_find_sources variable)
        if(PROJECT_IS_TOP_LEVEL)
            file(GLOB found CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
        else()
            file(GLOB found RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
            list(TRANSFORM found REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
            set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folders})
        endif()
        set(${variable} ${found} PARENT_SCOPE)
    endfunction()

    # graft_unite(<target> [<pattern>...]) compiles the sources in groups, each as one file. Most of
    # a file's time goes into headers and templates, which a group needs only once. A source joins
    # the group of the first pattern that matches its path. The remaining sources are one group.
    function(graft_unite target)
        set_target_properties(${target} PROPERTIES
                              UNITY_BUILD ${GRAFT_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
        get_target_property(remaining ${target} SOURCES)
        set(number 0)
        foreach(pattern IN LISTS ARGN ITEMS .)
            set(group ${remaining})
            list(FILTER group INCLUDE REGEX ${pattern})
            list(FILTER remaining EXCLUDE REGEX ${pattern})
            math(EXPR number "${number} + 1")
            # clang's analyser looks into included sources only from a file with this in its name.
            set_source_files_properties(${group} PROPERTIES UNITY_GROUP UnifiedSource${number})
        endforeach()
    endfunction()

    include(host/missing_libraries.cmake)
    add_subdirectory(host)
    add_subdirectory(host/tools)
    add_subdirectory(sandbox)
    add_subdirectory(plugins)

    set(offered graft_host graft_tools graft-sandbox ${GRAFT_STATIC_PLUGINS})
    foreach(target IN LISTS offered)
        target_compile_options(${target} PRIVATE ${GRAFT_HOST_OPTIONS})
    endforeach()
    list(APPEND offered graft_panels)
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
    graft_report_missing()
endif()

if(PROJECT_IS_TOP_LEVEL AND GRAFT_INSTALL)
    include(sdk/cmake/Packaging.cmake)
endif()
