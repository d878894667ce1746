include(CMakePackageConfigHelpers)

add_library(graft_sdk INTERFACE)
add_library(Graft::sdk ALIAS graft_sdk)
set_target_properties(graft_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(graft_sdk INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/plugins/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(graft_sdk INTERFACE cxx_std_20)

include(cmake/GraftAddPlugin.cmake)

# The build tree's root is a package too, so that a plugin can be built against it uninstalled.
set(package_files GraftConfig.cmake GraftAddPlugin.cmake plugin_exports.map)
foreach(file IN LISTS package_files)
    configure_file(cmake/${file} ${PROJECT_BINARY_DIR}/${file} COPYONLY)
endforeach()
write_basic_package_version_file(${PROJECT_BINARY_DIR}/GraftConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
export(TARGETS graft_sdk NAMESPACE Graft:: FILE ${PROJECT_BINARY_DIR}/GraftSdkTargets.cmake)

set(GRAFT_PACKAGE_DIR lib/cmake/Graft)
set(GRAFT_PACKAGE_DIR ${GRAFT_PACKAGE_DIR} PARENT_SCOPE)
list(TRANSFORM package_files PREPEND cmake/)
install(FILES ${package_files} ${PROJECT_BINARY_DIR}/GraftConfigVersion.cmake
        DESTINATION ${GRAFT_PACKAGE_DIR})
install(TARGETS graft_sdk EXPORT GraftSdkTargets)
install(EXPORT GraftSdkTargets NAMESPACE Graft:: DESTINATION ${GRAFT_PACKAGE_DIR})
install(DIRECTORY include/graft ../plugins/include/graft TYPE INCLUDE)
install(DIRECTORY template DESTINATION ${CMAKE_INSTALL_DATADIR}/graft)
