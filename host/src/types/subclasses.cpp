#include "types/subclasses.hpp"

#include "base/text.hpp"
#include "types/instance.hpp"

#include <boost/core/demangle.hpp>

namespace graft::host {

std::optional<FoundObject> findObject(const Type& family, const void* pointer) {
    FoundObject found;
    for (; found.slot < family.fields.size(); ++found.slot) {
        const Field& subclass = family.fields[found.slot];
        if (!callOwner(*subclass.type, "a cast", [&] { found.address = subclass.find(pointer); })) {
            return std::nullopt;
        }
        if (found.address != nullptr) {
            break;
        }
    }
    return found;
}

bool emplaceObject(const Type& family, void* pointer, std::size_t slot) {
    const Field& subclass = family.fields[slot];
    const bool isMade =
        callOwner(*subclass.type, "the constructor", [&] { return subclass.emplace(pointer); });
    if (!isMade) {
        noteFailure(family, valueOperationFailed(*subclass.type));
    }
    return isMade;
}

Status checkObject(const Type& type, const void* pointer) {
    const Type& family = resolved(*type.element);
    const std::optional<FoundObject> found = findObject(family, pointer);
    if (found && found->address != nullptr) {
        return {};
    }
    const char* name = nullptr;
    if (!found || (type.container.className != nullptr &&
                   !callOwner(type, "a cast", [&] { name = type.container.className(pointer); }))) {
        return failure(GRAFT_ERROR_FAULT, "reading the object of ", type.name, " crashed");
    }
    return failure(GRAFT_ERROR_BAD_VALUE, "no plugin has added ",
                   name != nullptr ? boost::core::demangle(name) : "the class of an object", " to ",
                   family.name, "; call plugin.subclasses<Base, Subclass>() first");
}

std::string familyName(std::string_view base) {
    return concat("any<", base, ">");
}

}  // namespace graft::host
