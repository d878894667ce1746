// Copies of types that can outlive what they were copied from.
//
// The targets of references lie beside each other, one for each name. A reference outside them owns
// them all, and a reference within one owns nothing, so they form no cycle of owners. A part of a
// target is therefore good only as long as the whole, unless it is copied here.
#pragma once

#include "types/type.hpp"

#include <deque>
#include <functional>
#include <map>

namespace graft::host {

/// The targets of the references in one type.
class Targets {
public:
    /// Points `reference` at the target of its name, which is blank if it is new. Gives that target
    /// if it is new, and otherwise null. `isWithin` is whether the reference lies in a target.
    Type* bind(Type& reference, bool isWithin);

private:
    std::shared_ptr<std::deque<Type>> all_;
    std::map<std::string, Type*> byName_;
};

/// A deep copy. `edit` gets each part before the parts of that are copied.
std::shared_ptr<Type> copyOf(const Type& type, const std::function<void(Type&)>& edit);

/// A copy that only describes, and so may outlive its plugin.
std::shared_ptr<Type> withoutCode(const Type& type);

/// The form in which values of a struct are kept with none of its plugin's code: the same bytes if
/// it is plain, and otherwise boxed.
TypePtr parkedForm(const Type& type);

/// Whether a walk over the type stays within that many levels and parts, and subtracts its parts.
/// It follows a reference only where no container lies in between, which finds a struct that holds
/// itself directly.
bool fitsWithin(const Type& type, unsigned levels, std::size_t& parts, bool isInContainer = false);

}  // namespace graft::host
