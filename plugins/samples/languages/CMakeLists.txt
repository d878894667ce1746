# One plugin in three languages. Each is built as `battery` in a folder of its own, so a copy of one
# over another is a reload.
set(directory ${PROJECT_BINARY_DIR}/samples/languages)
foreach(language c cpp)
    graft_add_plugin(battery_${language} SOURCES battery.${language}
                     OUTPUT_DIRECTORY ${directory}/${language})
    set_target_properties(battery_${language} PROPERTIES
                          OUTPUT_NAME battery C_STANDARD 11 C_EXTENSIONS OFF)
    add_dependencies(samples battery_${language})
endforeach()

if(NOT CMAKE_CROSSCOMPILING)
    find_program(GRAFT_RUSTC rustc)
endif()
if(NOT GRAFT_RUSTC)
    message(STATUS "Graft: without rustc for this target, the sample in Rust is skipped")
    return()
endif()
set(library ${directory}/rs/battery${CMAKE_SHARED_MODULE_SUFFIX})
add_custom_command(OUTPUT ${library}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${directory}/rs
    COMMAND ${GRAFT_RUSTC} --edition 2021 --crate-type cdylib -C panic=abort -O -g
            $<$<BOOL:${CMAKE_COMPILE_WARNING_AS_ERROR}>:-Dwarnings>
            ${CMAKE_CURRENT_SOURCE_DIR}/battery.rs -o ${library}
    DEPENDS battery.rs graft.rs
    VERBATIM COMMAND_EXPAND_LISTS)
add_custom_target(battery_rs ALL DEPENDS ${library})
add_dependencies(samples battery_rs)
