#pragma once

#include "save/restoration.hpp"

#include <functional>
#include <string_view>

namespace graft::host {

/// The actor is zero for a resource or a swarm. A field inside a container counts as the container.
/// A name in brackets, such as "(exists)", is no field.
using DifferenceSink =
    std::function<void(std::string_view type, std::string_view field, GraftActor actor)>;

/// Tells of each actor's, resource's and swarm's fields in which a restored World differs from a
/// running one. What the save's build did not have does not count.
void findAllDifferences(const Restoration& first, const Storage& second,
                        const DifferenceSink& sink);

}  // namespace graft::host
