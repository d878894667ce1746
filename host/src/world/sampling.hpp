// Reading a few numbers of many values, by name, at nearly the speed of typed code.
#pragma once

#include "storage/storage.hpp"

#include <graft/host/survey.hpp>

namespace graft::host {

void sampleNumbers(const Storage& storage, std::string_view type,
                   std::span<const Survey::Quantity> quantities, GraftMoment changedSince,
                   Survey::Samples& into);

}  // namespace graft::host
