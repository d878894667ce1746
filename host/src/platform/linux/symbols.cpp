#include "platform/symbols.hpp"

#include <backward.hpp>

#include <filesystem>

namespace graft::host {
namespace {

using Frames = std::vector<Fault::Frame>;

/// Each of the resolver's inliners has the name of a function, and the place that calls it.
Frames framesOf(const backward::ResolvedTrace& trace) {
    const std::string library = std::filesystem::path(trace.object_filename).filename().string();
    Frames frames;
    const backward::ResolvedTrace::SourceLoc* place = &trace.source;
    for (const backward::ResolvedTrace::SourceLoc& inlined : trace.inliners) {
        frames.push_back({inlined.function, place->filename, place->line, library});
        place = &inlined;
    }
    // The resolver can take a call's declaration for the function. The symbol table then disagrees.
    const std::string& symbol = trace.object_function;
    const bool agrees = symbol.empty() || symbol.find(trace.source.function) != std::string::npos;
    const std::string& function =
        agrees && !trace.source.function.empty() ? trace.source.function : symbol;
    frames.push_back({function, place->filename, place->line, library});
    return frames;
}

}  // namespace

Frames symbolise(std::span<const std::uintptr_t> instructions) {
    // A resolver learns what is mapped only once, so one that was kept would name the wrong build.
    backward::TraceResolver resolver;
    return framesOfEach(instructions, [&](std::uintptr_t instruction) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder gives numbers
        void* const address = reinterpret_cast<void*>(instruction);
        return framesOf(resolver.resolve(backward::Trace(address, 0)));
    });
}

}  // namespace graft::host
