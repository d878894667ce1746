# The viewer of these tests speaks the protocol of the one version that `./dev test` installs.
find_package(Tracy CONFIG QUIET NO_DEFAULT_PATH
             PATHS ${PROJECT_SOURCE_DIR}/build/conda-forge/tracy-profiler-client)
if(NOT Tracy_FOUND)
    message(WARNING "THE TRACY ADAPTER IS NOT TESTED: './dev test' installs Tracy if it finds "
                    "micromamba")
    return()
endif()

graft_add_plugin(fixture_zoned SOURCES zoned.cpp
                 OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures)
set_target_properties(fixture_zoned PROPERTIES OUTPUT_NAME zoned)
target_link_libraries(fixture_zoned PRIVATE Tracy::TracyClient)

add_executable(graft-tracy-tests loopback.cpp tracy_test.cpp viewer.cpp)
target_link_libraries(graft-tracy-tests PRIVATE test_support Tracy::TracyClient)
set_target_properties(graft-tracy-tests PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(graft-tracy-tests fixture_faulty_v1 fixture_herd_v1 fixture_herd_v2 fixture_zoned)
add_test(NAME Tracy COMMAND graft-tracy-tests)
set_tests_properties(Tracy PROPERTIES
                     ENVIRONMENT "TRACY_NO_SYS_TRACE=1;TRACY_NO_INVARIANT_CHECK=1")
