// Runs a library's static initialisers and destructors in place of the system's loader.
#include "base/search_stop.hpp"
#include "os/library.hpp"
#include "os/linux/dynamic_section.hpp"
#include "os/linux/elf_file.hpp"
#include "os/unloading.hpp"

#include <sys/mman.h>
#include <unistd.h>
#include <boost/dll/shared_library.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <mutex>
#include <optional>
#include <span>

namespace graft::host {

// The C library has these, but only libstdc++'s <cxxabi.h> declares them.
[[gnu::visibility("default")]] int registerAtExit(void (*function)(void*), void* object,
                                                  void* library) noexcept asm("__cxa_atexit");
[[gnu::visibility("default")]] void runAtExit(void* library) asm("__cxa_finalize");

namespace {

/// For a word of a library's tables, which the loader may have made read-only. A page that
/// also holds variables stays writable.
void overwrite(const LoadedImage& image, std::uintptr_t address, std::uintptr_t value) {
    const auto size = static_cast<std::uintptr_t>(::sysconf(_SC_PAGESIZE));
    const std::uintptr_t page = address / size * size;
    const bool isWritable = std::ranges::any_of(
        image.data, [&](AddressRange data) { return data.begin < page + size && page < data.end; });
    if (::mprotect(pointerTo(page), size, PROT_READ | PROT_WRITE) == 0) {
        *pointerTo<std::uintptr_t>(address) = value;
        ::mprotect(pointerTo(page), size, isWritable ? PROT_READ | PROT_WRITE : PROT_READ);
    }
}

/// The destructors of private copies' statics. The C library cannot unregister a destructor, and
/// keeps a record of each that it has run. So the copies register their destructors here.
class Destructors : SearchStop {
public:
    struct Entry {
        void (*function)(void*);
        void* object;
        /// An address in the library.
        std::uintptr_t library;
    };

    static Destructors& all() { return ProcessWide<Destructors>::get(); }

    Destructors() = default;
    Destructors(const Destructors&) = delete;
    Destructors& operator=(const Destructors&) = delete;
    ~Destructors() { removeExitHandler(); }

    bool isInUse() {
        const std::scoped_lock lock(mutex_);
        return !entries_.empty();
    }

    void add(Entry entry) {
        const std::scoped_lock lock(mutex_);
        entries_.push_back(entry);
        // Our one exit handler must be the latest, to run before the handlers of the libraries that
        // the static has used.
        removeExitHandler();
        registerAtExit(onExit, nullptr, this);
    }

    std::vector<std::uintptr_t> objectsOf(AddressRange library) {
        std::vector<std::uintptr_t> objects;
        const std::scoped_lock lock(mutex_);
        for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) {
            if (library.holds(entry->library)) {
                objects.push_back(reinterpret_cast<std::uintptr_t>(entry->object));
            }
        }
        return objects;
    }

    /// Runs the destructors of the libraries in the range, the latest first, or only `object`'s.
    void run(AddressRange libraries, const void* object = nullptr) {
        while (const std::optional<Entry> entry = take(libraries, object)) {
            entry->function(entry->object);
        }
    }

    void skip(AddressRange library, bool skips) {
        const std::scoped_lock lock(mutex_);
        std::erase_if(skipped_, [&](AddressRange each) { return each.begin == library.begin; });
        if (skips) {
            skipped_.push_back(library);
        }
    }

private:
    /// The only way to unregister it is to run it.
    void removeExitHandler() {
        isRemoving = true;
        runAtExit(this);
        isRemoving = false;
    }

    static void onExit(void* /*nothing*/) {
        if (!isRemoving) {
            all().run({0, UINTPTR_MAX});
        }
    }

    std::optional<Entry> take(AddressRange libraries, const void* object) {
        const std::scoped_lock lock(mutex_);
        const auto found =
            std::find_if(entries_.rbegin(), entries_.rend(), [&](const Entry& entry) {
                return libraries.holds(entry.library) &&
                       (object == nullptr || entry.object == object) &&
                       std::ranges::none_of(
                           skipped_, [&](AddressRange each) { return each.holds(entry.library); });
            });
        if (found == entries_.rend()) {
            return std::nullopt;
        }
        const Entry entry = *found;
        entries_.erase(std::next(found).base());
        return entry;
    }

    static inline thread_local bool isRemoving = false;
    std::mutex mutex_;
    std::vector<Entry> entries_;
    std::vector<AddressRange> skipped_;
};

int registerDestructor(void (*function)(void*), void* object, void* library) noexcept try {
    Destructors::all().add({function, object, reinterpret_cast<std::uintptr_t>(library)});
    return 0;
} catch (const std::bad_alloc&) {
    return registerAtExit(function, object, library);
}

void runRegisteredDestructors(void* library) {
    const auto address = reinterpret_cast<std::uintptr_t>(library);
    Destructors::all().run({address, address + 1});
    runAtExit(library);
}

void interceptDestructors(const DynamicSection& dynamic, const LoadedImage& image) {
    const auto* const symbols = dynamic.start<Elf64_Sym>(DT_SYMTAB);
    const char* const names = dynamic.start<char>(DT_STRTAB);
    Destructors::all();
    for (const auto relocations : {dynamic.table<Elf64_Rela>(DT_JMPREL, DT_PLTRELSZ),
                                   dynamic.table<Elf64_Rela>(DT_RELA, DT_RELASZ)}) {
        for (const Elf64_Rela& relocation : relocations) {
            const std::string_view name(names + symbols[ELF64_R_SYM(relocation.r_info)].st_name);
            const std::uintptr_t place = dynamic.base + relocation.r_offset;
            if (name == "__cxa_atexit") {
                overwrite(image, place, reinterpret_cast<std::uintptr_t>(&registerDestructor));
            } else if (name == "__cxa_finalize") {
                overwrite(image, place,
                          reinterpret_cast<std::uintptr_t>(&runRegisteredDestructors));
            }
        }
    }
}

}  // namespace

void Library::initialise() const {
    using Initialiser = void (*)(int, char**, char**);
    const DynamicSection dynamic = dynamicSectionOf(library_->native());
    if (dynamic.find(deferredInitArrayTag) == nullptr) {
        return;
    }
    interceptDestructors(dynamic, image_);
    static std::array<char*, 2> arguments{program_invocation_name, nullptr};
    for (const Initialiser initialiser :
         dynamic.table<Initialiser>(deferredInitArrayTag, DT_INIT_ARRAYSZ)) {
        initialiser(1, arguments.data(), environ);
    }
}

// The loader runs what is left of the table, so each entry is taken off it first.
void Library::destroyStatics() const {
    using Function = void (*)();
    const DynamicSection dynamic = dynamicSectionOf(library_->native());
    const auto table = dynamic.table<Function>(DT_FINI_ARRAY, DT_FINI_ARRAYSZ);
    for (std::size_t left = table.size(); left-- > 0;) {
        overwrite(image_, reinterpret_cast<std::uintptr_t>(&dynamic.find(DT_FINI_ARRAYSZ)->d_un),
                  left * sizeof(Function));
        table[left]();
    }
    // An entry of the table does this too, unless a crash has cut it short.
    Destructors::all().run(image_.whole);
}

std::vector<std::uintptr_t> Library::staticObjects() const {
    return Destructors::all().objectsOf(image_.whole);
}

void Library::destroyStatic(std::uintptr_t object) const {
    Destructors::all().run(image_.whole, pointerTo(object));
}

void Library::keepStaticsAtExit(bool keeps) const {
    Destructors::all().skip(image_.whole, keeps);
}

}  // namespace graft::host
