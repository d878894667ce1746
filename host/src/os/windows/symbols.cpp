#include "os/symbols.hpp"

#include "os/files.hpp"
#include "os/windows/dwarf_lines.hpp"
#include "os/windows/system.hpp"

#include <boost/core/demangle.hpp>

#include <dbghelp.h>

#include <array>
#include <set>

namespace graft::host {
namespace {

using Frames = std::vector<Fault::Frame>;

/// DbgHelp serves one thread at a time.
constinit SRWLOCK debugHelpLock{};

/// A session with DbgHelp. It reads only the libraries that it is asked about, and holds their
/// files until it ends.
class PdbResolver {
public:
    PdbResolver() {
        // A handle of its own keeps it apart from a session of the engine's.
        process_ = SystemHandle(::OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, FALSE,
                                              ::GetCurrentProcessId()));
        ::AcquireSRWLockExclusive(&debugHelpLock);
        options_ = ::SymGetOptions();
        ::SymSetOptions(SYMOPT_LOAD_LINES | SYMOPT_UNDNAME | SYMOPT_FAIL_CRITICAL_ERRORS);
        ::SymInitializeW(process_.get(), L"", FALSE);
    }
    PdbResolver(const PdbResolver&) = delete;
    PdbResolver& operator=(const PdbResolver&) = delete;
    ~PdbResolver() {
        ::SymCleanup(process_.get());
        ::SymSetOptions(options_);
        ::ReleaseSRWLockExclusive(&debugHelpLock);
    }

    Frames resolve(std::uintptr_t instruction, HMODULE module, const std::filesystem::path& file) {
        if (loaded_.insert(module).second) {
            ::SymSetSearchPathW(process_.get(), file.parent_path().c_str());
            ::SymLoadModuleExW(process_.get(), nullptr, file.c_str(), nullptr,
                               reinterpret_cast<DWORD64>(module), 0, nullptr, 0);
        }
        Frames frames;
        DWORD context = 0;
        DWORD first = 0;
        DWORD inlined = countInlined_(process_.get(), instruction);
        if (inlined != 0 && queryInlined_(process_.get(), instruction, 0, instruction, instruction,
                                          &context, &first) == FALSE) {
            inlined = 0;
        }
        for (DWORD depth = 0; depth <= inlined; ++depth) {
            frames.push_back(frameAt(instruction, inlined != 0 ? context + depth : 0));
        }
        return frames;
    }

private:
    Fault::Frame frameAt(DWORD64 instruction, DWORD context) const {
        Fault::Frame frame;
        struct {
            SYMBOL_INFOW si;
            std::array<wchar_t, MAX_SYM_NAME + 1> restOfName;
        } symbol{};
        symbol.si.SizeOfStruct = sizeof(symbol.si);
        symbol.si.MaxNameLen = MAX_SYM_NAME;
        DWORD64 distance = 0;
        if (symbolAt_(process_.get(), instruction, context, &distance, &symbol.si) != FALSE) {
            frame.function = utf8Of(static_cast<const wchar_t*>(symbol.si.Name));
        }
        IMAGEHLP_LINEW64 line{};
        line.SizeOfStruct = sizeof(line);
        DWORD column = 0;
        if (lineAt_(process_.get(), instruction, context, 0, &column, &line) != FALSE) {
            frame.file = utf8Of(std::filesystem::path(line.FileName).generic_wstring());
            frame.line = line.LineNumber;
        }
        return frame;
    }

    /// The DbgHelp of Windows 8 and later has these, but MinGW's headers do not.
    template <class Function>
    static Function* debugHelp(const char* name) {
        return functionOf<Function>(L"dbghelp.dll", name);
    }
    using Count = DWORD(HANDLE, DWORD64);
    Count* countInlined_ = debugHelp<Count>("SymAddrIncludeInlineTrace");
    using Query = BOOL(HANDLE, DWORD64, DWORD, DWORD64, DWORD64, DWORD*, DWORD*);
    Query* queryInlined_ = debugHelp<Query>("SymQueryInlineTrace");
    using SymbolAt = BOOL(HANDLE, DWORD64, ULONG, DWORD64*, SYMBOL_INFOW*);
    SymbolAt* symbolAt_ = debugHelp<SymbolAt>("SymFromInlineContextW");
    using LineAt = BOOL(HANDLE, DWORD64, ULONG, DWORD64, DWORD*, IMAGEHLP_LINEW64*);
    LineAt* lineAt_ = debugHelp<LineAt>("SymGetLineFromInlineContextW");

    SystemHandle process_;
    DWORD options_ = 0;
    std::set<HMODULE> loaded_;
};

/// Such as "update" for "void game::Regen::update<1>(graft::Actor) const [clone .cold]".
std::string plainNameOf(std::string_view signature) {
    std::string outer;
    int depth = 0;
    for (const char letter : signature.substr(0, signature.rfind(')') + 1)) {
        depth += letter == '(' || letter == '<' ? 1 : 0;
        outer.append(depth == 0 ? 1 : 0, letter);
        depth -= letter == ')' || letter == '>' ? 1 : 0;
    }
    // The brackets of an operator would mislead it.
    const bool isPlain = !outer.empty() && !outer.ends_with("operator") && depth == 0;
    return isPlain ? outer.substr(outer.find_last_of(": ") + 1) : std::string(signature);
}

/// For a library or program as MinGW leaves it: with a symbol table, and perhaps with DWARF.
/// Nothing for any other file.
std::optional<Fault::Frame> gnuFrameAt(const Result<std::string>& bytes, std::uint64_t address) {
    const PeFile image(bytes ? std::string_view(*bytes) : "");
    if (!image.pdbPath().empty() || image.headers().FileHeader.NumberOfSymbols == 0) {
        return std::nullopt;
    }
    Fault::Frame frame;
    frame.function = boost::core::demangle(std::string(image.functionAt(address)).c_str());
    if (std::optional<SourcePlace> place = placeByDwarf(image, address)) {
        frame.function = plainNameOf(frame.function);
        frame.file = std::move(place->file);
        frame.line = place->line;
    }
    return frame;
}

}  // namespace

Frames symbolise(std::span<const std::uintptr_t> instructions) {
    std::map<HMODULE, Result<std::string>> images;
    std::optional<PdbResolver> resolver;
    return framesOfEach(instructions, [&](std::uintptr_t instruction) {
        HMODULE module = moduleAt(pointerTo(instruction));
        Frames frames(1);
        if (module == nullptr) {
            return frames;
        }
        const std::filesystem::path file = fileOfModule(module);
        if (!images.contains(module)) {
            images.emplace(module, readFile(file, SIZE_MAX));
        }
        if (auto frame = gnuFrameAt(images.at(module),
                                    instruction - reinterpret_cast<std::uintptr_t>(module))) {
            frames = {std::move(*frame)};
        } else {
            frames = (resolver ? *resolver : resolver.emplace()).resolve(instruction, module, file);
        }
        for (Fault::Frame& frame : frames) {
            frame.library = utf8Of(file.filename());
        }
        return frames;
    });
}

}  // namespace graft::host
