# find_package(Graft) gives Graft::sdk and graft_add_plugin(), and needs no other library.
#
# The component `host` adds Graft::host, Graft::sandbox and the static standard plugins. It comes
# with the runtime package, and on Linux needs the development files of libdw.
# The component `tools` is the same, and names Graft::tools and Graft::panels.
#
# The component `host_shared` adds Graft::host_shared, the C API. It comes with the runtime package
# too, and needs no development files and no C++ compiler.

include("${CMAKE_CURRENT_LIST_DIR}/GraftSdkTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/GraftAddPlugin.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/GraftPrograms.cmake")

foreach(_graft_component IN LISTS Graft_FIND_COMPONENTS)
    set(_graft_problem "")
    if(NOT _graft_component MATCHES "^(sdk|host|host_shared|tools)$")
        set(_graft_problem
            "Graft has no component ${_graft_component}, only sdk, host, host_shared and tools.")
    elseif(_graft_component STREQUAL "host_shared")
        include("${CMAKE_CURRENT_LIST_DIR}/GraftHostSharedTargets.cmake" OPTIONAL)
        if(NOT TARGET Graft::host_shared)
            set(_graft_problem "This is the SDK alone. The host comes with the runtime package.")
        endif()
    elseif(_graft_component MATCHES "^(host|tools)$")
        find_package(Threads QUIET)
        find_library(GRAFT_DW_LIBRARY dw)
        if(NOT EXISTS "${CMAKE_CURRENT_LIST_DIR}/GraftHostTargets.cmake")
            set(_graft_problem "This is the SDK alone. The host comes with the runtime package.")
        elseif(NOT Threads_FOUND OR NOT (WIN32 OR GRAFT_DW_LIBRARY))
            set(_graft_problem "The host needs libdw (libdw-dev).")
        else()
            include("${CMAKE_CURRENT_LIST_DIR}/GraftHostTargets.cmake")
        endif()
    endif()

    set(Graft_${_graft_component}_FOUND TRUE)
    if(_graft_problem)
        set(Graft_${_graft_component}_FOUND FALSE)
        if(Graft_FIND_REQUIRED_${_graft_component})
            set(Graft_FOUND FALSE)
            set(Graft_NOT_FOUND_MESSAGE "${_graft_problem}")
        endif()
    endif()
endforeach()
