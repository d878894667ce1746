# Makes ARCHIVE hold one object, with what it needs of LIBRARIES, in which only ENTRY is global.
# LD, NM, OBJCOPY and AR are the tools.
cmake_minimum_required(VERSION 3.25)

function(run)
    execute_process(COMMAND ${ARGV} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
    set(output "${output}" PARENT_SCOPE)
endfunction()

set(object ${ARCHIVE}.o)
run(${LD} -r -o ${object} --whole-archive ${ARCHIVE} --no-whole-archive
    --start-group ${LIBRARIES} --end-group)

# g++ makes the statics of inline functions "unique", and such a symbol cannot be made local.
run(${NM} --portability ${object})
string(REGEX MATCHALL "[^ \n]+ u " unique "${output}")
if(unique)
    string(REPLACE " u " "\n" lines ${unique})
    file(WRITE ${object}.unique "${lines}")
    run(${OBJCOPY} --weaken-symbols=${object}.unique ${object})
endif()
run(${OBJCOPY} --remove-section=.group --keep-global-symbol=${ENTRY} ${object})

file(REMOVE ${ARCHIVE})
run(${AR} rcs ${ARCHIVE} ${object})
file(REMOVE ${object} ${object}.unique)
