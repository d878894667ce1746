add_executable(graft-soak holdings.cpp mishaps.cpp reloads.cpp soak.cpp)
graft_unite(graft-soak)
target_link_libraries(graft-soak PRIVATE test_support)
set_target_properties(graft-soak PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(graft-soak graft-sandbox arena enemies fixture_faulty_v1 fixture_faulty_v2
                 fixture_future_abi fixture_narrowed_v1 fixture_narrowed_v2 fixture_not_a_plugin
                 fixture_saboteur_v1 fixture_unresolved)
