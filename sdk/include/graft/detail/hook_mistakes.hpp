// The compile errors about a hook with a wrong signature. A message must be a literal, so each hook
// has a mistake of its own.
#pragma once

#include <graft/detail/mistakes.hpp>

namespace graft::mistake {

#define GRAFT_DETAIL_HOOK(hook, signature) \
    GRAFT_DETAIL_MISTAKE(Bad_##hook, "the hook " #hook " must be a public member: " signature)
#define GRAFT_DETAIL_PLAIN_HOOK(hook) GRAFT_DETAIL_HOOK(hook, "void " #hook "(graft::Actor)")
#define GRAFT_DETAIL_EVENT_HOOK(hook, Wrapped) \
    GRAFT_DETAIL_HOOK(hook, "void " #hook "(graft::Actor, const graft::" #Wrapped "&)")
#define GRAFT_DETAIL_TICK_HOOK(hook)                                                               \
    GRAFT_DETAIL_HOOK(hook, "void " #hook                                                          \
                            "(graft::Actor, const graft::Tick&, siblings...), each sibling a T&, " \
                            "const T&, T* or graft::Resource<T> of a listed type")

GRAFT_DETAIL_HOOK(awake,
                  "void awake(graft::Actor), or bool if it can fail; it may also take a const "
                  "graft::SceneEntry&");
GRAFT_DETAIL_PLAIN_HOOK(start);
GRAFT_DETAIL_PLAIN_HOOK(onActivate);
GRAFT_DETAIL_PLAIN_HOOK(onDeactivate);
GRAFT_DETAIL_PLAIN_HOOK(onEnable);
GRAFT_DETAIL_PLAIN_HOOK(onDisable);
GRAFT_DETAIL_PLAIN_HOOK(onAcquire);
GRAFT_DETAIL_PLAIN_HOOK(onRelease);
GRAFT_DETAIL_PLAIN_HOOK(onReloaded);
GRAFT_DETAIL_PLAIN_HOOK(onDestroy);
GRAFT_DETAIL_HOOK(onClone, "void onClone(graft::Actor, const T& source)");
GRAFT_DETAIL_HOOK(onRemove, "bool onRemove(graft::Actor)");
GRAFT_DETAIL_HOOK(validate, "bool validate(graft::Actor) const");
GRAFT_DETAIL_EVENT_HOOK(onMessage, Message);
GRAFT_DETAIL_EVENT_HOOK(onCollision, Collision);
GRAFT_DETAIL_EVENT_HOOK(onTrigger, Trigger);
GRAFT_DETAIL_EVENT_HOOK(onCollisionCorrection, Vec3);
GRAFT_DETAIL_EVENT_HOOK(onAnimationEvent, AnimationEvent);
GRAFT_DETAIL_EVENT_HOOK(onEnvironmentPreview, Preview);
GRAFT_DETAIL_EVENT_HOOK(onReady, Ready);
GRAFT_DETAIL_EVENT_HOOK(onChanged, Change);
GRAFT_DETAIL_TICK_HOOK(update);
GRAFT_DETAIL_TICK_HOOK(fixedUpdate);
GRAFT_DETAIL_TICK_HOOK(lateUpdate);

#undef GRAFT_DETAIL_TICK_HOOK
#undef GRAFT_DETAIL_EVENT_HOOK
#undef GRAFT_DETAIL_PLAIN_HOOK
#undef GRAFT_DETAIL_HOOK

}  // namespace graft::mistake
