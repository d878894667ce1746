#pragma once

#include "catalog/hook.hpp"
#include "types/type.hpp"

#include <graft/abi/registrar.h>
#include <graft/host/result.hpp>

#include <array>
#include <vector>

namespace graft::host {

/// What a type was declared as. A type has at most one of the first three roles.
enum class Role : std::uint8_t { component, script, swarm, resource, message };
inline constexpr std::array allRoles{Role::component, Role::script, Role::swarm, Role::resource,
                                     Role::message};

constexpr std::string_view nameOf(Role role) {
    constexpr std::array<std::string_view, 5> names{"component", "script", "swarm", "resource",
                                                    "message"};
    return names[static_cast<std::size_t>(role)];
}

/// The hooks and traits of a component, a script or a swarm.
struct Behaviour {
    struct Sibling {
        TypePtr type;
        GraftNeed need = GRAFT_NEED_REQUIRED;
    };

    /// `Function` is the type that the ABI gives to that hook.
    template <class Function>
    Function function(Hook hook) const {
        return reinterpret_cast<Function>(functions[indexOf(hook)]);
    }

    template <class Function>
    void setHook(Hook hook, Function pointer) {
        functions[indexOf(hook)] = reinterpret_cast<void (*)()>(pointer);
        hooks[indexOf(hook)] = pointer != nullptr;
    }

    std::vector<std::string> namesOfHooks() const;

    TypePtr type;
    Role role = Role::component;
    Hooks hooks{};
    std::array<void (*)(), hookCount> functions{};
    /// By tick hook.
    std::array<std::vector<Sibling>, tickHookCount> siblings{};
    /// By tick hook: whether it may write its own component, and then each of its siblings.
    std::array<std::vector<bool>, tickHookCount> writes{};
    /// Required siblings included.
    std::vector<TypePtr> requirements{};
    bool embedded = false;
    bool parallel = false;
    bool whilePaused = false;
    bool spread = false;
    GraftPhase group = GRAFT_PHASE_DEFAULT;
    std::uint32_t cadence = 1;
};

/// Takes all hooks but the tick hooks.
Status readActorHooks(const GraftComponentDesc& desc, Behaviour& behaviour);

Status applyTraits(const GraftTraits& traits, Behaviour& behaviour);

/// Succeeds if `update` can run in that phase.
Status checkGroup(GraftPhase group);

}  // namespace graft::host
