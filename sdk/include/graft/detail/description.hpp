// A type as constant data, and the one function that hands such data to the host. A function for
// each type would take most of the time of a small plugin's build.
#pragma once

#include <graft/abi/registrar.h>
#include <graft/detail/processor.hpp>

#include <cstddef>
#include <cstdint>

#ifdef __ELF__
#pragma GCC visibility push(hidden)
#endif

namespace graft::detail {

struct Description;

struct MemberDescription {
    const Description* type;
    GraftText name;
    /// Within the object at `Description::origin`.
    const void* address;
};

struct Description {
    /// One of the GRAFT_TYPE_ constants, or else zero.
    GraftTypeRef builtin;
    /// `addType` fills in its pointers to the members below, and its references to other types.
    GraftTypeDesc desc;
    GraftValueOps ops;
    GraftContainerOps container;
    const Description* key;
    const Description* element;
    const MemberDescription* members;
    const void* origin;
    /// Optional. It may refuse the plugin.
    void (*check)(GraftRegistrar*);
};

/// The structs whose members are being added, the innermost first.
struct OpenStruct {
    const Description* type;
    const OpenStruct* outer;
};

inline constexpr std::size_t mostMembers = 256;

/// Adds the parts first. `ops` replaces the value operations, unless it is null.
GRAFT_DETAIL_COLD inline GraftTypeRef addType(GraftRegistrar* registrar, const Description& type,
                                              const GraftValueOps* ops = nullptr,
                                              const OpenStruct* outer = nullptr) noexcept {
    if (type.builtin != 0) {
        return type.builtin;
    }
    GraftTypeDesc desc = type.desc;
    for (const OpenStruct* open = outer; open != nullptr; open = open->outer) {
        if (open->type == &type && desc.kind == GRAFT_KIND_STRUCT) {
            desc.kind = GRAFT_KIND_REFERENCE;
            desc.fieldCount = 0;
        }
    }
    const OpenStruct self{&type, outer};
    GraftField fields[mostMembers];
    for (std::uint32_t i = 0; i < desc.fieldCount; ++i) {
        const MemberDescription& member = type.members[i];
        const auto offset = static_cast<std::uint32_t>(static_cast<const char*>(member.address) -
                                                       static_cast<const char*>(type.origin));
        fields[i] = {sizeof(GraftField), addType(registrar, *member.type, nullptr, &self),
                     member.name, offset};
    }
    desc.fields = fields;
    desc.key = type.key != nullptr ? addType(registrar, *type.key, nullptr, outer) : 0;
    desc.element = type.element != nullptr ? addType(registrar, *type.element, nullptr, outer) : 0;
    desc.ops = ops != nullptr ? ops : &type.ops;
    desc.container = &type.container;
    if (type.check != nullptr) {
        type.check(registrar);
    }
    GraftTypeRef added = 0;
    registrar->api->addType(registrar, &desc, &added);
    return added;
}

}  // namespace graft::detail

#ifdef __ELF__
#pragma GCC visibility pop
#endif
