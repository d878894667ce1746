#include "guard/holders.hpp"

#include "os/private_copy.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>
#include <deque>
#include <iostream>

namespace graft::host {
namespace {

/// How much larger than requested an allocation can be.
constexpr std::uintptr_t mostPadding = 40;

// These bound the time of a search. What lies nearest to a variable comes first.
constexpr std::size_t mostPagesOfRoot = 2048;
constexpr std::uintptr_t mostBytesOfBlock = std::uintptr_t{256} << 10U;
constexpr std::uintptr_t mostBytesOfVariables = std::uintptr_t{64} << 20U;

bool looksLikePointer(std::uintptr_t word) {
    return word % wordSize == 0 && word >> 16U != 0 && word >> 48U == 0;
}

/// glibc keeps the destructor of a thread's key after a count, which is even once the key is
/// deleted.
bool isOfDeletedKey(std::uintptr_t wordBefore) {
    return wordBefore != 0 && wordBefore % 2 == 0 && wordBefore >> 24U == 0;
}

/// Null if there is none. The images are sorted by address.
const LoadedImage* imageHolding(const std::vector<LoadedImage>& images, std::uintptr_t address) {
    const auto image = std::ranges::upper_bound(
        images, address, {}, [](const LoadedImage& each) { return each.whole.end; });
    return image != images.end() && image->whole.holds(address) ? &*image : nullptr;
}

}  // namespace

HolderSearch::HolderSearch(std::vector<const LoadedImage*> targets, const void* opaque, Found found)
    : targets_(std::move(targets)),
      found_(std::move(found)),
      opaque_{reinterpret_cast<std::uintptr_t>(opaque), SearchStop::word} {}

void HolderSearch::prepare() {
    if (!images_.empty()) {
        return;
    }
    images_ = loadedImages(Copies::outlined);
    std::ranges::sort(images_, {}, [](const LoadedImage& image) { return image.whole.begin; });
    // The loader's record of a library begins like this, and points to every part of it.
    for (const LoadedImage& image : images_) {
        opaque_.insert(image.whole.begin);
    }
}

bool HolderSearch::leadsIntoHeap(std::uintptr_t word) {
    if (!looksLikePointer(word) || imageHolding(images_, word) != nullptr) {
        return false;
    }
    const std::optional<std::uintptr_t> first = memory_.wordAt(word);
    return first && !opaque_.contains(*first);
}

// A libstdc++ string is a pointer to its characters, their number, and then either the characters
// themselves or the capacity and an unused word.
bool HolderSearch::isString(std::uintptr_t address) {
    constexpr std::uintptr_t shortest = 2 * wordSize;
    const std::uintptr_t letters = memory_.wordAt(address).value_or(0);
    const std::uintptr_t size = memory_.wordAt(address + wordSize).value_or(0);
    if (letters == address + 2 * wordSize) {
        return size < shortest;
    }
    const std::uintptr_t room = memory_.wordAt(address + 2 * wordSize).value_or(0);
    if (size == 0 || size > room || room < shortest || room >> 32U != 0 ||
        !leadsIntoHeap(letters)) {
        return false;
    }
    const AddressRange block = heap_.blockAt(letters, memory_);
    return block.end - block.begin - room - 1 < mostPadding &&
           !looksLikePointer(*memory_.wordAt(letters));
}

// Takes the address of a pointer into the heap. A vector's spare room still has what was there
// before.
AddressRange HolderSearch::usedPartOf(std::uintptr_t pointer) {
    const AddressRange block = heap_.blockAt(*memory_.wordAt(pointer), memory_);
    const std::uintptr_t used = memory_.wordAt(pointer + wordSize).value_or(0);
    const std::uintptr_t room = memory_.wordAt(pointer + 2 * wordSize).value_or(0);
    const bool isVector = block.begin <= used && used <= room && block.end - room < mostPadding;
    return {block.begin, std::min(isVector ? used : block.end, block.begin + mostBytesOfBlock)};
}

template <class Visit>
void HolderSearch::walk(const std::vector<AddressRange>& variables, unsigned depth,
                        Entered& entered, Visit visit) {
    prepare();
    std::deque<std::pair<AddressRange, unsigned>> waiting;
    for (const AddressRange data : variables) {
        waiting.emplace_back(AddressRange{(data.begin + wordSize - 1) / wordSize * wordSize,
                                          std::min(data.end, data.begin + mostBytesOfVariables)},
                             depth);
    }
    const std::uintptr_t lastVariable = waiting.empty() ? 0 : waiting.back().first.end;
    std::size_t mostPages = SIZE_MAX;
    for (; !waiting.empty() && memory_.pagesRead() < mostPages; waiting.pop_front()) {
        const auto [block, depthLeft] = waiting.front();
        for (std::uintptr_t at = block.begin; at + wordSize <= block.end; at += wordSize) {
            const std::uintptr_t word = memory_.wordAt(at).value_or(0);
            if (word == 0) {
                continue;
            }
            if (looksLikePointer(word) && isString(at)) {
                at += 3 * wordSize;
                continue;
            }
            visit(at, word, block.begin);
            if (depthLeft != 0 && memory_.pagesRead() < mostPages && leadsIntoHeap(word) &&
                entered.emplace(word, block.begin).second) {
                waiting.emplace_back(usedPartOf(at), depthLeft - 1);
            }
        }
        // The variables themselves, which come first, do not count.
        if (block.end == lastVariable) {
            mostPages = memory_.pagesRead() + mostPagesOfRoot;
        }
    }
}

bool HolderSearch::isVirtualTable(const LoadedImage& target, std::uintptr_t word) {
    constexpr std::uintptr_t firstFunctions = 4;
    if (word % wordSize != 0 || !target.whole.holds(word) || target.code.holds(word) ||
        std::ranges::any_of(target.data, [&](AddressRange data) { return data.holds(word); })) {
        return false;
    }
    bool hasFunction = false;
    for (std::uintptr_t i = 0; i < firstFunctions; ++i) {
        hasFunction =
            hasFunction || target.code.holds(memory_.wordAt(word + i * wordSize).value_or(0));
    }
    return hasFunction;
}

std::optional<Holder::Kind> HolderSearch::kindOf(const LoadedImage& target, std::uintptr_t word) {
    if (word == target.whole.begin) {
        return std::nullopt;
    }
    if (!target.code.holds(word)) {
        return isVirtualTable(target, word) ? Holder::Kind::object : Holder::Kind::data;
    }
    if (isFunctionStart(word)) {
        return Holder::Kind::callback;
    }
    // A return address is what is left of a backtrace. Some linkers put constants among code.
    return followsCall(word) ? std::nullopt : std::optional(Holder::Kind::data);
}

// An engine's heap is large, and only a short way into it is searched.
void HolderSearch::searchProgram() {
    constexpr unsigned depth = 4;
    prepare();
    const auto host = reinterpret_cast<std::uintptr_t>(&looksLikePointer);
    const std::uintptr_t program = programImage().whole.begin;
    for (LoadedImage image : images_) {
        if (image.whole.holds(host) || image.whole.holds(program)) {
            image.file = "the program";
            searchFrom(image, depth);
        }
    }
}

// Their variables also lead to the allocator's free lists, so the search stays out of the heap.
void HolderSearch::searchRuntime() {
    prepare();
    for (const LoadedImage& image : images_) {
        const std::string name = utf8Of(image.file.filename());
        if (name.starts_with("libc.so") || name.starts_with("libstdc++") ||
            name.starts_with("libc++")) {
            searchFrom(image, 0);
        }
    }
    // The streams may lie in the program.
    LoadedImage streams{
        .file = "a standard stream", .whole = {}, .code = {}, .data = {}, .imports = {}};
    for (const std::ostream* stream : {&std::cout, &std::cerr, &std::clog}) {
        const auto address = reinterpret_cast<std::uintptr_t>(stream);
        streams.data.push_back({address, address + sizeof(std::ostream)});
    }
    searchFrom(streams, 1);
    for (const std::uintptr_t handler : signalHandlers()) {
        for (std::size_t i = 0; i < targets_.size(); ++i) {
            if (targets_[i]->code.holds(handler)) {
                found_(i, {Holder::Kind::callback, handler, 0, "the table of signal handlers"});
            }
        }
    }
}

void HolderSearch::searchFrom(const LoadedImage& root, unsigned depth) {
    const std::string name = utf8Of(root.file.filename());
    const auto visit = [&](std::uintptr_t at, std::uintptr_t word, std::uintptr_t block) {
        for (std::size_t i = 0; i < targets_.size(); ++i) {
            const LoadedImage& target = *targets_[i];
            if (!target.whole.holds(word) || target.whole.begin == root.whole.begin ||
                (root.isRuntime && isOfDeletedKey(memory_.wordAt(at - wordSize).value_or(0)))) {
                continue;
            }
            if (const auto kind = kindOf(target, word)) {
                found_(i, {*kind, word, block, name,
                           target.code.holds(memory_.wordAt(at + wordSize).value_or(0))});
            }
        }
    };
    walk(root.data, depth, entered_, visit);
}

void HolderSearch::searchFrom(std::vector<std::string> imports) {
    const auto host = reinterpret_cast<std::uintptr_t>(&looksLikePointer);
    for (std::size_t i = 0; i < imports.size(); ++i) {
        prepare();
        const auto image = std::ranges::find_if(
            images_, [&](const LoadedImage& each) { return matchesImport(each.file, imports[i]); });
        if (image == images_.end() || image->isRuntime || image->whole.holds(host) ||
            !entered_.emplace(image->whole.begin, 0).second) {
            continue;
        }
        searchFrom(*image);
        imports.insert(imports.end(), image->imports.begin(), image->imports.end());
    }
}

std::set<std::uintptr_t> HolderSearch::findAmong(const std::vector<AddressRange>& variables,
                                                 const std::set<std::uintptr_t>& words,
                                                 unsigned depth) {
    std::set<std::uintptr_t> found;
    Entered entered;
    const auto visit = [&](std::uintptr_t /*at*/, std::uintptr_t word, std::uintptr_t /*block*/) {
        if (words.contains(word)) {
            found.insert(word);
        }
    };
    if (!words.empty()) {
        walk(variables, depth, entered, visit);
    }
    return found;
}

bool HolderSearch::pointsIntoHeap(AddressRange variable) {
    prepare();
    bool points = false;
    for (std::uintptr_t at = variable.begin / wordSize * wordSize; at < variable.end && !points;
         at += wordSize) {
        const std::uintptr_t word = memory_.wordAt(at).value_or(0);
        points = leadsIntoHeap(word);
        // The rest of a short string is no pointer.
        at += word == at + 2 * wordSize && isString(at) ? 3 * wordSize : 0;
    }
    return points;
}

std::set<std::uintptr_t> HolderSearch::allocationsLeadingTo(const Holder& holder) const {
    std::set<std::uintptr_t> blocks;
    for (auto block = entered_.find(holder.handle);
         block != entered_.end() && blocks.insert(block->first).second;) {
        block = entered_.find(block->second);
    }
    return blocks;
}

std::string HolderSearch::startingLibraryOf(const ThreadState& thread) {
    prepare();
    const LoadedImage* outermost = nullptr;
    for (std::uintptr_t at = thread.stack.begin / wordSize * wordSize; at < thread.stack.end;
         at += wordSize) {
        const std::uintptr_t word = withoutSignature(memory_.wordAt(at).value_or(0));
        const LoadedImage* const image = imageHolding(images_, word);
        if (image != nullptr && !image->isRuntime && image->code.holds(word) && followsCall(word)) {
            outermost = image;
        }
    }
    return outermost == nullptr || isPrivateCopy(outermost->file)
               ? ""
               : utf8Of(outermost->file.filename());
}

std::uintptr_t HolderSearch::placeOf(const ThreadState& thread, const LoadedImage& target) {
    if (target.code.holds(thread.instruction)) {
        return thread.instruction;
    }
    const auto returnsToTarget = [&](std::uintptr_t address) {
        return target.code.holds(address) && followsCall(address);
    };
    if (returnsToTarget(thread.linkRegister)) {
        return thread.linkRegister;
    }
    for (std::uintptr_t at = thread.stack.begin / wordSize * wordSize; at < thread.stack.end;
         at += wordSize) {
        const std::optional<std::uintptr_t> word = memory_.wordAt(at);
        if (!word) {
            break;
        }
        if (const std::uintptr_t address = withoutSignature(*word); returnsToTarget(address)) {
            return address;
        }
    }
    // It may have yet to begin, or have left by a tail call. A std::thread begins with an object.
    for (const std::uintptr_t word : thread.origins) {
        const std::uintptr_t first = looksLikePointer(word) ? memory_.wordAt(word).value_or(0) : 0;
        if (target.code.holds(word) || isVirtualTable(target, first)) {
            return target.code.holds(word) ? word : first;
        }
    }
    return 0;
}

void HolderSearch::searchThreads() {
    for (const ThreadState& thread : otherThreads()) {
        for (std::size_t i = 0; i < targets_.size(); ++i) {
            if (const std::uintptr_t place = placeOf(thread, *targets_[i]); place != 0) {
                found_(i, {Holder::Kind::thread, place, thread.handle, startingLibraryOf(thread)});
            }
        }
    }
}

}  // namespace graft::host
