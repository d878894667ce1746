#include "os/copy_place.hpp"

#include "os/files.hpp"
#include "os/windows/library_names.hpp"
#include "os/windows/pe_file.hpp"

#include <graft/host/system_path.hpp>

#include <sddl.h>

#include <random>

namespace graft::host {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostCompanionBytes = std::size_t{4} << 30U;

Status writeFile(const fs::path& path, std::string_view bytes) {
    const SystemHandle file(::CreateFileW(systemPathOf(path).c_str(), GENERIC_WRITE, 0, nullptr,
                                          CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr));
    return file && writeAllOf(file, bytes) ? Status() : systemFailure("write", path);
}

/// A debugger locks the PDB that a library names, and the next link would fail on it. So the copy
/// gets a PDB of its own, and names it with no folder, for which debuggers look beside the library.
Status takePdb(const fs::path& original, std::string& bytes, const fs::path& folder) {
    const std::string_view named = PeFile(bytes).pdbPath();
    if (named.empty()) {
        return {};
    }
    const fs::path whole = pathFromUtf8(named);
    const fs::path beside = original.parent_path() / whole.filename();
    // A path on another machine is not followed, since that could take minutes.
    const bool isRemote = named.find_first_not_of("\\/") > 1;
    const fs::path source = stampOf(beside) || isRemote ? beside : whole;
    if (!stampOf(source)) {
        return {};
    }
    const Result<FinishedFile> pdb = readFinishedFile(source, mostCompanionBytes);
    if (!pdb) {
        return pdb.error();
    }
    std::string name = utf8Of(whole.filename());
    name.resize(named.size(), '\0');
    bytes.replace(static_cast<std::size_t>(named.data() - bytes.data()), name.size(), name);
    return writeFile(folder / whole.filename(), pdb->bytes);
}

}  // namespace

fs::path defaultPlaceForCopies() {
    std::error_code error;
    const fs::path usual = fs::temp_directory_path(error);
    return error ? "/tmp" : usual;
}

Result<fs::path> makePrivateFolder(const fs::path& parent, std::string_view prefix) {
    // All access for the owner and the system, for all that is in it, and nothing inherited.
    constexpr const wchar_t* ownerOnly = L"D:P(A;OICI;FA;;;OW)(A;OICI;FA;;;SY)";
    std::random_device random;
    fs::path folder = parent / pathFromUtf8(concat(prefix, random()));
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    const BOOL described = ::ConvertStringSecurityDescriptorToSecurityDescriptorW(
        ownerOnly, SDDL_REVISION_1, &descriptor, nullptr);
    const std::unique_ptr<void, decltype(&::LocalFree)> owned(descriptor, ::LocalFree);
    SECURITY_ATTRIBUTES security{sizeof(security), descriptor, FALSE};
    if (described == FALSE || ::CreateDirectoryW(folder.c_str(), &security) == FALSE) {
        return systemFailure("make a folder for plugin copies in", parent);
    }
    return folder;
}

// The lock is a file that one at a time can have open for writing.
FolderLock lockFolder(const fs::path& path) {
    if ((::GetFileAttributesW(path.c_str()) & FILE_ATTRIBUTE_REPARSE_POINT) != 0) {
        return nullptr;
    }
    SystemHandle file(::CreateFileW((path / L"lock").c_str(), GENERIC_WRITE, 0, nullptr,
                                    OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr));
    return file ? std::make_shared<SystemHandle>(std::move(file)) : nullptr;
}

Result<fs::path> writeCopy(const fs::path& original, std::string bytes, const fs::path& folder,
                           Linked linked) {
    const fs::path copy = linked == Linked::yes ? claimLibraryName(folder / original.filename())
                                                : folder / original.filename();
    Status status = takePdb(original, bytes, folder);
    status = status ? writeFile(copy, bytes) : status;
    return status ? Result<fs::path>(copy) : status.error();
}

void removeTree(const fs::path& path) noexcept try {
    const DWORD attributes = ::GetFileAttributesW(systemPathOf(path).c_str());
    if ((attributes & FILE_ATTRIBUTE_DIRECTORY) == 0) {
        ::DeleteFileW(systemPathOf(path).c_str());
        return;
    }
    if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0) {
        for (const fs::path& entry : entriesOf(path)) {
            removeTree(entry);
        }
    }
    ::RemoveDirectoryW(path.c_str());
} catch (const std::bad_alloc&) {
    // It is left for the next process that makes such a folder.
}

}  // namespace graft::host
