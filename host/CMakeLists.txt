include(private_libraries.cmake)
find_package(Threads REQUIRED)

if(WIN32)
    # ws2_32 is for Boost.Asio, which starts it even for a thread pool.
    set(system_libraries advapi32 dbghelp ws2_32)
else()
    find_library(DW_LIBRARY dw REQUIRED)
    set(system_libraries $<BUILD_INTERFACE:${DW_LIBRARY}> $<INSTALL_INTERFACE:dw> ${CMAKE_DL_LIBS})
endif()

graft_find_sources(sources src/*/*.cpp src/*/${GRAFT_SYSTEM}/*.cpp)
add_library(graft_host STATIC ${sources})
graft_unite(graft_host
    "^src/abi/planned_api\\.cpp" # In a large unit, g++ gives up inlining.
    "^src/(catalog|migration|save|scene|storage|types)/|^src/abi/registrar_api"
    # Apart from storage, whose rare paths the flattened functions here would take in.
    "^src/(abi|events|invoke|lifecycle|tick|world)/"
    "^src/(base|value)/" # These include large libraries.
    "^src/(guard|os)/" # These include the system's headers, with their macros.
    "^src/reload/probe\\.cpp") # MSVC orders static initialisers by the file.
add_library(Graft::host ALIAS graft_host)
set_target_properties(graft_host PROPERTIES EXPORT_NAME host POSITION_INDEPENDENT_CODE ON
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
# g++ would pack neighbouring pointers into a vector to store them, which takes twice as long.
target_compile_options(graft_host PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
target_include_directories(graft_host
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:include>
    PRIVATE src)
# For the Tracy adapter, a header that needs only the host.
target_include_directories(graft_host
    INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/tools/include>)
graft_use_private_libraries(graft_host)
target_link_libraries(graft_host
    PUBLIC Graft::sdk
    PRIVATE Threads::Threads ${system_libraries})

add_subdirectory(c)

if(GRAFT_INSTALL)
    install(DIRECTORY include/graft DESTINATION include)
    install(DIRECTORY sample/ DESTINATION share/graft/embedding)
endif()
