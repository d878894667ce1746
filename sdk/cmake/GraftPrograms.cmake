# Programs that hold the host: a game with its plugins linked in, and a test of plugins.

function(_graft_require_host caller)
    if(NOT TARGET Graft::host)
        message(FATAL_ERROR "${caller} needs Graft::host. Use find_package(Graft COMPONENTS host) "
                            "with the runtime package, or set GRAFT_BUILD_HOST before adding Graft.")
    endif()
endfunction()

# graft_link_plugins(<program> <plugin>...)
#
# Links the host and plugins that were added with STATIC into a program, and defines
# graft::host::staticPlugins() for it. The standard plugins are Graft::core and so on. Each call
# adds to the earlier ones.
function(graft_link_plugins program)
    _graft_require_host(graft_link_plugins)
    get_target_property(is_plugin ${program} GRAFT_PLUGIN)
    if(is_plugin)
        message(FATAL_ERROR "graft_link_plugins: ${program} is a plugin. The program comes first.")
    endif()
    foreach(plugin IN LISTS ARGN)
        set(entry "")
        if(TARGET ${plugin})
            get_target_property(entry ${plugin} GRAFT_STATIC_ENTRY)
        endif()
        if(NOT entry)
            message(FATAL_ERROR "graft_link_plugins: ${plugin} is no static plugin. Add it first, "
                                "with graft_add_plugin(${plugin} STATIC SOURCES ...).")
        endif()
        set_property(TARGET ${program} APPEND PROPERTY GRAFT_LINKED_ENTRIES ${entry})
    endforeach()
    target_link_libraries(${program} PRIVATE ${ARGN} Graft::host)

    get_target_property(source ${program} GRAFT_ENTRIES_SOURCE)
    if(source)
        return()
    endif()
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${program}_plugins.cpp)
    set(entries "$<REMOVE_DUPLICATES:$<TARGET_PROPERTY:${program},GRAFT_LINKED_ENTRIES>>")
    file(GENERATE OUTPUT ${source} CONTENT "// Written by graft_link_plugins.
#include <graft/host/runtime.hpp>

$<$<BOOL:${entries}>:extern \"C\" const GraftPlugin *$<JOIN:${entries},()$<COMMA> *>()$<SEMICOLON>>

std::vector<GraftPlugin> graft::host::staticPlugins() {
    return {$<$<BOOL:${entries}>:*$<JOIN:${entries},()$<COMMA> *>()>};
}
")
    set_target_properties(${program} PROPERTIES GRAFT_ENTRIES_SOURCE ${source})
    target_sources(${program} PRIVATE ${source})
endfunction()

# graft_add_test(<target> SOURCES <file>... PLUGINS <plugin>...)
#
# Builds a GoogleTest program, and gives its tests to CTest. There a graft::host::TestWorld loads
# the plugins, in this order, and finds its assets in the current source directory.
function(graft_add_test target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PLUGINS")
    if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES OR NOT arg_PLUGINS)
        message(FATAL_ERROR "usage: graft_add_test(${target} SOURCES <file>... PLUGINS <plugin>...)")
    endif()
    _graft_require_host(graft_add_test)
    if(NOT TARGET GTest::gtest_main)
        find_package(GTest REQUIRED)
    endif()

    set(files "")
    foreach(plugin IN LISTS arg_PLUGINS)
        set(entry "")
        if(TARGET ${plugin})
            get_target_property(entry ${plugin} GRAFT_STATIC_ENTRY)
        endif()
        if(entry)
            message(FATAL_ERROR "graft_add_test: ${plugin} cannot be loaded. Name plugins that were "
                                "added without STATIC; the standard ones load by themselves.")
        endif()
        string(APPEND files "\n        u8R\"graft($<TARGET_FILE:${plugin}>)graft\",")
    endforeach()
    set(standard $<TARGET_FILE_DIR:Graft::sandbox>/../lib/graft/plugins)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}_options$<CONFIG>.cpp)
    file(GENERATE OUTPUT ${source} CONTENT "// Written by graft_add_test.
#include <graft/host/test_world.hpp>

#include <gtest/gtest.h>

graft::host::TestOptions graft::host::optionsOfThisTest() {
    TestOptions options;
    options.plugins = {${files}
    };
    options.runtime.assetDirectories = {u8R\"graft(${CMAKE_CURRENT_SOURCE_DIR})graft\"};
    options.runtime.standardDirectory = u8R\"graft(${standard})graft\";
    options.onLastFault = [](const std::string& fault) { ADD_FAILURE() << fault; };
    return options;
}
")

    add_executable(${target} ${arg_SOURCES} ${source})
    target_link_libraries(${target} PRIVATE Graft::host GTest::gtest_main)
    add_dependencies(${target} ${arg_PLUGINS})
    if(TARGET standard-plugins)
        add_dependencies(${target} standard-plugins)
    endif()
    include(GoogleTest)
    gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()
