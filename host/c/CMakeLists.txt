# libgraft_host: the C API around the objects of the static host and the tools.
graft_find_sources(sources *.cpp)
add_library(graft_host_shared SHARED ${sources})
graft_unite(graft_host_shared)
add_library(Graft::host_shared ALIAS graft_host_shared)
set_target_properties(graft_host_shared PROPERTIES
    EXPORT_NAME host_shared OUTPUT_NAME graft_host DEFINE_SYMBOL GRAFT_DETAIL_BUILDS_HOST
    VERSION ${PROJECT_VERSION} SOVERSION 1 # The API only grows.
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib$<0:>
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_options(graft_host_shared PRIVATE ${GRAFT_HOST_OPTIONS})
target_link_libraries(graft_host_shared PRIVATE graft_host graft_tools)
# Not Graft::sdk, which asks for C++.
target_include_directories(graft_host_shared INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/host/include>
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sdk/include>
    $<INSTALL_INTERFACE:include>)

if(WIN32)
    # Under MSVC the import library would have the name of the static host.
    set_target_properties(graft_host_shared PROPERTIES
                          PREFIX "" ARCHIVE_OUTPUT_NAME graft_host_shared)
else()
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    target_link_options(graft_host_shared PRIVATE "LINKER:--version-script=${exports}")
    set_target_properties(graft_host_shared PROPERTIES LINK_DEPENDS ${exports})
endif()

# A file of its own, so that a project can take it without what the static host needs.
export(TARGETS graft_host_shared NAMESPACE Graft::
       FILE ${PROJECT_BINARY_DIR}/GraftHostSharedTargets.cmake)
if(GRAFT_INSTALL)
    install(TARGETS graft_host_shared EXPORT GraftHostSharedTargets
            RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
    install(EXPORT GraftHostSharedTargets NAMESPACE Graft:: DESTINATION ${GRAFT_PACKAGE_DIR})
endif()
