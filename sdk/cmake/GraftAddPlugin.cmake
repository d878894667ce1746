# graft_add_plugin(<target> [STATIC] [PRECOMPILE] SOURCES <file>... [OUTPUT_DIRECTORY <dir>])
#
# Builds <target>.so or <target>.dll, by default in the current binary directory. With STATIC it
# builds a library for graft_link_plugins() instead. Either is an ordinary target, so
# target_link_libraries() and the like apply to it.
#
# PRECOMPILE shortens each build after the first. It precompiles the SDK, the standard plugins'
# headers and the common standard containers, and links with a fast linker if there is one.
function(graft_add_plugin target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "STATIC;PRECOMPILE" "OUTPUT_DIRECTORY" "SOURCES")
    if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
        message(FATAL_ERROR "usage: graft_add_plugin(${target} [STATIC] [PRECOMPILE] SOURCES <file>... "
                            "[OUTPUT_DIRECTORY <dir>])")
    endif()

    if(arg_STATIC)
        _graft_add_static_plugin(${target} ${arg_SOURCES})
    else()
        _graft_add_loadable_plugin(${target} ${arg_SOURCES})
    endif()
    target_link_libraries(${target} PRIVATE Graft::sdk)
    set_target_properties(${target} PROPERTIES
        GRAFT_PLUGIN ON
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

    if(arg_PRECOMPILE)
        _graft_precompile(${target})
    endif()

    # Without this, g++ does not vectorise the tick loops at -O2.
    target_compile_options(${target} PRIVATE
                           $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fvect-cost-model=dynamic>)
    _graft_exact_arithmetic(exact)
    target_compile_options(${target} PRIVATE ${exact})
    # g++ 12 leaves out the rounding where two doubles become floats and then doubles again, on
    # x86-64 alone. g++ 16 is right. Loops are still vectorised.
    foreach(language C CXX)
        if(CMAKE_${language}_COMPILER_VERSION VERSION_LESS 16)
            target_compile_options(${target} PRIVATE
                                   $<$<COMPILE_LANG_AND_ID:${language},GNU>:-fno-tree-slp-vectorize>)
        endif()
    endforeach()
endfunction()

# Gives the options that keep a compiler from fusing a multiplication with an addition. That rounds
# once instead of twice, so processors would disagree. MSVC 2022 fuses nothing unless it is asked.
function(_graft_exact_arithmetic variable)
    set(option -ffp-contract=off)
    if(MSVC)
        set(option /clang:${option})
    endif()
    set(compilers GNU,Clang,AppleClang)
    set(${variable}
        $<$<OR:$<COMPILE_LANG_AND_ID:C,${compilers}>,$<COMPILE_LANG_AND_ID:CXX,${compilers}>>:${option}>
        PARENT_SCOPE)
endfunction()

function(_graft_precompile target)
    set(headers graft/graft.hpp graft/plugins/core.hpp graft/plugins/physics.hpp
                graft/plugins/spatial.hpp algorithm array cmath map memory optional string vector)
    list(TRANSFORM headers REPLACE "(.+)" "$<$<COMPILE_LANGUAGE:CXX>:<\\1$<ANGLE-R>>")
    target_precompile_headers(${target} PRIVATE ${headers})

    # A linker that the project has chosen stands, and not every one can optimise at link time.
    get_property(options DIRECTORY PROPERTY LINK_OPTIONS)
    if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" OR NOT CMAKE_CXX_COMPILER_LOADED OR
       CMAKE_LINKER_TYPE OR CMAKE_INTERPROCEDURAL_OPTIMIZATION OR
       "${options} ${CMAKE_CXX_FLAGS} ${CMAKE_MODULE_LINKER_FLAGS}" MATCHES "-fuse-ld|-flto")
        return()
    endif()
    include(CheckLinkerFlag)
    set(CMAKE_REQUIRED_QUIET ON)
    foreach(linker mold lld gold)
        check_linker_flag(CXX -fuse-ld=${linker} GRAFT_HAS_${linker})
        if(GRAFT_HAS_${linker})
            target_link_options(${target} PRIVATE $<$<CONFIG:Debug>:-fuse-ld=${linker}>)
            break()
        endif()
    endforeach()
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
    if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
        _graft_seal(${target} ${entry})
    endif()
endfunction()

# Two plugins may each have a `struct Health`, and the linker would keep the code of only one. So a
# plugin and its static libraries become one object that, like a shared library, shows one symbol.
function(_graft_seal target entry)
    target_compile_options(${target} PRIVATE -fno-lto)
    # Its libraries are known once this folder has been read, or those of a later one at the end.
    foreach(folder "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}")
        cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [==[${folder}]==]
                                                 CALL _graft_find_static_libraries ${target})")
    endforeach()
    set(libraries "$<GENEX_EVAL:$<TARGET_PROPERTY:${target},GRAFT_STATIC_LIBRARIES>>")

    # An archive is made again for a changed source, but not for a changed library.
    set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${target}_libraries$<CONFIG>.c)
    if(CMAKE_CXX_COMPILER_LOADED)
        string(APPEND stamp pp)
    endif()
    file(CONFIGURE OUTPUT ${target}_libraries.in CONTENT "struct GraftLibrariesChanged;\n")
    add_custom_command(OUTPUT ${stamp}
        COMMAND ${CMAKE_COMMAND} -E copy ${target}_libraries.in ${stamp}
        DEPENDS ${libraries}
        VERBATIM)
    target_sources(${target} PRIVATE ${stamp})

    add_custom_command(TARGET ${target} POST_BUILD
        COMMAND ${CMAKE_COMMAND} -D ARCHIVE=$<TARGET_FILE:${target}> -D "LIBRARIES=${libraries}"
                -D ENTRY=${entry} -D LD=${CMAKE_LINKER} -D NM=${CMAKE_NM} -D AR=${CMAKE_AR}
                -D OBJCOPY=${CMAKE_OBJCOPY} -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/seal.cmake
        VERBATIM)
endfunction()

function(_graft_find_static_libraries plugin)
    set(seen ${plugin})
    get_property(waiting TARGET ${plugin} PROPERTY LINK_LIBRARIES)
    list(LENGTH waiting left)
    while(left GREATER 0)
        list(POP_FRONT waiting library)
        string(REGEX REPLACE "^[$]<(LINK_ONLY|BUILD_INTERFACE):(.*)>$" "\\2" library "${library}")
        if(TARGET "${library}" AND NOT library IN_LIST seen)
            list(APPEND seen ${library})
            get_property(further TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES)
            list(APPEND waiting ${further})
            _graft_take_if_static(${plugin} ${library})
        endif()
        list(LENGTH waiting left)
    endwhile()
endfunction()

function(_graft_take_if_static plugin library)
    get_property(type TARGET ${library} PROPERTY TYPE)
    get_property(taken TARGET ${plugin} PROPERTY GRAFT_STATIC_LIBRARIES)
    set(file "$<TARGET_FILE:${library}>")
    if(NOT type STREQUAL "STATIC_LIBRARY" OR file IN_LIST taken)
        return()
    endif()
    set_property(TARGET ${plugin} APPEND PROPERTY GRAFT_STATIC_LIBRARIES ${file})
    get_property(aliased TARGET ${library} PROPERTY ALIASED_TARGET)
    get_property(imported TARGET ${library} PROPERTY IMPORTED)
    if(aliased)
        set(library ${aliased})
    endif()
    if(NOT imported)
        target_compile_options(${library} PRIVATE -fno-lto)
    endif()
endfunction()
