# Has the sandbox of each system write saves, and that of the other open them and play on.
# It takes two build trees, LINUX_TREE and WINDOWS_TREE.
cmake_minimum_required(VERSION 3.25)

if(NOT EXISTS ${LINUX_TREE}/bin/graft-sandbox)
    message(FATAL_ERROR "There is no Linux build in ${LINUX_TREE}; `./dev test --windows` makes one.")
endif()
execute_process(COMMAND mktemp -d --suffix=ë OUTPUT_VARIABLE scratch OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
set(linux_sandbox ${LINUX_TREE}/bin/graft-sandbox)
set(windows_sandbox ${CMAKE_CURRENT_LIST_DIR}/wine ${WINDOWS_TREE}/bin/graft-sandbox.exe)
foreach(plugin kinds_v1 saga_v1)
    file(COPY ${LINUX_TREE}/tests/fixtures/${plugin}.so ${WINDOWS_TREE}/tests/fixtures/${plugin}.dll
         DESTINATION ${scratch}/plugins)
endforeach()

# Gives the replies to the commands, all of which must succeed.
function(play system commands replies)
    file(WRITE ${scratch}/commands "${commands}")
    execute_process(COMMAND ${${system}_sandbox} run plugins --headless --console --seed 5 ${ARGN}
                    WORKING_DIRECTORY ${scratch} INPUT_FILE ${scratch}/commands
                    OUTPUT_VARIABLE output ERROR_VARIABLE log RESULT_VARIABLE status)
    if(NOT status EQUAL 0 OR NOT output MATCHES "^{\"ok\":true" OR output MATCHES "\"ok\":false")
        message(FATAL_ERROR "${system} failed with ${status}:\n${output}${log}")
    endif()
    set(${replies} "${output}" PARENT_SCOPE)
endfunction()

set(game [=[
spawn g.Hero hero
spawn k.Thing thing
set thing k.Everything big 18446744073709551615
set thing k.Everything real 0.1
set thing k.Everything colour "green"
set thing k.Everything friend1 "hero"
set thing k.Everything text "two\nlines of 勇者, too long for a small string"
set thing k.Everything bits [true, false, true]
set thing k.Everything palettes [[-3, ["red", "green"]]]
step 160
send hero g.Gift {"item": "ring"}
]=])
set(questions "get thing k.Everything\nget hero g.Walker\nhash\nstep 100\nget hero g.Bag\nhash\n")

foreach(pair "linux;windows" "windows;linux")
    list(POP_FRONT pair writer reader)
    play(${writer} "${game}save game.json\nsave game.snap\n${questions}" original)
    if(NOT original MATCHES "18446744073709551615.*勇者.*ring")
        message(FATAL_ERROR "${writer} lacks the values:\n${original}")
    endif()
    foreach(save game.json game.snap)
        play(${reader} "${questions}" opened --open ${save})
        string(FIND "${original}" "${opened}" found)
        if(found EQUAL -1)
            message(SEND_ERROR "${save} from ${writer}:\n${original}\non ${reader}:\n${opened}")
        endif()
    endforeach()
endforeach()
file(REMOVE_RECURSE ${scratch})
