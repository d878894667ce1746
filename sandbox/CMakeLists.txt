find_package(CLI11 2.1 REQUIRED)

add_executable(graft-sandbox
    check.cpp
    command_line.cpp
    commands.cpp
    console.cpp
    console_line.cpp
    folders.cpp
    game.cpp
    inspect.cpp
    main.cpp
    run.cpp
    status_line.cpp
    stop_signal.cpp
    time_commands.cpp
    trace.cpp
    verify.cpp)
graft_unite_folders(graft-sandbox command_line.cpp)
target_link_libraries(graft-sandbox PRIVATE Graft::host CLI11::CLI11)
target_compile_definitions(graft-sandbox PRIVATE GRAFT_VERSION="${PROJECT_VERSION}")
set_target_properties(graft-sandbox PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

install(TARGETS graft-sandbox)
