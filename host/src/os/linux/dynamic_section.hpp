#pragma once

#include "base/address_range.hpp"

#include <dlfcn.h>
#include <link.h>

#include <span>
#include <string>
#include <vector>

namespace graft::host {

/// The dynamic section of a loaded library or program, as the loader has left it.
struct DynamicSection {
    /// The first entry with that tag, or null. DT_NULL finds the last entry.
    Elf64_Dyn* find(Elf64_Sxword tag) const {
        Elf64_Dyn* entry = entries;
        while (entry != nullptr && entry->d_tag != tag) {
            entry = entry->d_tag != DT_NULL ? entry + 1 : nullptr;
        }
        return entry;
    }

    /// Null if there is none. The loader turns some offsets into addresses, and leaves others.
    template <class Record>
    const Record* start(Elf64_Sxword tag) const {
        const Elf64_Dyn* const entry = find(tag);
        const std::uintptr_t value = entry != nullptr ? entry->d_un.d_ptr : 0;
        return pointerTo<const Record>(entry != nullptr && value < base ? base + value : value);
    }

    template <class Record>
    std::span<const Record> table(Elf64_Sxword tag, Elf64_Sxword sizeTag) const {
        const Elf64_Dyn* const size = find(tag) != nullptr ? find(sizeTag) : nullptr;
        return {start<Record>(tag), size != nullptr ? size->d_un.d_val / sizeof(Record) : 0};
    }

    std::vector<std::string> needed() const {
        std::vector<std::string> names;
        for (const Elf64_Dyn& entry : std::span(entries, find(DT_NULL))) {
            if (entry.d_tag == DT_NEEDED) {
                names.emplace_back(start<char>(DT_STRTAB) + entry.d_un.d_val);
            }
        }
        return names;
    }

    Elf64_Dyn* entries;
    std::uintptr_t base;
};

/// For a handle from `dlopen`.
inline DynamicSection dynamicSectionOf(void* handle) {
    link_map* map = nullptr;
    ::dlinfo(handle, RTLD_DI_LINKMAP, &map);
    return {map->l_ld, map->l_addr};
}

}  // namespace graft::host
