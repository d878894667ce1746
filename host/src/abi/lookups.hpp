// The calls that give the address of a component. `Value` is `void`, or `const void` for those that
// only read.
#pragma once

#include "abi/call.hpp"

#include <cstddef>

namespace graft::host {

/// `Storage::findDeclared` for a type that the plugin may use. Its own lookup learns of the column.
Cell findAndRemember(Call call, GraftActor actor, GraftId id, TypeIndex type);

template <class Value>
GraftStatus getValue(Call call, GraftActor actor, GraftId id, Value** value);

template <class Value>
GraftStatus getValues(Call call, const GraftActor* actors, std::size_t count, GraftId id,
                      Value** values);

}  // namespace graft::host
