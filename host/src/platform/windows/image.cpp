#include "platform/image.hpp"

#include "platform/windows/pe_file.hpp"

#if !defined(__x86_64__) && !defined(_M_X64)
#error "On Windows, Graft knows x86-64 only"
#endif

namespace graft::host {

Status checkImage(std::string_view bytes) {
    if (!std::string_view("MZ").starts_with(bytes.substr(0, 2))) {
        return failure(GRAFT_ERROR_NOT_A_PLUGIN, "is not a shared library");
    }
    const PeFile file(bytes);
    if (file.headers().Signature == IMAGE_NT_SIGNATURE) {
        if (file.headers().FileHeader.Machine != IMAGE_FILE_MACHINE_AMD64) {
            return failure(GRAFT_ERROR_LOAD_FAILED, "was built for another architecture");
        }
        if ((file.headers().FileHeader.Characteristics & IMAGE_FILE_DLL) == 0) {
            return failure(GRAFT_ERROR_NOT_A_PLUGIN, "is not a shared library");
        }
        if (file.isWhole()) {
            return {};
        }
    }
    return failure(GRAFT_ERROR_INCOMPLETE_FILE, "is truncated or not completely written (",
                   bytes.size(), " bytes)");
}

bool beginsLikeImage(std::string_view bytes) {
    return bytes.starts_with("MZ");
}

// Here a library stays only if it asks to as it runs, which its bytes do not show.
bool mayStayMapped(std::string_view /*bytes*/) {
    return true;
}

}  // namespace graft::host
