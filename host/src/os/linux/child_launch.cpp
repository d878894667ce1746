#include "os/linux/child_launch.hpp"

#include "os/files.hpp"
#include "os/linux/dynamic_section.hpp"
#include "os/loaded_images.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <algorithm>
#include <memory>
#include <span>
#include <sstream>

namespace graft::host {
namespace {

/// The present path of the file that is mapped there. Empty if there is none.
std::string fileMappedAt(std::uintptr_t address) {
    const Result<std::string> maps = readFile("/proc/self/maps", std::size_t{1} << 28U);
    std::istringstream lines(maps ? *maps : "");
    for (std::string line; std::getline(lines, line);) {
        char* dash = nullptr;
        const std::uintptr_t begin = std::strtoull(line.c_str(), &dash, 16);
        if (begin <= address && address < std::strtoull(dash + 1, nullptr, 16)) {
            constexpr std::string_view deleted = " (deleted)";
            line.resize(line.size() - (line.ends_with(deleted) ? deleted.size() : 0));
            return line.erase(0, line.find('/'));
        }
    }
    return {};
}

/// A library of this process, or its program. It stays loaded for as long as this lasts.
class LoadedObject {
public:
    /// The program for null. It tests false if nothing is loaded under that name.
    explicit LoadedObject(const char* name) {
        if (void* handle = ::dlopen(name, RTLD_LAZY | RTLD_NOLOAD)) {
            handle_.reset(handle, ::dlclose);
            ::dlinfo(handle, RTLD_DI_LINKMAP, &map_);
        }
    }

    explicit operator bool() const { return map_ != nullptr; }
    bool operator==(const LoadedObject& other) const { return map_ == other.map_; }

    /// Whether it was found from the working folder, which may be another one by now.
    bool hasRelativeName() const { return map_->l_name[0] != '/' && map_->l_name[0] != '\0'; }
    std::filesystem::path file() const {
        return hasRelativeName() ? fileMappedAt(reinterpret_cast<std::uintptr_t>(map_->l_ld))
                                 : map_->l_name;
    }

    /// Without a soname, the loader recognises a needed library only by finding its file.
    bool hasSoname() const { return dynamic().find(DT_SONAME) != nullptr; }

    std::vector<LoadedObject> needed() const {
        std::vector<LoadedObject> libraries;
        for (const std::string& name : dynamic().needed()) {
            if (LoadedObject library(name.c_str()); library) {
                libraries.push_back(std::move(library));
            }
        }
        return libraries;
    }

    /// Whether all code can use its symbols, as after RTLD_GLOBAL. The loader does not say, so a
    /// few of them are looked up.
    bool isVisibleTo(const LoadedObject& program) const {
        int attempts = 32;
        for (std::size_t index = symbolsAtLeast(); index-- > 0 && attempts > 0;) {
            const Elf64_Sym& symbol = dynamic().start<Elf64_Sym>(DT_SYMTAB)[index];
            if (symbol.st_shndx == SHN_UNDEF || ELF64_ST_BIND(symbol.st_info) == STB_GNU_UNIQUE) {
                continue;
            }
            --attempts;
            void* found =
                ::dlsym(program.handle_.get(), dynamic().start<char>(DT_STRTAB) + symbol.st_name);
            if (reinterpret_cast<std::uintptr_t>(found) == map_->l_addr + symbol.st_value) {
                return true;
            }
        }
        return false;
    }

private:
    DynamicSection dynamic() const { return {map_->l_ld, map_->l_addr}; }

    /// Only the hash table tells how long the symbol table is.
    std::size_t symbolsAtLeast() const {
        if (const auto* hash = dynamic().start<Elf64_Word>(DT_GNU_HASH)) {
            const std::span buckets(hash + 4 + std::size_t{2} * hash[2], hash[0]);
            return buckets.empty() ? 0 : std::ranges::max(buckets) + 1;
        }
        const auto* hash = dynamic().start<Elf64_Word>(DT_HASH);
        return hash != nullptr ? hash[1] : 0;
    }

    std::shared_ptr<void> handle_;
    link_map* map_ = nullptr;
};

using LoadedObjects = std::vector<LoadedObject>;

bool isAmong(const LoadedObject& object, const LoadedObjects& objects) {
    return std::ranges::find(objects, object) != objects.end();
}

/// The objects, and then all that they need, at any depth.
LoadedObjects withAllNeeded(LoadedObjects objects) {
    for (std::size_t next = 0; next < objects.size(); ++next) {
        for (const LoadedObject& library : objects[next].needed()) {
            if (!isAmong(library, objects)) {
                objects.push_back(library);
            }
        }
    }
    return objects;
}

/// The libraries that the program opened for all to use before it opened `host`. Later ones, such
/// as graphics drivers, cannot be what the host's library depends on.
LoadedObjects globalsBefore(const LoadedObject& host, const LoadedObjects& linked) {
    LoadedObjects globals;
    for (const LoadedImage& image : loadedImages()) {
        // The program has no name, and the kernel's own library no folder.
        if (!image.file.has_parent_path()) {
            continue;
        }
        const LoadedObject library(image.file.c_str());
        if (library == host) {
            break;
        }
        if (library && !isAmong(library, linked) && library.isVisibleTo(linked.front())) {
            globals.push_back(library);
        }
    }
    return globals;
}

/// The file of the shared library that the host is linked into. It is held from the time of
/// loading, because its path may later lead to another build, or nowhere.
class HostLibraryFile {
public:
    HostLibraryFile() {
        Dl_info info{};
        void* map = nullptr;
        if (::dladdr1(this, &info, &map, RTLD_DL_LINKMAP) != 0) {
            name_ = static_cast<const link_map*>(map)->l_name;
        }
        if (isLibrary()) {
            held_ = ::open(name_, O_RDONLY | O_CLOEXEC);
            ::fstat(held_, &identity_);
        }
    }
    HostLibraryFile(const HostLibraryFile&) = delete;
    HostLibraryFile& operator=(const HostLibraryFile&) = delete;
    ~HostLibraryFile() {
        if (isOpenAs(held_)) {
            ::close(held_);
        }
    }

