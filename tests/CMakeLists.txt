find_package(GTest 1.12 REQUIRED)
find_package(Boost REQUIRED)
include(GoogleTest)

add_subdirectory(fixtures)
if(NOT WIN32)
    find_package(rapidcheck REQUIRED)
    add_subdirectory(bench)
endif()

add_library(test_support STATIC
    support/${GRAFT_SYSTEM}/process.cpp
    support/${GRAFT_SYSTEM}/this_process.cpp
    support/backtraces.cpp
    support/checks.cpp
    support/pilot.cpp
    support/process.cpp
    support/scratch.cpp
    support/stage.cpp)
graft_unite_folders(test_support)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC Graft::host GTest::gtest_main)
list(JOIN GRAFT_WARNINGS " " warnings)
string(REGEX MATCH "-fsanitize=" sanitized "${CMAKE_CXX_FLAGS}")
string(REGEX MATCH "-fsanitize=thread" thread_sanitized "${CMAKE_CXX_FLAGS}")
target_compile_definitions(test_support PUBLIC
    GRAFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    GRAFT_BINARY_DIR="${PROJECT_BINARY_DIR}"
    GRAFT_SUFFIX="${CMAKE_SHARED_MODULE_SUFFIX}"
    GRAFT_PROGRAM_SUFFIX="${CMAKE_EXECUTABLE_SUFFIX}"
    GRAFT_CMAKE="${CMAKE_COMMAND}"
    GRAFT_C_COMPILER="${CMAKE_C_COMPILER}"
    GRAFT_CXX_COMPILER="${CMAKE_CXX_COMPILER}"
    GRAFT_CXX_FLAGS="${CMAKE_CXX_FLAGS}"
    GRAFT_WARNINGS="${warnings}"
    GRAFT_HAS_OTHER_CXX=$<BOOL:${GRAFT_OTHER_CXX}>
    GRAFT_HAS_ARENA=$<TARGET_EXISTS:arena>
    GRAFT_HAS_RUST=$<TARGET_EXISTS:battery_rs>
    GRAFT_SANITIZED=$<BOOL:${sanitized}>
    GRAFT_THREAD_SANITIZED=$<BOOL:${thread_sanitized}>
    VERSION=1) # Of the fixtures' headers.
# Optimising the tests themselves would double the time of a build. Only a fuzzer gains by it.
if(NOT CMAKE_CXX_FLAGS_DEBUG MATCHES "-fsanitize=fuzzer")
    target_compile_options(test_support PUBLIC -O0)
endif()
if(MINGW)
    target_compile_options(test_support PUBLIC -g1) # For the lines of backtraces.
endif()

# add_tests(<label> <source>...) builds graft-<label>-tests.
function(add_tests label)
    set(target graft-${label}-tests)
    add_executable(${target} ${ARGN})
    graft_unite_folders(${target})
    target_link_libraries(${target} PRIVATE test_support)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                         PROPERTIES LABELS ${label})
endfunction()

if(WIN32)
    add_subdirectory(windows)
    set(system_tests windows/build_test.cpp windows/files_test.cpp)
else()
    # These run the tools of Linux, or need RapidCheck, which Debian does not have for Windows.
    set(system_tests
        host/modules/links_test.cpp
        host/modules/writers_test.cpp
        layout/dev_test.cpp
        layout/includes_test.cpp
        lifecycle/model.cpp
        lifecycle/property_test.cpp
        migration/edit_history.cpp
        migration/history_property_test.cpp
        migration/inventor.cpp
        migration/model.cpp
        migration/property_test.cpp
        sandbox/build_test.cpp
        sandbox/debugger_test.cpp
        sdk/compile_test.cpp
        sdk/package_test.cpp)
    set(spatial_properties plugins/spatial_property_test.cpp)
    set(properties rapidcheck)
    if(NOT sanitized) # Such a build is not one to package.
        list(APPEND system_tests sdk/distribution_test.cpp)
    endif()
endif()

