// The types of the "core" plugin, version 1.0: where actors are, how they look and sound, and the
// input. Every key is in <graft/plugins/core/buttons.hpp>, which is slower to compile.
#pragma once
#include <graft/hide_macros.h>

#include <graft/plugins/core/family.hpp>
#include <graft/plugins/core/focus.hpp>
#include <graft/plugins/core/input.hpp>
#include <graft/plugins/core/looks.hpp>
#include <graft/plugins/core/peer_input.hpp>
#include <graft/plugins/core/screen.hpp>
#include <graft/plugins/core/sound.hpp>
#include <graft/plugins/core/sprite.hpp>
#include <graft/plugins/core/transform.hpp>

#include <graft/restore_macros.h>
