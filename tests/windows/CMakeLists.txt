# The programs need the compiler's own DLLs beside them.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
foreach(library libgcc_s_seh-1.dll libstdc++-6.dll libwinpthread-1.dll)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${library}
                    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
    # Wine reads all of a DLL at each start, and most of these files is debug information.
    execute_process(COMMAND ${CMAKE_STRIP} --strip-debug ${path}
                            -o ${PROJECT_BINARY_DIR}/bin/${library} COMMAND_ERROR_IS_FATAL ANY)
endforeach()

# As MSVC would leave it: a plugin that names its PDB by a full path.
find_program(GRAFT_CLANG clang REQUIRED)
find_program(GRAFT_LLD_LINK lld-link REQUIRED)
set(source ${PROJECT_SOURCE_DIR}/tests/fixtures/numbered.c)
file(GLOB abi ${PROJECT_SOURCE_DIR}/sdk/include/graft/abi/*.h)
foreach(version 1 2)
    set(folder ${PROJECT_BINARY_DIR}/tests/fixtures/with_pdb_${version})
    add_custom_command(OUTPUT ${folder}/numbered.dll ${folder}/numbered.pdb
        COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
        COMMAND ${GRAFT_CLANG} --target=x86_64-pc-windows-msvc -ffreestanding -O1 -g -gcodeview
                -I${PROJECT_SOURCE_DIR}/sdk/include "-DBUILD=\"build ${version}\""
                -c ${source} -o ${folder}/numbered.obj
        COMMAND ${GRAFT_LLD_LINK} /dll /noentry /nodefaultlib /debug
                /pdbaltpath:C:\\game\\build\\numbered.pdb /out:${folder}/numbered.dll
                ${folder}/numbered.obj
        DEPENDS ${source} ${abi}
        VERBATIM)
    list(APPEND with_pdb ${folder}/numbered.dll)
endforeach()
add_custom_target(fixture_with_pdb DEPENDS ${with_pdb})
add_dependencies(fixtures fixture_with_pdb)
