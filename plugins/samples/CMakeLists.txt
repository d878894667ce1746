# One plugin for each feature, each in a directory of its own so that the sandbox can run it alone. A
# test runs each, and compares its log with the comment at the top of its source.
add_custom_target(samples)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    graft_add_plugin(sample_${name} SOURCES ${source}
                     OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/samples/${name})
    set_target_properties(sample_${name} PROPERTIES OUTPUT_NAME ${name})
    add_dependencies(samples sample_${name})
endforeach()

add_subdirectory(languages)