add_tests(main
    host/bridge/assets_test.cpp
    host/bridge/bad_arguments_test.cpp
    host/bridge/description_test.cpp
    host/bridge/descriptors_test.cpp
    host/bridge/fields_test.cpp
    host/bridge/get_many_test.cpp
    host/bridge/names_test.cpp
    host/bridge/registrar_test.cpp
    host/bridge/services_test.cpp
    host/bridge/world_api_test.cpp
    host/dispatch/activity_test.cpp
    host/dispatch/attached_test.cpp
    host/dispatch/backlog_test.cpp
    host/dispatch/builder_test.cpp
    host/dispatch/clock_test.cpp
    host/dispatch/contacts_test.cpp
    host/dispatch/creation_test.cpp
    host/dispatch/edits_test.cpp
    host/dispatch/exceptions_test.cpp
    host/dispatch/faults_test.cpp
    host/dispatch/fragile_values_test.cpp
    host/dispatch/frame_test.cpp
    host/dispatch/layers_test.cpp
    host/dispatch/messages_test.cpp
    host/dispatch/observers_test.cpp
    host/dispatch/pools_test.cpp
    host/dispatch/queries_test.cpp
    host/dispatch/scripts_test.cpp
    host/dispatch/short_cuts_test.cpp
    host/dispatch/swarms_test.cpp
    host/dispatch/teardown_test.cpp
    host/dispatch/ticker_test.cpp
    host/dispatch/timers_test.cpp
    host/dispatch/validation_test.cpp
    host/modules/check_folders_test.cpp
    host/modules/dependencies_test.cpp
    host/modules/intake_test.cpp
    host/modules/probe_test.cpp
    host/modules/reload_test.cpp
    host/modules/report_test.cpp
    host/modules/sabotage_test.cpp
    host/modules/service_changes_test.cpp
    host/modules/shared_types_test.cpp
    host/modules/toolchains_test.cpp
    host/modules/unload_test.cpp
    host/modules/watcher_test.cpp
    host/persist/damage_test.cpp
    host/persist/difference_test.cpp
    host/persist/edited_save_test.cpp
    host/persist/hash_test.cpp
    host/persist/prefabs_test.cpp
    host/persist/recording_test.cpp
    host/persist/save_test.cpp
    host/persist/scene_edit_test.cpp
    host/persist/scene_matching_test.cpp
    host/persist/scene_refusals_test.cpp
    host/persist/scene_test.cpp
    host/persist/scene_text_test.cpp
    host/runtime/embedding_test.cpp
    host/runtime/history_test.cpp
    host/runtime/limits_test.cpp
    host/runtime/misuse_test.cpp
    host/runtime/outputs_test.cpp
    host/runtime/replay_test.cpp
    host/runtime/resume_test.cpp
    host/runtime/visits_test.cpp
    host/runtime/survey_test.cpp
    host/runtime/test_world_test.cpp
    host/schema/entries_test.cpp
    host/schema/late_rename_test.cpp
    host/schema/migration_test.cpp
    host/schema/moves_test.cpp
    host/schema/nested_parking_test.cpp
    host/schema/parking_test.cpp
    host/schema/plain_migration_test.cpp
    host/schema/shedding_test.cpp
    host/schema/tidying_test.cpp
    host/schema/values_test.cpp
    host/schema/versions_test.cpp
    host/world/compaction_test.cpp
    host/world/leftovers_test.cpp
    host/world/rows_test.cpp
    plugins/languages_test.cpp
    plugins/samples_test.cpp
    sandbox/check_test.cpp
    sandbox/console_test.cpp
    sandbox/faults_test.cpp
    sandbox/new_test.cpp
    sandbox/options_test.cpp
    sandbox/outputs_test.cpp
    sandbox/play_test.cpp
    sandbox/profile_test.cpp
    sandbox/run_test.cpp
    sandbox/saves_test.cpp
    sandbox/scene_agreement_test.cpp
    sandbox/scene_authoring_test.cpp
    sandbox/scene_saving_test.cpp
    sandbox/verify_test.cpp
    sdk/ownership_test.cpp
    sdk/row_loop_test.cpp
    sdk/shipping_test.cpp
    sdk/world_test.cpp
    ${system_tests})
target_link_libraries(graft-main-tests PRIVATE Boost::headers fixture_backstage ${properties})
add_dependencies(graft-main-tests fixtures graft-sandbox samples standard-plugins)

if(TARGET graft_physics)
    list(APPEND optional_tests plugins/physics_test.cpp)
endif()
if(TARGET graft_lua)
    list(APPEND optional_tests
         plugins/lua_data_test.cpp plugins/lua_file_values_test.cpp plugins/lua_library_test.cpp
         plugins/lua_limits_test.cpp plugins/lua_test.cpp plugins/lua_world_test.cpp)
endif()
if(TARGET arena)
    list(APPEND optional_tests plugins/arena_test.cpp)
    set(demo arena enemies)
endif()
add_tests(standard
    plugins/animation_test.cpp
    plugins/core_test.cpp
    plugins/loading_test.cpp
    plugins/spatial_test.cpp
    ${spatial_properties}
    ${optional_tests})
target_link_libraries(graft-standard-tests PRIVATE ${properties})
if(TARGET graft_lua) # To compare with Lua's own library.
    target_include_directories(graft-standard-tests SYSTEM PRIVATE ${GRAFT_LUA_HEADERS})
    target_link_libraries(graft-standard-tests PRIVATE ${GRAFT_LUA_LIBRARY})
endif()
add_dependencies(graft-standard-tests fixture_witness fixture_seekers graft-sandbox standard-plugins
                 ${demo})

if(GRAFT_HAS_WINDOW AND TARGET arena)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(GRAFT_DESKTOP REQUIRED IMPORTED_TARGET stb xcb)
    add_tests(window
        window/arena_test.cpp window/desktop.cpp window/panels_test.cpp window/screenshot_test.cpp)
    target_link_libraries(graft-window-tests PRIVATE PkgConfig::GRAFT_DESKTOP)
    add_dependencies(graft-window-tests fixture_witness graft-sandbox arena enemies)
endif()

# On their own, so that the `thread` preset has little to build.
add_tests(thread
    host/dispatch/parallel_test.cpp
    host/dispatch/worker_faults_test.cpp
    host/runtime/threads_test.cpp
    plugins/spatial_threads_test.cpp)
add_dependencies(graft-thread-tests fixture_beats fixture_caller fixture_faulty_v1 fixture_flock_v1
                 fixture_flock_v2 fixture_seekers fixture_witness graft_core graft_spatial)

# On their own, because they replace operator new, which on Windows would not reach the DLLs.
if(NOT WIN32)
    add_tests(allocation
        host/dispatch/allocation_test.cpp
        host/modules/endurance_test.cpp
        host/modules/out_of_memory_test.cpp
        support/counted_heap.cpp)
    add_dependencies(graft-allocation-tests fixtures)
endif()

graft_add_test(graft-template-tests SOURCES ../sdk/template/game_test.cpp PLUGINS fixture_template)
target_compile_options(graft-template-tests PRIVATE -O0)

add_subdirectory(frozen)

if(NOT WIN32)
    add_subdirectory(docs)
    add_subdirectory(fuzz)
    if(TARGET arena)
        add_subdirectory(soak)
    endif()
endif()
