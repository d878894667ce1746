# Reads the output of a stage that failed, and prints at most `limit` lines that name the cause:
# the failed tests, the errors of compilers and linters, and the start of each failed test's output.

{
    gsub(/\.\.\.\.+/, "...")
    $0 = substr($0, 1, 300)
    last[NR % 10] = $0
}

/^ *([0-9]+\/[0-9]+ Test +#|Start +[0-9]+: )|^[0-9]+% tests passed/ {
    in_test = /\*\*\*/ && !/\*\*\*Skipped/
    room = 12
}
in_test {
    if (!/^(Running main|Note: Google Test|\[[-= A-Z]+\]| *[0-9]+ FAILED TEST|$)/ && room-- > 0) {
        output[++outputs] = $0
    }
    next
}

/^The following tests FAILED/ { in_list = 1 }
in_list && /^(The following|\t)/ {
    names[++failed] = $0
    next
}
{ in_list = 0 }

# These name the place, and the lines after them say what is wrong.
/^CMake Error|^In .* line [0-9]+:$|^Diff in |^error(\[.*\])?: / { following = 4 }
following-- > 0 || /error:|^FAILED: |undefined (reference|symbol)|\.lua:[0-9]+:[0-9]+: / {
    if (!seen[$0]++) {
        errors[++error_count] = $0
    }
}

function show(lines, count, most,    i) {
    for (i = 1; i <= count && i <= most; ++i) {
        print lines[i]
        --limit
    }
}

END {
    show(names, failed, outputs > 0 ? limit / 2 : limit)
    show(errors, error_count, outputs > 0 ? limit / 2 : limit - 10)
    show(output, outputs, limit)
    if (failed == 0) {
        for (line = NR > 10 ? NR - 9 : 1; line <= NR; ++line) {
            print last[line % 10]
        }
    }
}
