# Checks who includes whom. Run it as: cmake -D ROOT=<checkout> -P check_includes.cmake
cmake_minimum_required(VERSION 3.25)

get_filename_component(ROOT "${ROOT}" ABSOLUTE)

# Reports each #include in the files under `folder` that `allowed` does not match. A further
# argument matches the files to leave out.
function(check folder allowed rule)
    file(GLOB_RECURSE files RELATIVE "${ROOT}" "${ROOT}/${folder}/*")
    list(FILTER files INCLUDE REGEX "\\.(c|h|cpp|hpp)$")
    if(ARGN)
        list(FILTER files EXCLUDE REGEX "${ARGN}")
    endif()
    foreach(file IN LISTS files)
        file(STRINGS "${ROOT}/${file}" lines REGEX "^[ \t]*#[ \t]*include")
        foreach(line IN LISTS lines)
            string(REGEX MATCH "[<\"][^>\"]*[>\"]" header "${line}")
            if(NOT header MATCHES "^(${allowed})$")
                message(SEND_ERROR " ${file} includes ${header}, but ${rule}")
            endif()
        endforeach()
    endforeach()
endfunction()

set(name "[a-z_0-9]+")
set(standard "<${name}>")
set(sibling "\"${name}\\.(h|hpp)\"")
set(sdk "<graft/((abi|detail)/)?${name}\\.(h|hpp)>")
set(offered "<graft/plugins/(${name}/)?${name}\\.hpp>")
set(public "${standard}|${sdk}|<graft/host/${name}\\.hpp>")
set(system "<(sys/|gnu/)?[a-z_-]+\\.h>")
set(libraries "<(boost/(container|smart_ptr)|nlohmann)/${name}\\.hpp>")

check(sdk/include/graft/abi "<std(int|def)\\.h>|${sibling}" "the ABI needs only two C headers")
check(sdk/include
      "<std(int|def)\\.h>|${sibling}|${sdk}|<(concepts|cstddef|cstdint|exception|new|string_view|type_traits|typeinfo|utility)>"
      "the SDK uses no host, library or container header")
check(plugins/include "${standard}|${sdk}|${offered}" "what plugins offer shows nothing private")
check(plugins "${standard}|<std(io|lib)\\.h>|<string\\.h>|${sibling}|${sdk}|${offered}|\"common/${name}\\.hpp\"|<box2d/${name}\\.h>|<lua\\.hpp>"
      "plugins are built on the SDK alone")
check(host/include "${public}" "public headers show nothing private")
set(window "<(SDL|imgui|imgui_stdlib|backends/imgui_impl_sdl|stb_image_write|fontconfig/fontconfig)\\.h>")
check(host/sample "${public}|${sibling}" "an engine has only the public headers")
check(sandbox "${public}|${offered}|${sibling}|\"(build|console|play|scene|system)/${name}\\.hpp\"|${window}|<CLI/CLI\\.hpp>"
      "the sandbox uses only the host's public headers, and the system only in system/"
      "^sandbox/system/(linux|windows)/")

set(lowest "${public}|<(boost/(asio|core|dll|locale)|spdlog)/.*>|<boost/crc\\.hpp>|\"platform/${name}\\.hpp\"")
check(host/src/platform "${lowest}" "platform is the lowest folder, and this part is for all systems"
      "^host/src/platform/(linux|windows)/")
foreach(each linux windows)
    check(sandbox/system/${each} "${public}|${system}|\"system/${name}\\.hpp\""
          "it serves the rest of the sandbox")
    check(host/src/platform/${each}
          "${lowest}|${system}|<backward\\.hpp>|\"platform/${each}/${name}\\.hpp\""
          "it is the lowest folder for ${each}")
endforeach()
set(layers platform)
foreach(layer schema registry world dispatch persist bridge modules runtime)
    list(APPEND layers ${layer})
    list(JOIN layers "|" reachable)
    list(JOIN layers ", " listed)
    check(host/src/${layer} "${public}|${libraries}|\"(${reachable})/${name}\\.hpp\""
          "it may reach only ${listed}, and the system only through platform")
endforeach()

file(GLOB folders RELATIVE "${ROOT}/host/src" "${ROOT}/host/src/*")
list(REMOVE_ITEM folders ${layers})
if(folders)
    message(SEND_ERROR " host/src/${folders} has no place in the order of folders")
endif()
