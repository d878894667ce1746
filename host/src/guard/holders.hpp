// Finds what still uses a library that is about to be unmapped.
//
// Like a conservative garbage collector, it takes any word that looks like a pointer for one. So it
// can find too much. It finds too little where a pointer is disguised, or lies beyond its reach.
#pragma once

#include "os/loaded_images.hpp"
#include "os/process_memory.hpp"

#include <climits>
#include <functional>
#include <map>
#include <set>

namespace graft::host {

struct Holder {
    enum class Kind {
        thread,    ///< It runs the image's code, or will return to it.
        queue,     ///< A library that it links is at work, and may have more of its tasks waiting.
        object,    ///< Its virtual functions are the image's.
        callback,  ///< The address of one of the image's functions.
        data       ///< Any other address in the image.
    };

    Kind kind;
    /// In the image.
    std::uintptr_t address;
    /// The thread's native handle, or the allocation that contains the address.
    std::uintptr_t handle;
    /// The name of the library from whose variables it was reached. For a thread, that of the
    /// library in which it began; empty if that is the program or a private copy.
    std::string library;
    /// The next word is a function of the image too.
    bool isBeforeFunction = false;
};

/// One search of the process. It reads each page only once.
class HolderSearch {
public:
    /// `found` is given each holder, and the index of its image among the targets. The search does
    /// not enter an allocation that begins with the word `opaque`.
    using Found = std::function<void(std::size_t target, Holder holder)>;
    HolderSearch(std::vector<const LoadedImage*> targets, const void* opaque, Found found);

    void searchThreads();

    /// From the variables of an image, through the heap.
    void searchFrom(const LoadedImage& root, unsigned depth = UINT_MAX);

    /// From the imported libraries and all that they link, except the runtime and the host.
    void searchFrom(std::vector<std::string> imports);

    /// From the variables of the program, and of the library that the host is in.
    void searchProgram();

    /// What the C and C++ libraries keep for a program: signal handlers, the destructors of
    /// threads' keys, buffers of streams, and the like.
    void searchRuntime();

    /// Which of `words` are in the variables, or at most `depth` allocations away from them.
    /// Further out, leftovers in unused memory would match too often.
    std::set<std::uintptr_t> findAmong(const std::vector<AddressRange>& variables,
                                       const std::set<std::uintptr_t>& words, unsigned depth);
    bool pointsIntoHeap(AddressRange variable);

    /// The allocations through which a holder was reached, from its own outwards.
    std::set<std::uintptr_t> allocationsLeadingTo(const Holder& holder) const;

private:
    /// Each allocation, with the one from which it was reached.
    using Entered = std::map<std::uintptr_t, std::uintptr_t>;

    /// Gives `visit` the address of each word that can be reached, the word, and its allocation.
    template <class Visit>
    void walk(const std::vector<AddressRange>& variables, unsigned depth, Entered& entered,
              Visit visit);
    bool isString(std::uintptr_t address);
    AddressRange usedPartOf(std::uintptr_t pointer);
    std::string startingLibraryOf(const ThreadState& thread);
    bool leadsIntoHeap(std::uintptr_t word);
    void prepare();

    std::optional<Holder::Kind> kindOf(const LoadedImage& target, std::uintptr_t word);
    bool isVirtualTable(const LoadedImage& target, std::uintptr_t word);
    std::uintptr_t placeOf(const ThreadState& thread, const LoadedImage& target);

    std::vector<const LoadedImage*> targets_;
    Found found_;
    MemoryReader memory_;
    HeapBlocks heap_;
    /// By address. Empty until the first search of the heap.
    std::vector<LoadedImage> images_;
    std::set<std::uintptr_t> opaque_;
    Entered entered_;
};

}  // namespace graft::host
