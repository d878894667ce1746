# graft_add_plugin(<target> SOURCES <file>... [OUTPUT_DIRECTORY <dir>])
#
# Builds <target>.so, by default in the current binary directory. The result is an ordinary MODULE
# library target, so target_link_libraries() and the like apply to it.
function(graft_add_plugin target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT_DIRECTORY" "SOURCES")
    if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
        message(FATAL_ERROR
                "usage: graft_add_plugin(${target} SOURCES <file>... [OUTPUT_DIRECTORY <dir>])")
    endif()

    add_library(${target} MODULE ${arg_SOURCES})
    target_link_libraries(${target} PRIVATE Graft::sdk)
    set_target_properties(${target} PROPERTIES
        PREFIX ""
        C_VISIBILITY_PRESET hidden
        CXX_VISIBILITY_PRESET hidden
        VISIBILITY_INLINES_HIDDEN ON)
    if(arg_OUTPUT_DIRECTORY)
        set_target_properties(${target} PROPERTIES
                              LIBRARY_OUTPUT_DIRECTORY "${arg_OUTPUT_DIRECTORY}")
    endif()

    # Without this, g++ does not vectorise the tick loops at -O2.
    target_compile_options(${target} PRIVATE
                           $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fvect-cost-model=dynamic>)

    if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
        # Hidden visibility is not enough. The standard library exports "unique" symbols, which pin
        # a library in memory, and make a new build share the statics of the old one.
        target_link_options(${target} PRIVATE
            "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin_exports.map")
        # An unresolved symbol fails the link, not the reload. Sanitizers leave theirs to the host.
        if(NOT "${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS}" MATCHES "-fsanitize=")
            target_link_options(${target} PRIVATE "LINKER:-z,defs")
        endif()
    endif()
endfunction()
