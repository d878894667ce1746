// The types of the "core" plugin, version 1.0: where actors are, how they look, and the input.
#pragma once

#include <graft/plugins/core/input.hpp>
#include <graft/plugins/core/looks.hpp>
#include <graft/plugins/core/transform.hpp>
