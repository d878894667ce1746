add_library(fuzz_targets STATIC
    arguments.cpp calls.cpp console_lines.cpp descriptors.cpp replies.cpp rig.cpp saves.cpp
    scripts.cpp targets.cpp texts.cpp zoo.cpp)
graft_unite(fuzz_targets)
target_link_libraries(fuzz_targets PUBLIC test_support
                      PRIVATE Boost::headers ${CMAKE_DL_LIBS})
add_dependencies(fuzz_targets fixture_kinds_v1 standard-plugins)

add_tests(corpus corpus_test.cpp)
target_link_libraries(graft-corpus-tests PRIVATE fuzz_targets)

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND NOT with_libcxx) # libFuzzer is built for libstdc++.
    add_executable(graft-fuzz main.cpp)
    target_link_libraries(graft-fuzz PRIVATE fuzz_targets)
    target_link_options(graft-fuzz PRIVATE -fsanitize=fuzzer)
    set_target_properties(graft-fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
