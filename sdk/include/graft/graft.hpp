// The whole C++ SDK. It is header-only, and a plugin links nothing of the host.
#pragma once
#include <graft/hide_macros.h>

// First, so that the compiler prints no long chain of includes with an error from one of these.
#include <graft/detail/hook_mistakes.hpp>
// The rest.
#include <graft/actor.hpp>
#include <graft/codec.hpp>
#include <graft/events.hpp>
#include <graft/fields.hpp>
#include <graft/plugin.hpp>
#include <graft/result.hpp>
#include <graft/roster.hpp>
#include <graft/sequence.hpp>
#include <graft/service.hpp>
#include <graft/slots.hpp>
#include <graft/stored.hpp>
#include <graft/subscription.hpp>
#include <graft/tick.hpp>
#include <graft/transient.hpp>
#include <graft/type.hpp>
#include <graft/world.hpp>

#include <graft/restore_macros.h>
