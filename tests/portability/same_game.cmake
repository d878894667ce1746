# Has two builds play one game, and compares their hashes after each frame. Each build then opens
# the other's saves and plays on, and replays the other's recording.
#
#   cmake -D GAME=Fields|Platformer|Tumbler -D NATIVE_TREE=<build> -D OTHER_TREE=<build>
#         [-D EMULATOR=<what runs the other's programs>] -P same_game.cmake
cmake_minimum_required(VERSION 3.25)

# A game is its `files` in a build tree, its `options`, and its commands: `before` the saves and
# `after` them. The replies to those must match `outcome`, so that the game is known to take place.
macro(add_frames commands count)
    string(REPEAT "step 1\nhash\n" ${count} frames)
    string(APPEND ${commands} "${frames}")
endmacro()

macro(hold keys count)
    string(APPEND before "resource core.Input held [${keys}]\n")
    add_frames(before ${count})
endmacro()

if(GAME STREQUAL "Fields")
    set(files tests/fixtures/kinds_v1.* tests/fixtures/saga_v1.*)
    set(before [=[
spawn g.Hero hero
spawn k.Thing thing
set thing k.Everything big 18446744073709551615
set thing k.Everything real 0.1
set thing k.Everything colour "green"
set thing k.Everything friend1 "hero"
set thing k.Everything text "two\nlines of 勇者, too long for a small string"
set thing k.Everything bits [true, false, true]
set thing k.Everything palettes [[-3, ["red", "green"]]]
]=])
    add_frames(before 160)
    string(APPEND before "send hero g.Gift {\"item\": \"ring\"}\n")
    set(after "get thing k.Everything\nget hero g.Walker\n")
    add_frames(after 100)
    string(APPEND after "get hero g.Bag\n")
    set(outcome "18446744073709551615.*勇者.*ring")
elseif(GAME STREQUAL "Platformer")
    set(files lib/graft/plugins/platformer/*)
    set(options --scene game/game.json)
    # A player runs and jumps for a while, and leaves. Then the autopilot wins both levels.
    hold("" 5)
    hold([["enter"]] 1)
    foreach(jump RANGE 1 4)
        hold([["d"]] 45)
        hold([["d", "space"]] 15)
    endforeach()
    string(APPEND before "get hero hero.Inventory items\n")
    hold([["escape"]] 1)
    hold("" 1150)
    add_frames(after 350)
    string(APPEND after "get ending core.ScreenText text\n")
    set(outcome "coin.*The crown is yours")
elseif(GAME STREQUAL "Tumbler")
    set(files tests/portability/tumbler/*)
    set(options --scene game/game.json)
    add_frames(before 200)
    string(APPEND before "set drum physics.Body spin -170\n")
    add_frames(before 100)
    add_frames(after 100)
    string(APPEND after "get grain tumbler.Grain knocks\n")
    set(outcome "\"value\":[1-9][0-9]+}\n$")
else()
    message(FATAL_ERROR "There is no game '${GAME}'; name Fields, Platformer or Tumbler.")
endif()

execute_process(COMMAND mktemp -d --suffix=ë OUTPUT_VARIABLE scratch OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
foreach(build NATIVE OTHER)
    cmake_path(ABSOLUTE_PATH ${build}_TREE)
    file(GLOB program ${${build}_TREE}/bin/graft-sandbox ${${build}_TREE}/bin/graft-sandbox.exe)
    list(TRANSFORM files PREPEND ${${build}_TREE}/ OUTPUT_VARIABLE patterns)
    file(GLOB found ${patterns})
    if(NOT program OR NOT found)
        message(FATAL_ERROR "${${build}_TREE} lacks the game; build its target portable-games.")
    endif()
    file(COPY ${found} DESTINATION ${scratch}/${build}/game)
    set(${build}_sandbox ${program})
endforeach()
list(PREPEND OTHER_sandbox ${EMULATOR})

# Gives the replies to the commands, all of which must succeed.
function(play build commands replies)
    file(REMOVE_RECURSE ${scratch}/${build}/slots)
    file(WRITE ${scratch}/commands "${commands}")
    execute_process(COMMAND ${${build}_sandbox} run game --headless --console --saves slots ${ARGN}
                    WORKING_DIRECTORY ${scratch}/${build} INPUT_FILE ${scratch}/commands
                    OUTPUT_VARIABLE output ERROR_VARIABLE log RESULT_VARIABLE status)
    string(REGEX MATCH "\"ok\":false[^\n]*" refusal "${output}")
    if(NOT status EQUAL 0 OR NOT output MATCHES "^{\"ok\":true" OR refusal
       OR log MATCHES " (error|warning) ")
        message(FATAL_ERROR "${${build}_TREE} with ${ARGN} ended with ${status}: ${refusal}\n${log}")
    endif()
    set(${replies} "${output}" PARENT_SCOPE)
endfunction()

function(hashes_in replies variable)
    string(REPEAT "[0-9a-f]" 16 digits)
    string(REGEX MATCHALL "\"value\":\"${digits}\"" hashes "${replies}")
    set(${variable} "${hashes}" PARENT_SCOPE)
endfunction()

function(expect_same_hashes what expected found)
    hashes_in("${expected}" expected)
    hashes_in("${found}" found)
    if(NOT expected)
        message(FATAL_ERROR "${what}: there is no hash")
    endif()
    set(frame 0)
    foreach(pair IN ZIP_LISTS expected found)
        math(EXPR frame "${frame} + 1")
        if(NOT "${pair_0}" STREQUAL "${pair_1}")
            message(FATAL_ERROR "${what}: after ${frame} frames ${pair_0} and ${pair_1}; see ${scratch}")
        endif()
    endforeach()
    message(STATUS "${what}: ${frame} frames are the same")
endfunction()

foreach(build NATIVE OTHER)
    play(${build} "${before}save ../${build}.json\nsave ../${build}.snap\n${after}" ${build}_replies
         --seed 5 --record ../${build}.rec ${options})
    if(NOT ${build}_replies MATCHES "${outcome}")
        message(FATAL_ERROR "In ${${build}_TREE} the game does not reach ${outcome}")
    endif()
endforeach()
expect_same_hashes("Both builds" "${NATIVE_replies}" "${OTHER_replies}")

string(REGEX MATCHALL "step 1\nhash\n" steps "${before}${after}")
list(JOIN steps "" steps)
# A replay's step includes the input after the frame, so only its last hash is that of the game.
play(NATIVE "${steps}" own_replay --replay ../NATIVE.rec)
hashes_in("${own_replay}" replayed)
hashes_in("${NATIVE_replies}" played)
list(GET replayed -1 replayed)
list(GET played -1 played)
if(NOT replayed STREQUAL played)
    message(FATAL_ERROR "The replay ends with ${replayed}, and the game with ${played}")
endif()

foreach(pair "NATIVE;OTHER" "OTHER;NATIVE")
    list(POP_FRONT pair writer reader)
    foreach(save ${writer}.json ${writer}.snap)
        play(${reader} "${after}" opened --open ../${save})
        string(FIND "${${writer}_replies}" "${opened}" found)
        if(found EQUAL -1)
            message(FATAL_ERROR "${save} goes another way in ${${reader}_TREE}; see ${scratch}")
        endif()
    endforeach()
    play(${reader} "${steps}" replayed --replay ../${writer}.rec)
    expect_same_hashes("${writer}.rec in ${${reader}_TREE}" "${own_replay}" "${replayed}")
endforeach()
file(REMOVE_RECURSE ${scratch})
