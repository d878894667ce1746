# Builds for ARM64 Linux on Debian, and runs the results under qemu-user.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

# `./dev test --arm64` fills it.
cmake_path(SET unpacked NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../build/debian-arm64)
set(CMAKE_CROSSCOMPILING_EMULATOR ${CMAKE_CURRENT_LIST_DIR}/qemu-arm64 ${unpacked})

# As current distributions build all their code. It signs the return addresses on the stack.
set(CMAKE_C_FLAGS_INIT -mbranch-protection=standard)
set(CMAKE_CXX_FLAGS_INIT -mbranch-protection=standard)

# CMake then takes the libraries for the system's, and gives no program a run path to them.
set(libraries ${unpacked}/root/usr/lib/aarch64-linux-gnu)
foreach(kind EXE MODULE SHARED)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT
        "\"-L${libraries}\" \"-Wl,-rpath-link,${libraries}:${unpacked}/root/lib/aarch64-linux-gnu\"")
endforeach()

set(CMAKE_FIND_ROOT_PATH ${unpacked}/root)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
