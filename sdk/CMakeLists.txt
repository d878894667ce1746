include(CMakePackageConfigHelpers)

add_library(graft_sdk INTERFACE)
add_library(Graft::sdk ALIAS graft_sdk)
set_target_properties(graft_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(graft_sdk INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/plugins/include>
    $<INSTALL_INTERFACE:include>)
target_compile_features(graft_sdk INTERFACE cxx_std_20)
# GRAFT_TYPE needs the preprocessor of the standard.
target_compile_options(graft_sdk INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/Zc:preprocessor /utf-8>)

include(cmake/GraftAddPlugin.cmake)
include(cmake/GraftPrograms.cmake)

# The build tree's root is a package too, so that a plugin can be built against it uninstalled.
set(package_files GraftConfig.cmake GraftAddPlugin.cmake GraftPrograms.cmake plugin_exports.map
                  seal.cmake)
foreach(file IN LISTS package_files)
    configure_file(cmake/${file} ${PROJECT_BINARY_DIR}/${file} COPYONLY)
endforeach()
write_basic_package_version_file(${PROJECT_BINARY_DIR}/GraftConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
export(TARGETS graft_sdk NAMESPACE Graft:: FILE ${PROJECT_BINARY_DIR}/GraftSdkTargets.cmake)

# For `graft-sandbox new`.
set(starter_files .gitignore CMakeLists.txt game.cpp game_test.cpp graft.json scene.json)
list(TRANSFORM starter_files PREPEND template/)
foreach(file IN LISTS starter_files)
    configure_file(${file} ${PROJECT_BINARY_DIR}/share/graft/${file} COPYONLY)
endforeach()

if(GRAFT_INSTALL)
    list(TRANSFORM package_files PREPEND cmake/)
    install(FILES ${package_files} ${PROJECT_BINARY_DIR}/GraftConfigVersion.cmake
            DESTINATION ${GRAFT_PACKAGE_DIR})
    install(TARGETS graft_sdk EXPORT GraftSdkTargets)
    install(EXPORT GraftSdkTargets NAMESPACE Graft:: DESTINATION ${GRAFT_PACKAGE_DIR})
    install(DIRECTORY include/graft ../plugins/include/graft DESTINATION include)
    install(FILES ${starter_files} DESTINATION share/graft/template)
    install(DIRECTORY ../plugins/samples DESTINATION share/graft PATTERN CMakeLists.txt EXCLUDE)
    configure_file(cmake/graft.pc.in graft.pc @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/graft.pc DESTINATION share/pkgconfig)
endif()
