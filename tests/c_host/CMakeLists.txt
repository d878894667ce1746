# The host's C API, and the unloading of a library that has the host in it.
set(directory ${PROJECT_BINARY_DIR}/tests/fixtures)

add_executable(fixture_module_user module_user.c)
target_include_directories(fixture_module_user PRIVATE
    $<TARGET_PROPERTY:Graft::host_shared,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(fixture_module_user PRIVATE ${CMAKE_DL_LIBS} pthread)
set_target_properties(fixture_module_user PROPERTIES
                      OUTPUT_NAME module_user RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(sanitized) # The libraries take the sanitizers' support for C++ from the program.
    set_target_properties(fixture_module_user PROPERTIES LINKER_LANGUAGE CXX)
endif()

add_library(fixture_closable MODULE closable.cpp)
target_link_libraries(fixture_closable PRIVATE Graft::host)
target_compile_options(fixture_closable PRIVATE -O0)
set_target_properties(fixture_closable PROPERTIES
                      OUTPUT_NAME closable PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${directory})
if(NOT WIN32)
    target_link_options(fixture_closable PRIVATE
                        "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/closable.map")
endif()

# These test what compilers, linkers and CMake do, so another build would only repeat them.
if(NOT WIN32 AND NOT sanitized AND NOT under_qemu)
    set(tool_tests samples_test.cpp symbols_test.cpp)
    find_package(spdlog REQUIRED)
    add_executable(fixture_logging_engine logging_engine.cpp)
    target_link_libraries(fixture_logging_engine PRIVATE Graft::host
                          spdlog::spdlog$<$<BOOL:${with_libcxx}>:_header_only>)
    target_compile_options(fixture_logging_engine PRIVATE -O0 -g0)
    set_target_properties(fixture_logging_engine PROPERTIES
                          OUTPUT_NAME logging_engine RUNTIME_OUTPUT_DIRECTORY ${directory})
    set(tool_targets fixture_logging_engine)
endif()

# A test builds these against the package. Here they only get the warnings and the linter.
add_library(fixture_engine_in_c OBJECT ${PROJECT_SOURCE_DIR}/host/sample/c/engine.c
                                       ${PROJECT_SOURCE_DIR}/host/sample/c/walker.c)
target_link_libraries(fixture_engine_in_c PRIVATE Graft::host_shared)

add_tests(c-host calls_test.cpp misuse_test.cpp tools_test.cpp unloading_test.cpp ${tool_tests})
target_link_libraries(graft-c-host-tests PRIVATE Graft::host_shared Graft::tools)
target_compile_definitions(graft-c-host-tests PRIVATE
                           GRAFT_HOST_SHARED="$<TARGET_FILE:graft_host_shared>")
add_dependencies(graft-c-host-tests fixture_closable fixture_module_user fixture_pinned
                 fixture_runner_v1 fixture_runner_v2 fixture_threaded graft_core ${tool_targets})
# Its tests of the packages install this too.
add_dependencies(graft-main-tests graft_host_shared)
