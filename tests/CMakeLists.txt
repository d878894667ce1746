string(REGEX MATCH "qemu" under_qemu "${CMAKE_CROSSCOMPILING_EMULATOR}")

# Somebody who only wants to play the demo need not have these.
macro(find_for_tests package version lost packages)
    find_package(${package} ${version} QUIET)
    if(NOT ${package}_FOUND)
        graft_note_missing("${package} ${version}" "${lost}" "${packages}" GRAFT_BUILD_TESTS)
    endif()
endmacro()
find_for_tests(GTest 1.12 "the tests and the benchmarks"
               "libgtest-dev and libgmock-dev (Debian), gtest (conda-forge, vcpkg)")
find_for_tests(glm "" "the tests and the benchmarks" "libglm-dev (Debian), glm (conda-forge, vcpkg)")
if(NOT WIN32)
    find_for_tests(rapidcheck "" "the property tests"
                   "librapidcheck-dev (Debian), rapidcheck (conda-forge, vcpkg)")
endif()
if(NOT WIN32 AND NOT under_qemu)
    find_for_tests(benchmark 1.7 "the benchmarks"
                   "libbenchmark-dev (Debian), benchmark (conda-forge, vcpkg)")
endif()
if(NOT GTest_FOUND OR NOT glm_FOUND)
    return()
endif()
find_package(Boost REQUIRED)
include(GoogleTest)

string(REGEX MATCH "-fsanitize=" sanitized "${CMAKE_CXX_FLAGS}")
string(REGEX MATCH "-fsanitize=thread" thread_sanitized "${CMAKE_CXX_FLAGS}")
string(REGEX MATCH "-stdlib=libc[+][+]" with_libcxx "${CMAKE_CXX_FLAGS}")

add_subdirectory(fixtures)
if(benchmark_FOUND AND NOT sanitized)
    add_subdirectory(bench)
endif()

