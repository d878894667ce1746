# Answers find_package in a cross build. These libraries are installed for the build machine only,
# but all of them work as headers alone, and GoogleTest comes as source. Others are sought as usual.

# /usr/include itself would also bring the headers of Linux's C library.
set(debian_headers ${CMAKE_BINARY_DIR}/debian-headers)
file(MAKE_DIRECTORY ${debian_headers})
foreach(folder CLI boost fmt glm nlohmann spdlog)
    file(CREATE_LINK /usr/include/${folder} ${debian_headers}/${folder} SYMBOLIC)
endforeach()

function(graft_provide_headers target)
    if(NOT TARGET ${target})
        add_library(${target} INTERFACE IMPORTED GLOBAL)
        target_include_directories(${target} INTERFACE ${debian_headers})
        target_compile_definitions(${target} INTERFACE ${ARGN})
    endif()
endfunction()

function(graft_provide_googletest)
    set(root /usr/src/googletest/googletest)
    add_library(debian_gtest STATIC EXCLUDE_FROM_ALL
                ${root}/src/gtest-all.cc ${root}/src/gtest_main.cc)
    target_include_directories(debian_gtest SYSTEM PUBLIC ${root}/include PRIVATE ${root})
    target_compile_options(debian_gtest PRIVATE -w -O0)
    add_library(GTest::gtest_main ALIAS debian_gtest)
endfunction()

# Some tests need the shared library, where there is one for the target.
function(graft_provide_spdlog)
    if(NOT TARGET spdlog::spdlog)
        graft_provide_headers(spdlog::spdlog SPDLOG_FMT_EXTERNAL FMT_HEADER_ONLY)
        find_library(GRAFT_SPDLOG_LIBRARY spdlog)
        if(GRAFT_SPDLOG_LIBRARY)
            target_compile_definitions(spdlog::spdlog INTERFACE SPDLOG_COMPILED_LIB SPDLOG_SHARED_LIB)
            target_link_libraries(spdlog::spdlog INTERFACE ${GRAFT_SPDLOG_LIBRARY})
        endif()
    endif()
endfunction()

macro(graft_provide method package)
    set(${package}_FOUND TRUE)
    if("${package}" STREQUAL "Boost")
        graft_provide_headers(Boost::headers)
    elseif("${package}" STREQUAL "spdlog")
        graft_provide_spdlog()
    elseif("${package}" MATCHES "^(CLI11|glm|nlohmann_json)$")
        graft_provide_headers(${package}::${package})
    elseif("${package}" STREQUAL "GTest")
        graft_provide_googletest()
    else()
        set(${package}_FOUND FALSE)
    endif()
endmacro()
cmake_language(SET_DEPENDENCY_PROVIDER graft_provide SUPPORTED_METHODS FIND_PACKAGE)