    bool isLibrary() const { return name_[0] != '\0'; }
    const char* name() const { return name_; }

    /// A program may close descriptors that it does not know. Then only `path` is left.
    Descriptor open(const std::filesystem::path& path) const {
        Descriptor file(isOpenAs(held_) ? ::fcntl(held_, F_DUPFD_CLOEXEC, 0)
                                        : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
        return isOpenAs(file.number()) ? std::move(file) : Descriptor();
    }

private:
    bool isOpenAs(int number) const {
        struct stat file {};
        return ::fstat(number, &file) == 0 && file.st_dev == identity_.st_dev &&
               file.st_ino == identity_.st_ino;
    }

    const char* name_ = "";
    int held_ = -1;
    struct stat identity_ {};
};

[[gnu::init_priority(101)]] const HostLibraryFile hostLibraryFile;

std::string passToChild(Descriptor file, ChildLaunch& launch) {
    launch.files.push_back(std::move(file));
    return concat("/proc/self/fd/", ChildLaunch::firstFile + launch.files.size() - 1);
}

/// The loader's lists cannot quote what separates their entries, or what begins a variable.
void addToLoaderList(std::vector<std::string>& list, const std::filesystem::path& path,
                     ChildLaunch& launch) {
    if (!path.empty() && path.native().find_first_of(" :;$") == std::string::npos) {
        list.push_back(path);
    } else if (Descriptor file{::open(path.c_str(), O_PATH | O_CLOEXEC)}) {
        list.push_back(passToChild(std::move(file), launch));
    }
}

/// Under a name in /proc, the host's library finds nothing through $ORIGIN. So all that it needs is
/// named too, except for what the program links, whose order decides whose `malloc` counts.
Status preloadHost(const LoadedObjects& linked, std::vector<std::filesystem::path>& folders,
                   ChildLaunch& launch) {
    const LoadedObject host(hostLibraryFile.name());
    Descriptor file = host ? hostLibraryFile.open(host.file()) : Descriptor();
    if (!file) {
        return failure(GRAFT_ERROR_IO, "the host's library ", hostLibraryFile.name(),
                       " can no longer be opened");
    }
    // The first is initialised last, so the others are ready when it takes the child over.
    launch.preloads.push_back(passToChild(std::move(file), launch));
    LoadedObjects libraries = globalsBefore(host, linked);
    libraries.push_back(host);
    const LoadedObjects direct = linked.front().needed();
    // Under a path that it does not know for its own, the loader would load itself a second time.
    const LoadedObject loader(LD_SO);
    for (const LoadedObject& library : withAllNeeded(libraries)) {
        if (library != host && library != loader && !isAmong(library, direct)) {
            addToLoaderList(launch.preloads, library.file(), launch);
            if (!library.hasSoname()) {
                folders.push_back(library.file().parent_path());
            }
        }
    }
    return {};
}

/// The loader ignores LD_PRELOAD in such a process, and the host ignores its task.
bool childWouldBePrivileged() {
    constexpr const char* self = "/proc/self/exe";
    struct stat file {};
    ::stat(self, &file);
    return ::getauxval(AT_SECURE) != 0 || ::geteuid() != ::getuid() || ::getegid() != ::getgid() ||
           ((file.st_mode & S_ISUID) != 0 && file.st_uid != ::getuid()) ||
           ((file.st_mode & S_ISGID) != 0 && file.st_gid != ::getgid()) ||
           (::getuid() != 0 && ::getxattr(self, "security.capability", nullptr, 0) > 0);
}

bool programHasLoader() {
    const std::span segments(pointerTo<const Elf64_Phdr>(::getauxval(AT_PHDR)),
                             ::getauxval(AT_PHNUM));
    return std::ranges::count(segments, Elf64_Word{PT_INTERP}, &Elf64_Phdr::p_type) != 0;
}

}  // namespace

Result<ChildLaunch> planChildLaunch() {
    if (childWouldBePrivileged()) {
        return failure(GRAFT_ERROR_UNSUPPORTED,
                       "the program has raised privileges (setuid, setgid or capabilities)");
    }
    ChildLaunch launch;
    if (!programHasLoader()) {
        if (hostLibraryFile.isLibrary()) {
            return failure(GRAFT_ERROR_UNSUPPORTED,
                           "the program is linked statically, so no library can be preloaded");
        }
        return launch;
    }
    launch.program = ::getauxval(AT_BASE) == 0 ? fileMappedAt(::getauxval(AT_PHDR)) : "";
    const LoadedObjects linked = withAllNeeded({LoadedObject(nullptr)});
    std::vector<std::filesystem::path> folders;
    for (const LoadedObject& library : linked) {
        if (library.hasRelativeName()) {
            folders.push_back(library.file().parent_path());
        }
    }
    if (hostLibraryFile.isLibrary()) {
        if (const Status status = preloadHost(linked, folders, launch); !status) {
            return status.error();
        }
    }
    for (auto folder = folders.begin(); folder != folders.end(); ++folder) {
        if (std::find(folders.begin(), folder, *folder) == folder) {
            addToLoaderList(launch.folders, *folder, launch);
        }
    }
    return launch;
}

}  // namespace graft::host
