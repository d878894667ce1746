// Whether two types, often of two builds, are the same.
#pragma once

#include "types/type.hpp"

#include <set>
#include <utility>

namespace graft::host {

/// Whether a value of one type is, as it lies in memory, the same value of the other.
bool sameLayout(const Type& left, const Type& right);

/// For the types of two plugins. It compares only the names of what references stand for, since
/// each struct is compared by itself, and each plugin may know other subclasses.
bool agreeInLayout(const Type& left, const Type& right);

/// Whether they have the same neutral values, however those lie in memory or in a save.
bool sameShape(const Type& left, const Type& right);

/// Ends a walk over two types that follows references.
class Visits {
public:
    /// False if the walk has been at this pair before, and could come back to it for ever.
    bool enter(const Type& left, const Type& right) {
        return !left.isReferenced || seen_.emplace(&left, &right).second;
    }

private:
    std::set<std::pair<const Type*, const Type*>> seen_;
};

}  // namespace graft::host