graft_find_sources(sources support/*.cpp support/${GRAFT_SYSTEM}/*.cpp)
list(REMOVE_ITEM sources support/counted_heap.cpp)
add_library(test_support STATIC ${sources})
graft_unite(test_support "/${GRAFT_SYSTEM}/")
# The tools' own folder is for their socket, which lets a test misbehave at either end of a link.
target_include_directories(test_support PUBLIC . ../host/tools/src)
target_link_libraries(test_support PUBLIC Graft::tools GTest::gtest_main)
list(JOIN GRAFT_WARNINGS " " warnings)
target_compile_definitions(test_support PUBLIC
    GRAFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    GRAFT_BINARY_DIR="${PROJECT_BINARY_DIR}"
    GRAFT_SUFFIX="${CMAKE_SHARED_MODULE_SUFFIX}"
    GRAFT_PROGRAM_SUFFIX="${CMAKE_EXECUTABLE_SUFFIX}"
    GRAFT_CMAKE="${CMAKE_COMMAND}"
    GRAFT_OBJCOPY="${CMAKE_OBJCOPY}"
    GRAFT_C_COMPILER="${CMAKE_C_COMPILER}"
    GRAFT_CXX_COMPILER="${CMAKE_CXX_COMPILER}"
    GRAFT_CXX_FLAGS="${CMAKE_CXX_FLAGS}"
    GRAFT_WARNINGS="${warnings}"
    GRAFT_HAS_OTHER_CXX=$<BOOL:${GRAFT_OTHER_CXX}>
    GRAFT_OTHER_CXX="${GRAFT_OTHER_CXX}"
    GRAFT_HAS_ARENA=$<TARGET_EXISTS:arena>
    GRAFT_HAS_RUST=$<TARGET_EXISTS:battery_rs>
    GRAFT_SANITIZED=$<BOOL:${sanitized}>
    GRAFT_THREAD_SANITIZED=$<BOOL:${thread_sanitized}>
    GRAFT_UNDER_QEMU=$<BOOL:${under_qemu}>
    VERSION=1) # Of the fixtures' headers.
# Optimising the tests themselves would double the time of a build. Only a fuzzer gains by it.
if(NOT CMAKE_CXX_FLAGS_DEBUG MATCHES "-fsanitize=fuzzer")
    target_compile_options(test_support PUBLIC -O0)
endif()
# Backtraces need only the lines. Under Wine, reading even those costs each fault too much time.
if(sanitized OR (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT WIN32))
    target_compile_options(test_support PUBLIC -g1)
endif()

# add_tests(<label> <source>...) builds graft-<label>-tests. The variable groups_of_<label> may hold
# patterns for graft_unite().
function(add_tests label)
    set(target graft-${label}-tests)
    add_executable(${target} ${ARGN})
    graft_unite(${target} ${groups_of_${label}})
    target_link_libraries(${target} PRIVATE test_support)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                         PROPERTIES LABELS ${label})
endfunction()

# On their own, so that the `thread` preset has little to build.
set(thread_tests
    host/api/servers_test.cpp
    host/api/threads_test.cpp
    host/guard/worker_faults_test.cpp
    host/render/render_threads_test.cpp
    host/tick/parallel_test.cpp
    plugins/spatial_threads_test.cpp
    tools/link_test.cpp)
# On their own, because they replace operator new, which on Windows would not reach the DLLs.
set(allocation_tests
    host/api/starved_world_test.cpp
    host/reload/endurance_test.cpp
    host/reload/out_of_memory_test.cpp
    host/reload/relinking_memory_test.cpp
    host/render/starved_feed_test.cpp
    host/world/allocation_test.cpp)
set(sample_tests plugins/languages_test.cpp plugins/samples_test.cpp)

graft_find_sources(main_tests host/*/*.cpp layout/*.cpp sandbox/*.cpp sdk/*.cpp tools/*.cpp)
list(APPEND main_tests ${sample_tests})
list(REMOVE_ITEM main_tests ${thread_tests} ${allocation_tests})
graft_find_sources(standard_tests plugins/*.cpp)
list(REMOVE_ITEM standard_tests ${thread_tests} ${sample_tests})

# These test what compilers, linkers and CMake do, so another build would only repeat them.
if(WIN32 OR sanitized OR under_qemu)
    list(REMOVE_ITEM main_tests
         host/os/writers_test.cpp
         layout/dev_test.cpp
         layout/includes_test.cpp
         layout/missing_libraries_test.cpp
         sdk/distribution_test.cpp
         sdk/macros_test.cpp
         sdk/package_test.cpp)
endif()
if(under_qemu)
    list(REMOVE_ITEM main_tests
         sandbox/build_errors_test.cpp # It reads what the build machine's linkers say.
         sandbox/debugger_test.cpp # qemu-user lets no debugger trace a program.
         sdk/compile_test.cpp) # It only reads what the compiler says.
endif()
if(WIN32)
    add_subdirectory(windows)
    graft_find_sources(windows_tests windows/*.cpp)
    list(APPEND main_tests ${windows_tests})
    # These run the tools of Linux.
    list(REMOVE_ITEM main_tests
         host/guard/third_party_test.cpp
         host/reload/links_test.cpp
         host/save/save_file_test.cpp
         sandbox/build_errors_test.cpp
         sandbox/build_test.cpp
         sandbox/schema_test.cpp
         sandbox/debugger_test.cpp
         sandbox/fault_setups_test.cpp
         sdk/compile_test.cpp)
endif()
if(rapidcheck_FOUND)
    set(properties rapidcheck)
else()
    foreach(tests main_tests standard_tests)
        list(FILTER ${tests} EXCLUDE REGEX "(property_test|/edit_history|/inventor|/model)\\.cpp")
    endforeach()
endif()

set(groups_of_main
    "^host/(abi|events|invoke|lifecycle|storage|tick|world)/"
    "^host/(catalog|guard|migration|os|reload|types)/"
    "^host/"
    "^windows/") # These include the system's headers, with their macros.
if(MINGW) # This one expects its own line in an error.
    set_source_files_properties(host/abi/description_test.cpp PROPERTIES COMPILE_OPTIONS -g1)
endif()
# Its namespace graft::tools would hide the namespace of the fixture `tools`.
set_source_files_properties(host/api/without_tracy_test.cpp PROPERTIES
                            SKIP_UNITY_BUILD_INCLUSION ON)
add_tests(main ${main_tests})
target_link_libraries(graft-main-tests PRIVATE Boost::headers fixture_backstage ${properties})
if(NOT WIN32) # With the older tag, plugins too would search the folder of the fixtures.
    target_link_options(graft-main-tests PRIVATE LINKER:--enable-new-dtags)
endif()
add_dependencies(graft-main-tests fixtures graft-sandbox samples standard-plugins)

# The guard and the loader once more, on a processor that checks the signatures of return addresses,
# and with the largest pages that ARM64 has.
if(under_qemu)
    add_test(NAME Arm64.WithSignedReturns COMMAND graft-main-tests
             "--gtest_filter=*EachFault*:*EachHang*:Crash.*:Watchdog.*:*ThreadInRetiredCode.Keeps*")
    set_tests_properties(Arm64.WithSignedReturns PROPERTIES
                         ENVIRONMENT QEMU_CPU=max,pauth-impdef=on,sve=off,sme=off)
    # With such pages qemu hides the stack and some variables, so no overflow or search is tested.
    add_test(NAME Arm64.WithLargePages COMMAND graft-main-tests
             "--gtest_filter=Crash.*:CrashOfOldCode.*:RetiredCode.WithNoUsers*")
    set_tests_properties(Arm64.WithLargePages PROPERTIES ENVIRONMENT QEMU_PAGESIZE=65536)
endif()

set(demos platformer)
if(NOT TARGET graft_lua)
    list(FILTER standard_tests EXCLUDE REGEX "^plugins/lua_")
endif()
if(TARGET arena)
    list(APPEND demos arena enemies)
else()
    list(REMOVE_ITEM standard_tests plugins/arena_test.cpp)
endif()
add_subdirectory(portability)
add_tests(standard ${standard_tests} portability/characters_test.cpp
          portability/pinned_hashes_test.cpp)
target_link_libraries(graft-standard-tests PRIVATE ${properties})
if(TARGET graft_lua) # To compare with Lua's own library.
    target_include_directories(graft-standard-tests SYSTEM PRIVATE ${GRAFT_LUA_HEADERS})
    target_link_libraries(graft-standard-tests PRIVATE ${GRAFT_LUA_LIBRARY})
endif()
add_dependencies(graft-standard-tests fixture_witness fixture_seekers fixture_skills_v1
                 fixture_everyday_v1 graft-sandbox standard-plugins tumbler ${demos})

if(GRAFT_HAS_WINDOW AND TARGET arena AND NOT WIN32)
    find_path(GRAFT_XCB_HEADERS xcb/xcb.h)
    find_library(GRAFT_XCB_LIBRARY xcb)
    if(GRAFT_XCB_HEADERS AND GRAFT_XCB_LIBRARY)
        set(tests_window ON)
    else()
        graft_note_missing(XCB "the window's tests"
                           "libxcb1-dev (Debian), libxcb (conda-forge)" GRAFT_BUILD_TESTS)
    endif()
endif()
if(tests_window)
    add_tests(window
        window/arena_test.cpp window/controls_test.cpp window/desktop.cpp window/layout_test.cpp
        window/media_files.cpp window/panels_test.cpp window/past_test.cpp
        window/platformer_test.cpp window/screenshot_test.cpp window/sound_test.cpp
        window/sprites_test.cpp window/attach_test.cpp window/engine_test.cpp
        window/typing_test.cpp panels/context_test.cpp)
    target_link_libraries(graft-window-tests PRIVATE graft_sandbox_panels)
    add_subdirectory(panels)
    target_compile_definitions(graft-window-tests PRIVATE
                               GRAFT_HAS_SOUND=$<BOOL:${GRAFT_HAS_SOUND}>)
    target_include_directories(graft-window-tests SYSTEM PRIVATE ${GRAFT_XCB_HEADERS})
    target_link_libraries(graft-window-tests PRIVATE graft_window_libraries ${GRAFT_XCB_LIBRARY})
    add_dependencies(graft-window-tests fixtures graft-sandbox arena
                     enemies platformer)
endif()

add_tests(thread ${thread_tests})
add_dependencies(graft-thread-tests fixture_beats fixture_caller fixture_faulty_v1 fixture_flock_v1
                 fixture_flock_v2 fixture_saboteur_v1 fixture_seekers fixture_witness graft_core
                 graft_spatial)

if(NOT WIN32)
    add_tests(allocation ${allocation_tests} support/counted_heap.cpp)
    add_dependencies(graft-allocation-tests fixtures)
endif()

graft_add_test(graft-template-tests SOURCES ../sdk/template/game_test.cpp PLUGINS fixture_template)
target_compile_options(graft-template-tests PRIVATE -O0)

add_subdirectory(frozen)
add_subdirectory(c_host)

if(NOT WIN32)
    # These compile the manual's code, and use libraries that are built for the build machine.
    if(NOT sanitized AND NOT under_qemu)
        add_subdirectory(docs)
        add_subdirectory(tracy)
    endif()
    # prepare-arm64 builds it for two processors. Here it only gets the warnings and the linter.
    add_library(fixture_through_qemu OBJECT portability/through_qemu.c)
    target_compile_definitions(fixture_through_qemu PRIVATE _GNU_SOURCE)
    add_subdirectory(fuzz)
    if(TARGET arena)
        add_subdirectory(soak)
    endif()
endif()
