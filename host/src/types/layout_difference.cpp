#include "types/layout_difference.hpp"

#include "base/text.hpp"
#include "types/comparison.hpp"

namespace graft::host {

std::string firstDifference(const Type& left, const Type& right, const std::string& path) {
    const std::string place = path.empty() ? "it" : concat("the field ", path);
    if (left.kind != right.kind || (left.name != right.name && !isStruct(left))) {
        return concat(place, " is ", left.name, " in one and ", right.name, " in the other");
    }
    if (left.version != right.version) {
        return concat(place, " has version ", left.version, " in one and ", right.version,
                      " in the other");
    }
    if (left.toolchain != right.toolchain) {
        return concat(place, " has another container, standard library or debug mode in each");
    }
    const std::string prefix = path.empty() ? "" : concat(path, ".");
    for (const auto& [one, other] : {std::pair(&left, &right), {&right, &left}}) {
        for (const Field& field : one->fields) {
            const Field* match = findField(*other, field.name);
            if (match == nullptr) {
                return concat("only one has the field ", prefix, field.name);
            }
            if (!agreeInLayout(*field.type, *match->type)) {
                return firstDifference(*field.type, *match->type, prefix + field.name);
            }
        }
    }
    for (std::size_t slot = 0; !hasNamedParts(left) && slot < partCount(left); ++slot) {
        if (!agreeInLayout(*partAt(left, slot), *partAt(right, slot))) {
            return firstDifference(*partAt(left, slot), *partAt(right, slot), path);
        }
    }
    return concat(place, left.members != right.members ? " has other members in each"
                                                       : " is laid out differently");
}

}  // namespace graft::host
