# find_package(Graft) gives Graft::sdk and graft_add_plugin(), and needs no other library.
# An engine asks for `COMPONENTS host` to get Graft::host as well, which needs spdlog and libdw.

include("${CMAKE_CURRENT_LIST_DIR}/GraftSdkTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/GraftAddPlugin.cmake")

foreach(_graft_component IN LISTS Graft_FIND_COMPONENTS)
    if(_graft_component STREQUAL "host"
       AND EXISTS "${CMAKE_CURRENT_LIST_DIR}/GraftHostTargets.cmake")
        include(CMakeFindDependencyMacro)
        find_dependency(spdlog)
        find_dependency(Threads)
        include("${CMAKE_CURRENT_LIST_DIR}/GraftHostTargets.cmake")
    elseif(NOT _graft_component STREQUAL "sdk" AND Graft_FIND_REQUIRED_${_graft_component})
        set(Graft_FOUND FALSE)
        set(Graft_NOT_FOUND_MESSAGE "This Graft package has no component ${_graft_component}.")
    endif()
endforeach()
