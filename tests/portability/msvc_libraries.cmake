# Adds the window and Lua to the `windows` preset, with Debian's headers. Such a tree cannot be
# linked: `msvc` only reads its compile commands.
foreach(package SDL2 SDL2_mixer imgui)
    add_library(${package}::${package} INTERFACE IMPORTED)
endforeach()
target_include_directories(SDL2::SDL2 INTERFACE /usr/include/SDL2)
target_include_directories(imgui::imgui INTERFACE /usr/include/imgui)
set(GRAFT_STB_HEADERS /usr/include/stb)
set(GRAFT_LUA_HEADERS /usr/include/lua5.4)
set(GRAFT_LUA_LIBRARY lua-c++)
