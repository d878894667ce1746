add_tests(docs code_test.cpp debugging_test.cpp libraries_test.cpp pages.cpp reference_test.cpp
          tutorial_page.cpp tutorial_test.cpp ../frozen/declarations.cpp)
add_dependencies(graft-docs-tests graft-sandbox standard-plugins fixture_game graft_host_shared)
