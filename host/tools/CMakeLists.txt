graft_find_sources(sources src/*/*.cpp src/system/${GRAFT_SYSTEM}/*.cpp)
add_library(graft_tools STATIC ${sources})
graft_unite(graft_tools "^src/(api|console|link)/" "^src/system/${GRAFT_SYSTEM}/")
add_library(Graft::tools ALIAS graft_tools)
set_target_properties(graft_tools PROPERTIES EXPORT_NAME tools POSITION_INDEPENDENT_CODE ON
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(graft_tools
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE src)
target_link_libraries(graft_tools PUBLIC Graft::host)
# As for the host: one unique symbol would keep a library that contains the tools in memory.
target_compile_options(graft_tools PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)

# Dear ImGui has no stable ABI, so a program compiles the panels itself, as one source.
graft_find_sources(panel_sources panels/src/*.cpp)
function(write_panels_source file folder)
    list(TRANSFORM panel_sources REPLACE "^panels/src/(.*)" "#include \"${folder}\\1\"\n"
         OUTPUT_VARIABLE lines)
    list(JOIN lines "" lines)
    file(CONFIGURE OUTPUT ${file} CONTENT "// All of Graft's panels.\n@lines@" @ONLY)
endfunction()
write_panels_source(graft_panels.cpp "${CMAKE_CURRENT_SOURCE_DIR}/panels/src/")
write_panels_source(installed/graft_panels.cpp "")

add_library(graft_panels INTERFACE)
add_library(Graft::panels ALIAS graft_panels)
set_target_properties(graft_panels PROPERTIES EXPORT_NAME panels)
target_sources(graft_panels INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/graft_panels.cpp>
    $<INSTALL_INTERFACE:share/graft/panels/graft_panels.cpp>)
target_include_directories(graft_panels INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/panels/include>)
target_link_libraries(graft_panels INTERFACE Graft::tools)

# graft_compile_panels(<target> <imgui>) compiles them once, for Graft's own programs.
function(graft_compile_panels target imgui)
    set(folder ${PROJECT_SOURCE_DIR}/host/tools/panels)
    file(GLOB sources ${folder}/src/*.cpp)
    add_library(${target} OBJECT ${sources})
    graft_unite(${target})
    target_include_directories(${target} PUBLIC ${folder}/include)
    target_link_libraries(${target} PUBLIC Graft::tools ${imgui})
    target_compile_options(${target} PRIVATE ${GRAFT_HOST_OPTIONS})
endfunction()

if(GRAFT_INSTALL)
    install(DIRECTORY include/graft panels/include/graft DESTINATION include)
    install(DIRECTORY panels/src/ DESTINATION share/graft/panels)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/installed/graft_panels.cpp
            DESTINATION share/graft/panels)
endif()
