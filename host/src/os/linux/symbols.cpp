#include "os/symbols.hpp"

#include "os/linux/debug_files.hpp"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <unistd.h>
#include <boost/core/demangle.hpp>

#include <cstring>
#include <map>
#include <memory>

namespace graft::host {
namespace {

using Frames = std::vector<Fault::Frame>;

std::string textOf(const char* text) {
    return text != nullptr ? text : "";
}

/// It looks only on this machine. libdw's standard search also asks the servers in DEBUGINFOD_URLS,
/// and the game would wait for them.
int openDebugFile(Dwfl_Module* module, void** userData, const char* moduleName, Dwarf_Addr base,
                  const char* library, const char* link, GElf_Word checksum,
                  char** found) noexcept {
    const int byId = ::dwfl_build_id_find_debuginfo(module, userData, moduleName, base, library,
                                                    link, checksum, found);
    if (byId >= 0 || library == nullptr || link == nullptr) {
        return byId;
    }
    try {
        const std::optional<std::filesystem::path> file = findDebugFile(library, link, checksum);
        *found = file ? ::strdup(file->c_str()) : nullptr;  // libdw frees it.
        return file ? ::open(file->c_str(), O_RDONLY | O_CLOEXEC) : -1;
    } catch (const std::bad_alloc&) {
        return -1;
    }
}

/// Clang writes no table of addresses, and then each unit has to be asked.
Dwarf_Die* unitAt(Dwfl_Module* module, Dwarf_Addr address, Dwarf_Addr& bias) {
    Dwarf_Die* unit = ::dwfl_module_addrdie(module, address, &bias);
    if (unit != nullptr && ::dwarf_haspc(unit, address - bias) > 0) {
        return unit;
    }
    unit = ::dwfl_module_nextcu(module, nullptr, &bias);
    while (unit != nullptr && ::dwarf_haspc(unit, address - bias) <= 0) {
        unit = ::dwfl_module_nextcu(module, unit, &bias);
    }
    return unit;
}

struct FunctionRange {
    Dwarf_Addr begin = 0;
    Dwarf_Addr end = 0;
    Dwarf_Die function{};
};

/// By unit. A unit of a unity build has thousands of functions, so they are listed only once.
using FunctionRanges = std::map<const Dwarf_Die*, std::vector<FunctionRange>>;

/// libdw's `dwarf_getscopes` misses a function that is defined in a namespace or in a local class.
void listFunctions(Dwarf_Die& parent, std::vector<FunctionRange>& ranges) {
    Dwarf_Die child;
    for (int end = ::dwarf_child(&parent, &child); end == 0;
         end = ::dwarf_siblingof(&child, &child)) {
        const int tag = ::dwarf_tag(&child);
        FunctionRange range{.function = child};
        Dwarf_Addr base = 0;
        for (std::ptrdiff_t next = 0;
             tag == DW_TAG_subprogram &&
             (next = ::dwarf_ranges(&child, next, &base, &range.begin, &range.end)) > 0;) {
            ranges.push_back(range);
        }
        if (tag != DW_TAG_inlined_subroutine) {
            listFunctions(child, ranges);
        }
    }
}

/// Adds the functions that are inlined at the address, the innermost first.
void findInlined(Dwarf_Die& parent, Dwarf_Addr address, std::vector<Dwarf_Die>& functions) {
    Dwarf_Die child;
    for (int end = ::dwarf_child(&parent, &child); end == 0 && functions.empty();
         end = ::dwarf_siblingof(&child, &child)) {
        findInlined(child, address, functions);
        if (::dwarf_tag(&child) == DW_TAG_inlined_subroutine &&
            ::dwarf_haspc(&child, address) > 0) {
            functions.push_back(child);
        }
    }
}

/// The function that has the address, after those that are inlined there.
std::vector<Dwarf_Die> functionsAt(Dwarf_Die& unit, Dwarf_Addr address, FunctionRanges& known) {
    const auto [ranges, isNew] = known.try_emplace(&unit);
    if (isNew) {
        listFunctions(unit, ranges->second);
    }
    std::vector<Dwarf_Die> functions;
    for (FunctionRange& range : ranges->second) {
        if (range.begin <= address && address < range.end) {
            findInlined(range.function, address, functions);
            functions.push_back(range.function);
            break;
        }
    }
    return functions;
}

Dwarf_Word numberOf(Dwarf_Die& entry, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    ::dwarf_formudata(::dwarf_attr(&entry, name, &attribute), &number);
    return number;
}

/// libdw's own handler would end the process. Its type asks for this spelling of the attribute.
__attribute__((noreturn)) void throwForLackOfMemory() {
    throw std::bad_alloc();
}

/// At least one frame. A function that the debug information does not name has no name yet.
Frames sourceFramesAt(Dwfl_Module* module, Dwarf_Addr address, FunctionRanges& known) {
    Frames frames(1);
    Dwarf_Addr bias = 0;
    Dwarf* const debugData = ::dwfl_module_getdwarf(module, &bias);
    if (debugData == nullptr) {
        return frames;
    }
    ::dwarf_new_oom_handler(debugData, throwForLackOfMemory);
    Dwarf_Die* const unit = unitAt(module, address, bias);
    if (unit == nullptr) {
        return frames;
    }
    if (Dwarf_Line* const row = ::dwarf_getsrc_die(unit, address - bias)) {
        int line = 0;
        ::dwarf_lineno(row, &line);
        frames[0].file = textOf(::dwarf_linesrc(row, nullptr, nullptr));
        frames[0].line = static_cast<unsigned>(line);
    }
    Dwarf_Files* files = nullptr;
    ::dwarf_getsrcfiles(unit, &files, nullptr);
    for (Dwarf_Die& function : functionsAt(*unit, address - bias, known)) {
        frames.back().function = textOf(::dwarf_diename(&function));
        if (::dwarf_tag(&function) == DW_TAG_inlined_subroutine) {
            Fault::Frame& caller = frames.emplace_back();
            caller.file = textOf(
                ::dwarf_filesrc(files, numberOf(function, DW_AT_call_file), nullptr, nullptr));
            caller.line = static_cast<unsigned>(numberOf(function, DW_AT_call_line));
        }
    }
    return frames;
}

/// libdw reads the whole symbol table for this.
std::string symbolAt(Dwfl_Module* module, Dwarf_Addr address) {
    const std::string symbol = textOf(::dwfl_module_addrname(module, address));
    if (symbol == "$x" || symbol.starts_with("$x.")) {
        return {};  // On ARM64 it only marks where code begins.
    }
    // A short name of C could be taken for the code of a type.
    return symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol;
}

Frames framesAt(Dwfl* process, Dwarf_Addr address, FunctionRanges& known) {
    // `dwfl_addrmodule` gives a wild pointer if it has no memory for its table.
    Dwfl_Module* module = nullptr;
    ::dwfl_addrsegment(process, address, &module);
    if (module == nullptr) {
        return Frames(1);
    }
    const std::filesystem::path library = textOf(
        ::dwfl_module_info(module, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr));
    Frames frames = sourceFramesAt(module, address, known);
    for (Fault::Frame& frame : frames) {
        frame.library = library.filename().string();
        if (frame.function.empty()) {
            frame.function = symbolAt(module, address);
        }
    }
    return frames;
}

}  // namespace

Frames symbolise(std::span<const std::uintptr_t> instructions) {
    static const Dwfl_Callbacks callbacks{::dwfl_linux_proc_find_elf, openDebugFile, nullptr,
                                          nullptr};
    // A Dwfl learns what is mapped only once, so one that was kept would name the wrong build.
    const std::unique_ptr<Dwfl, void (*)(Dwfl*)> process(::dwfl_begin(&callbacks), ::dwfl_end);
    bool isReadable = process && ::dwfl_linux_proc_report(process.get(), ::getpid()) == 0 &&
                      ::dwfl_report_end(process.get(), nullptr, nullptr) == 0;
    FunctionRanges known;
    return framesOfEach(instructions, [&](std::uintptr_t instruction) {
        try {
            return isReadable ? framesAt(process.get(), instruction, known) : Frames(1);
        } catch (const std::bad_alloc&) {
            isReadable = false;  // libdw may have been left in the middle of a change.
            return Frames(1);
        }
    });
}

}  // namespace graft::host
