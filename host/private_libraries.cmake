find_package(Boost 1.81 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(spdlog 1.10 REQUIRED)

# Where Boost includes a header through a macro, the name of its folder is replaced too.
set(GRAFT_RENAMED_HEADERS ${CMAKE_CURRENT_BINARY_DIR}/renamed)
get_target_property(folders Boost::headers INTERFACE_INCLUDE_DIRECTORIES)
file(MAKE_DIRECTORY ${GRAFT_RENAMED_HEADERS})
foreach(folder IN LISTS folders)
    if(EXISTS ${folder}/boost/version.hpp)
        file(CREATE_LINK ${folder}/boost ${GRAFT_RENAMED_HEADERS}/graft_boost SYMBOLIC
             RESULT failure)
        if(failure) # Windows lets few users make links.
            file(COPY ${folder}/boost/ DESTINATION ${GRAFT_RENAMED_HEADERS}/graft_boost)
        endif()
    endif()
endforeach()

# graft_use_private_libraries(<target>) gives a library that engines link its own copy of Boost, fmt,
# nlohmann/json and spdlog: from their headers alone, and under names that begin with graft_. So an
# engine may have any version of each, and the package needs none of them.
function(graft_use_private_libraries target)
    foreach(library Boost::headers nlohmann_json::nlohmann_json spdlog::spdlog)
        target_include_directories(${target} SYSTEM PRIVATE
                                   $<TARGET_PROPERTY:${library},INTERFACE_INCLUDE_DIRECTORIES>)
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE ${GRAFT_RENAMED_HEADERS})
    foreach(name boost fmt nlohmann spdlog boost_asio_detail_posix_thread_function)
        target_compile_definitions(${target} PRIVATE ${name}=graft_${name})
    endforeach()
    target_compile_definitions(${target} PRIVATE BOOST_DLL_USE_STD_FS FMT_HEADER_ONLY=1
        $<FILTER:$<TARGET_PROPERTY:spdlog::spdlog,INTERFACE_COMPILE_DEFINITIONS>,INCLUDE,^SPDLOG_FMT_>)
    # One unique symbol would keep a shared library that contains the target in memory for good.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
endfunction()
