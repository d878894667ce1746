# Says in one place what a build lacks for want of optional libraries.

# graft_note_missing(<library> <what is lost> <its packages> <the option that does without it>)
function(graft_note_missing library lost packages option)
    string(STRIP "${library}" library)
    set_property(GLOBAL APPEND_STRING PROPERTY GRAFT_MISSING "  Missing: ${library}
    Lost:    ${lost}
    Install: ${packages}
    Or, to do without, configure with -D${option}=OFF
")
endfunction()

# Warns, and writes the same to missing.txt for `./dev`. The file is empty if nothing is missing.
function(graft_report_missing)
    get_property(report GLOBAL PROPERTY GRAFT_MISSING)
    if(report)
        string(PREPEND report "PARTS OF GRAFT ARE LEFT OUT, BECAUSE LIBRARIES ARE MISSING\n")
        message(WARNING "${report}")
    endif()
    file(WRITE ${PROJECT_BINARY_DIR}/missing.txt "${report}")
endfunction()
