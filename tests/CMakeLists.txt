find_package(GTest 1.12 REQUIRED)
include(GoogleTest)

add_subdirectory(fixtures)
add_subdirectory(bench)

add_executable(graft-tests
    host/bridge/description_test.cpp
    host/bridge/world_api_test.cpp
    host/dispatch/activity_test.cpp
    host/dispatch/creation_test.cpp
    host/dispatch/edits_test.cpp
    host/dispatch/exceptions_test.cpp
    host/dispatch/messages_test.cpp
    host/dispatch/teardown_test.cpp
    host/dispatch/ticker_test.cpp
    host/modules/dependencies_test.cpp
    host/modules/intake_test.cpp
    host/modules/reload_test.cpp
    host/modules/unload_test.cpp
    host/modules/watcher_test.cpp
    host/persist/hash_test.cpp
    host/persist/scene_test.cpp
    host/schema/migration_test.cpp
    host/schema/values_test.cpp
    layout/dev_test.cpp
    layout/includes_test.cpp
    sandbox/console_test.cpp
    sandbox/run_test.cpp
    sdk/compile_test.cpp
    sdk/package_test.cpp
    sdk/world_test.cpp
    support/checks.cpp
    support/process.cpp
    support/scratch.cpp
    support/stage.cpp)
target_include_directories(graft-tests PRIVATE .)
target_link_libraries(graft-tests PRIVATE Graft::host GTest::gtest_main)
list(JOIN GRAFT_WARNINGS " " warnings)
target_compile_definitions(graft-tests PRIVATE
    GRAFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    GRAFT_BINARY_DIR="${PROJECT_BINARY_DIR}"
    GRAFT_CMAKE="${CMAKE_COMMAND}"
    GRAFT_C_COMPILER="${CMAKE_C_COMPILER}"
    GRAFT_CXX_COMPILER="${CMAKE_CXX_COMPILER}"
    GRAFT_CXX_FLAGS="${CMAKE_CXX_FLAGS}"
    GRAFT_WARNINGS="${warnings}"
    VERSION=1) # Of the fixtures' headers.
# Optimising the tests themselves would double the time of a build, and gain nothing.
target_compile_options(graft-tests PRIVATE -O0)
set_target_properties(graft-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(graft-tests fixtures graft-sandbox arena announcer)

gtest_discover_tests(graft-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
