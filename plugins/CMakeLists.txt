add_subdirectory(arena)
add_subdirectory(samples)
