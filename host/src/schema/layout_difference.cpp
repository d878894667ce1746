#include "schema/layout_difference.hpp"

#include "platform/text.hpp"
#include "schema/lineage.hpp"

namespace graft::host {
namespace {

/// `path` is empty for the whole.
std::string differenceAt(const Type& left, const Type& right, const std::string& path) {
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
            if (!sameLayout(*field.type, *match->type)) {
                return differenceAt(*field.type, *match->type, prefix + field.name);
            }
        }
    }
    for (const auto part : {&Type::key, &Type::element}) {
        if (left.*part && !sameLayout(*(left.*part), *(right.*part))) {
            return differenceAt(*(left.*part), *(right.*part), path);
        }
    }
    return concat(place, left.members != right.members ? " has other members in each"
                                                       : " is laid out differently");
}

}  // namespace

std::string firstDifference(const Type& left, const Type& right) {
    return differenceAt(left, right, {});
}

}  // namespace graft::host
