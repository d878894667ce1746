# What CPack makes of a build: without the host the SDK's archives, and with it the runtime's
# packages, which hold the SDK too.
install(FILES README.md DESTINATION share/doc/graft)
install(DIRECTORY docs DESTINATION share/doc/graft)

set(CPACK_PACKAGE_NAME graft)
set(CPACK_PACKAGE_VENDOR "The Graft project")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)

if(NOT GRAFT_BUILD_HOST)
    set(CPACK_GENERATOR TGZ ZIP)
    set(CPACK_PACKAGE_FILE_NAME graft-sdk-${PROJECT_VERSION})
    include(CPack)
    return()
endif()

# These are compiled into the runtime, and their licences ask for a notice.
foreach(library libboost1.81-dev libcli11-dev libfmt-dev libimgui-dev
                libspdlog-dev libstb-dev nlohmann-json3-dev)
    install(FILES /usr/share/doc/${library}/copyright DESTINATION share/doc/graft/licences
            RENAME ${library}.txt OPTIONAL)
endforeach()

# CMake strips no static library, and their debug information is most of the package.
set(CPACK_STRIP_FILES ON)
if(CMAKE_STRIP)
    install(CODE "set(strip [==[${CMAKE_STRIP}]==])")
    install(CODE [[
        if(CMAKE_INSTALL_DO_STRIP)
            set(archives ${CMAKE_INSTALL_MANIFEST_FILES})
            list(FILTER archives INCLUDE REGEX "[.]a$")
            foreach(archive IN LISTS archives)
                execute_process(COMMAND ${strip} --strip-debug "$ENV{DESTDIR}${archive}"
                                COMMAND_ERROR_IS_FATAL ANY)
            endforeach()
        endif()]])
endif()

string(TOLOWER graft-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}
       CPACK_PACKAGE_FILE_NAME)
if(WIN32)
    set(CPACK_GENERATOR ZIP)
elseif(EXISTS /etc/debian_version)
    set(CPACK_GENERATOR TGZ DEB)
else()
    set(CPACK_GENERATOR TGZ)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The sandbox, the host library, the standard plugins and the SDK.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "cmake (>= 3.25), fonts-dejavu-core, g++, libdw-dev, libgtest-dev, make")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "liblua5.4-dev")
include(CPack)
