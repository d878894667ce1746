# The standard plugins lie side by side, where the sandbox finds those that a game needs. Their
# headers are part of the SDK's include path.
set(standard_directory ${PROJECT_BINARY_DIR}/lib/graft/plugins)
add_custom_target(standard-plugins)

# add_standard_plugin(<name> <source in the folder of that name>...) makes the static plugin
# graft_static_<name>, which users know as Graft::<name>, and from that the loadable graft_<name>.
function(add_standard_plugin name)
    set(static graft_static_${name})
    list(TRANSFORM ARGN PREPEND ${name}/ OUTPUT_VARIABLE sources)
    graft_add_plugin(${static} STATIC SOURCES ${sources})
    graft_unite(${static})
    target_include_directories(${static} PRIVATE .)
    set_target_properties(${static} PROPERTIES EXPORT_NAME ${name} OUTPUT_NAME graft_${name})
    add_library(Graft::${name} ALIAS ${static})
    set(GRAFT_STATIC_PLUGINS ${GRAFT_STATIC_PLUGINS} ${static} PARENT_SCOPE)

    graft_add_plugin(graft_${name} SOURCES common/entry.c OUTPUT_DIRECTORY ${standard_directory})
    target_link_libraries(graft_${name} PRIVATE ${static})
    target_compile_definitions(graft_${name} PRIVATE
                               LINKED_ENTRY=$<TARGET_PROPERTY:${static},GRAFT_STATIC_ENTRY>)
    set_target_properties(graft_${name} PROPERTIES OUTPUT_NAME ${name})
    add_dependencies(standard-plugins graft_${name})
    if(GRAFT_INSTALL)
        install(TARGETS graft_${name} DESTINATION lib/graft/plugins)
    endif()
endfunction()

add_standard_plugin(core family.cpp focus.cpp hierarchy.cpp input.cpp parent.cpp plugin.cpp sound.cpp validation.cpp)
add_standard_plugin(spatial grid.cpp plugin.cpp search.cpp tracker.cpp)
add_standard_plugin(animation clip.cpp library.cpp playhead.cpp plugin.cpp)
add_standard_plugin(physics
    ancestors.cpp approach.cpp bounds_tree.cpp constraint.cpp contacts.cpp distance_constraint.cpp
    extras.cpp hinge_constraint.cpp hull.cpp impacts.cpp islands.cpp joint_index.cpp
    joint_solver.cpp limits.cpp mass.cpp mirror.cpp movers.cpp one_way.cpp overlaps.cpp pair.cpp
    part.cpp passes.cpp patch.cpp plugin.cpp polygons.cpp proxy.cpp pushes.cpp rays.cpp rounded.cpp
    simulation.cpp sleep.cpp solver.cpp sweeps.cpp tracks.cpp)

# The errors of Lua's C build would skip the plugin's destructors.
if(GRAFT_WITH_LUA)
    function(graft_is_lua_54 result folder)
        file(STRINGS ${folder}/lua.h version REGEX "^#define LUA_VERSION_NUM[ \t]+504")
        if(NOT version)
            set(${result} FALSE PARENT_SCOPE)
        endif()
    endfunction()
    find_path(GRAFT_LUA_HEADERS lua.h PATH_SUFFIXES lua5.4 VALIDATOR graft_is_lua_54)
    find_library(GRAFT_LUA_LIBRARY NAMES lua5.4-c++ lua++5.4 lua-c++)
endif()
if(GRAFT_WITH_LUA AND GRAFT_LUA_HEADERS AND GRAFT_LUA_LIBRARY)
    add_standard_plugin(lua
        actor_bindings.cpp call_chains.cpp data_changes.cpp data_flattening.cpp data_paths.cpp
        data_restoring.cpp defaults.cpp file_names.cpp file_tables.cpp heap.cpp hook_scope.cpp
        interpreter.cpp interpreter_limits.cpp key_index.cpp libraries.cpp matcher.cpp modules.cpp
        ordering.cpp parameter_use.cpp pattern.cpp plugin.cpp programs.cpp quota.cpp runner.cpp
        script.cpp scripts.cpp searching.cpp sequences.cpp tick_tables.cpp values.cpp
        belonging_bindings.cpp flow_bindings.cpp physics_bindings.cpp world_bindings.cpp
        mathematics.cpp world_memory.cpp world_scripts.cpp)
    target_include_directories(graft_static_lua SYSTEM PRIVATE ${GRAFT_LUA_HEADERS})
    cmake_path(GET GRAFT_LUA_LIBRARY FILENAME lua_file)
    target_link_libraries(graft_static_lua PRIVATE
                          $<BUILD_INTERFACE:${GRAFT_LUA_LIBRARY}> $<INSTALL_INTERFACE:${lua_file}>)
elseif(GRAFT_WITH_LUA)
    graft_note_missing("Lua 5.4, built as C++" "the lua plugin, and the arena demo"
                       "liblua5.4-dev (Debian), lua[cpp] at 5.4 (vcpkg)" GRAFT_WITH_LUA)
endif()

set(GRAFT_STATIC_PLUGINS ${GRAFT_STATIC_PLUGINS} PARENT_SCOPE)

if(PROJECT_IS_TOP_LEVEL OR GRAFT_BUILD_TESTS)
    if(TARGET graft_lua)
        add_subdirectory(arena)
    endif()
    add_subdirectory(platformer)
    add_subdirectory(samples)
endif()
