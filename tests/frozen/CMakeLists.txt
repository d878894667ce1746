# add_frozen(<folder> <name> <sources> [<definition>...]) builds a plugin of release 1.0.0. In a
# folder `today…` it gets this tree's headers, and in any other those of that release.
function(add_frozen folder name sources)
    set(target frozen_${folder}_${name})
    list(TRANSFORM sources PREPEND abi1/)
    graft_add_plugin(${target} SOURCES ${sources}
                     OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} C_STANDARD 11 C_EXTENSIONS OFF)
    target_compile_definitions(${target} PRIVATE ${ARGN})
    if(NOT folder MATCHES "^today")
        set_target_properties(${target} PROPERTIES LINK_LIBRARIES "")
        target_include_directories(${target} PRIVATE abi1/include)
    elseif(NOT MSVC) # They cannot name the members that structs have gained since.
        target_compile_options(${target} PRIVATE -Wno-missing-field-initializers)
    endif()
    add_dependencies(graft-frozen-tests ${target})
endfunction()

if(NOT WIN32) # These run the C compiler.
    set(header_tests declarations.cpp growth_test.cpp layout_test.cpp)
    # A test builds it against older headers. Here it only gets the warnings and the linter.
    add_library(frozen_modest OBJECT modest.c)
    target_link_libraries(frozen_modest PRIVATE Graft::sdk)
endif()
add_tests(frozen released_test.cpp ${header_tests})
add_dependencies(graft-frozen-tests graft-sandbox standard-plugins)

foreach(folder released today)
    add_frozen(${folder} clerk "clerk.c;tour.c")
    add_frozen(${folder} steward steward.cpp)
endforeach()
add_frozen(resigning clerk "clerk.c;tour.c" CLERK_RESIGNS)
add_frozen(standard patron patron.cpp)
add_frozen(today_standard patron patron.cpp)

add_library(frozen_engine OBJECT abi1/engine/engine.cpp abi1/engine/game_test.cpp)
target_link_libraries(frozen_engine PRIVATE test_support)
