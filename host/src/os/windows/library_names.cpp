#include "os/windows/library_names.hpp"

#include "os/loaded_images.hpp"
#include "os/unloading.hpp"
#include "os/windows/system.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

namespace graft::host {
namespace {

namespace fs = std::filesystem;

struct NameClaims {
    fs::path ownerOfName(const fs::path& name) {
        std::erase_if(paths, [](const fs::path& path) {
            std::error_code ignored;
            return !fs::exists(path.parent_path(), ignored);
        });
        const auto found = std::ranges::find_if(
            paths, [&](const fs::path& path) { return matchesImport(path, utf8Of(name)); });
        return found != paths.end() ? *found : fs::path();
    }

    std::mutex mutex;
    std::vector<fs::path> paths;
    unsigned serial = 0;
};

NameClaims& nameClaims() {
    return ProcessWide<NameClaims>::get();
}

}  // namespace

fs::path claimLibraryName(fs::path path) {
    constexpr unsigned serials = 1000;
    NameClaims& claims = nameClaims();
    const std::scoped_lock lock(claims.mutex);
    for (unsigned tries = 0;
         tries < serials && (::GetModuleHandleW(path.filename().c_str()) != nullptr ||
                             !claims.ownerOfName(path.filename()).empty());
         ++tries) {
        std::wstring name = path.filename();
        const std::size_t changed = std::min<std::size_t>(3, name.size());
        const std::wstring digits = std::to_wstring(serials + ++claims.serial % serials);
        path.replace_filename(
            name.replace(name.size() - changed, changed, digits.substr(digits.size() - changed)));
    }
    claims.paths.push_back(path);
    return path;
}

fs::path ownerOfName(const fs::path& name) {
    const std::scoped_lock lock(nameClaims().mutex);
    return nameClaims().ownerOfName(name);
}

}  // namespace graft::host
