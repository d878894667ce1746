# graft_add_plugin(<target> [STATIC] SOURCES <file>... [OUTPUT_DIRECTORY <dir>])
#
# Builds <target>.so or <target>.dll, by default in the current binary directory. With STATIC it
# builds a library for graft_link_plugins() instead. Either is an ordinary target, so
# target_link_libraries() and the like apply to it.
function(graft_add_plugin target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "STATIC" "OUTPUT_DIRECTORY" "SOURCES")
    if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
        message(FATAL_ERROR "usage: graft_add_plugin(${target} [STATIC] SOURCES <file>... "
                            "[OUTPUT_DIRECTORY <dir>])")
    endif()

    if(arg_STATIC)
        _graft_add_static_plugin(${target} ${arg_SOURCES})
    else()
        _graft_add_loadable_plugin(${target} ${arg_SOURCES})
    endif()
    target_link_libraries(${target} PRIVATE Graft::sdk)
    set_target_properties(${target} PROPERTIES
        C_VISIBILITY_PRESET hidden
        CXX_VISIBILITY_PRESET hidden
        VISIBILITY_INLINES_HIDDEN ON)
    if(arg_OUTPUT_DIRECTORY)
        # With a generator expression in it, Visual Studio adds no folder for the configuration.
        set_target_properties(${target} PROPERTIES
                              LIBRARY_OUTPUT_DIRECTORY "${arg_OUTPUT_DIRECTORY}$<0:>")
    elseif(NOT CMAKE_LIBRARY_OUTPUT_DIRECTORY)
        set_target_properties(${target} PROPERTIES
                              LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}$<0:>")
    endif()

    # Without this, g++ does not vectorise the tick loops at -O2.
    target_compile_options(${target} PRIVATE
                           $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fvect-cost-model=dynamic>)
endfunction()

function(_graft_add_loadable_plugin target)
    add_library(${target} MODULE ${ARGN})
    set_target_properties(${target} PROPERTIES PREFIX "")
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

function(_graft_add_static_plugin target)
    add_library(${target} STATIC ${ARGN})
    # In hexadecimal too, so that a-b and a_b differ.
    string(HEX ${target} digits)
    string(MAKE_C_IDENTIFIER "graftEntry_${target}_${digits}" entry)
    target_compile_definitions(${target} PRIVATE GRAFT_STATIC_ENTRY=${entry})
    set_target_properties(${target} PROPERTIES
        GRAFT_STATIC_ENTRY ${entry}
        EXPORT_PROPERTIES GRAFT_STATIC_ENTRY
        POSITION_INDEPENDENT_CODE ON)
    if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
        return()
    endif()

    # Two plugins may each have a `struct Health`, and the linker would keep the code of only one.
    # So the objects become a single one that, like a shared library, shows only its entry point.
    target_compile_options(${target} PRIVATE
                           -fno-lto $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique>)
    set(archive $<TARGET_FILE:${target}>)
    set(object ${archive}.o)
    add_custom_command(TARGET ${target} POST_BUILD
        COMMAND ${CMAKE_LINKER} -r --whole-archive ${archive} -o ${object}
        COMMAND ${CMAKE_OBJCOPY} --remove-section=.group --keep-global-symbol=${entry} ${object}
        COMMAND ${CMAKE_COMMAND} -E rm ${archive}
        COMMAND ${CMAKE_AR} rcs ${archive} ${object}
        COMMAND ${CMAKE_COMMAND} -E rm ${object}
        VERBATIM)
endfunction()
