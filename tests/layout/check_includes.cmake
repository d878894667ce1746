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
set(sdk "<graft/(abi/|detail/)?${name}\\.(h|hpp)>")
set(offered "<graft/plugins/(${name}/)?${name}\\.hpp>")
set(public "${standard}|${sdk}|<graft/host/${name}\\.hpp>")
set(system "<(sys/|gnu/|linux/|elfutils/)?[a-z_-]+\\.h>")
set(libraries "<(boost/container|boost/pfr|boost/smart_ptr|nlohmann)/${name}\\.hpp>|<boost/core/demangle\\.hpp>")

check(sdk/include/graft/abi "<std(int|def)\\.h>|${sibling}" "the ABI needs only two C headers")
check(sdk/include
      "<std(int|def)\\.h>|${sibling}|${sdk}|<(compare|concepts|cstddef|cstdint|exception|initializer_list|new|string_view|type_traits|typeinfo|utility)>"
      "the SDK uses no host, library or container header" "/(glm|reals)\\.hpp$")
check(plugins/include "${standard}|${sdk}|${offered}" "what plugins offer shows nothing private")
check(plugins "${standard}|<std(io|lib)\\.h>|<string\\.h>|${sibling}|${sdk}|${offered}|\"common/${name}\\.hpp\"|<(lua|lualib|lauxlib)\\.h>"
      "plugins are built on the SDK alone" "^plugins/platformer/art/")
check(plugins/platformer/art "${standard}|${sibling}|<stb_image_write\\.h>" "it is no part of a plugin")
check(host/include "${public}" "public headers show nothing private")
set(window "<(SDL|SDL_mixer|imgui|backends/imgui_impl_sdl|stb_image|stb_image_write|stb_truetype)\\.h>")
set(tools "${public}|${offered}|<graft/tools/${name}\\.hpp>")
set(panels "${tools}|<graft/panels/${name}\\.hpp>|<imgui\\.h>")
check(host/sample "${panels}|${sibling}|${window}|<imgui_impl_[a-z0-9]+\\.h>" "an engine has only the public headers"
      "^host/sample/c/")
check(host/sample/c "<std(io|lib)\\.h>|<graft/(host|abi/plugin)\\.h>" "it needs only the C headers")
check(host/c "${tools}|${sibling}" "the C API is built on the public headers alone")
check(host/tools/include "${tools}|<tracy/TracyC\\.h>" "public headers show nothing private")
check(host/tools/panels
      "${standard}|${sibling}|<graft/(hide|restore)_macros\\.h>|<graft/host/(json|schema|text_file)\\.hpp>|<graft/tools/(channel|command|members|schemas)\\.hpp>|<graft/panels/${name}\\.hpp>|<imgui\\.h>"
      "the panels need only Dear ImGui, and reach a game through a channel")
check(sandbox "${panels}|\"(cli|system|ui|ui/${name})/${name}\\.hpp\"|${window}|<CLI/CLI\\.hpp>"
      "the sandbox uses only public headers, and the system only in system/"
      "^sandbox/system/(linux|windows)/")
foreach(each linux windows)
    check(sandbox/system/${each} "${public}|${system}|<fontconfig/fontconfig\\.h>|\"system/${name}\\.hpp\""
          "it serves the rest of the sandbox")
    check(host/tools/src/system/${each} "${tools}|${system}|\"system/${name}\\.hpp\""
          "it serves the rest of the tools")
endforeach()

# A folder of the tools includes only those before it, and of the host only its public headers.
set(before "")
foreach(folder protocol system build profile scene play game view console link api)
    list(APPEND before ${folder})
    list(JOIN before "|" reachable)
    list(JOIN before ", " listed)
    check(host/tools/src/${folder} "${tools}|\"(${reachable})/${name}\\.hpp\""
          "it may reach only ${listed}" "^host/tools/src/system/(linux|windows)/")
endforeach()

# A folder of the host includes only those before it.
set(order base os guard value types migration catalog storage invoke events lifecycle tick world
          scene save checkpoint history render abi reload api)
set(system_libraries "<boost/(asio/|core/|dll/|locale/|crc).*>|<spdlog/.*>")
set(before "")
foreach(folder IN LISTS order)
    list(APPEND before ${folder})
    list(JOIN before "|" reachable)
    list(JOIN before ", " listed)
    set(allowed "${public}|${libraries}|\"(${reachable})/${name}\\.hpp\"")
    set(rule "it may reach only ${listed}, and the system only through os and guard")
    if(NOT folder MATCHES "^(base|os|guard)$")
        check(host/src/${folder} "${allowed}" "${rule}")
        continue()
    endif()
    string(APPEND allowed "|${system_libraries}")
    check(host/src/${folder} "${allowed}" "${rule}" "^host/src/(os|guard)/(linux|windows)/")
    foreach(each linux windows)
        check(host/src/${folder}/${each}
              "${allowed}|${system}|\"(${reachable})/${each}/${name}\\.hpp\""
              "it may reach only ${listed}, and no system but ${each}")
    endforeach()
endforeach()

file(GLOB folders RELATIVE "${ROOT}/host/src" "${ROOT}/host/src/*")
list(REMOVE_ITEM folders ${order})
if(folders)
    message(SEND_ERROR " host/src/${folders} has no place in the order of folders")
endif()
