// What one build of a plugin said of itself. It holds pointers to that build's code.
#pragma once

#include "catalog/behaviour.hpp"
#include "guard/plugin_guard.hpp"
#include "types/type.hpp"

#include <graft/abi/registrar.h>
#include <graft/host/value.hpp>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace graft::host {

struct Version {
    std::string text;
    unsigned major = 0;
    unsigned minor = 0;
};

struct DependencyDescription {
    std::string name;
    Version version;
    bool optional = false;
};

struct ArchetypeDescription {
    struct Component {
        TypePtr type;
        std::optional<Value> preset;
    };

    std::string name;
    std::vector<std::string> formerNames;
    std::vector<Component> components;
    GraftPhase group = GRAFT_PHASE_PRE_PHYSICS;
};

/// A plugin's user data, which is released through the plugin's own function.
class UserData {
public:
    UserData(PluginGuard& owner, void* data, void (*release)(void*))
        : owner_(&owner), data_(data), release_(release) {}
    UserData(const UserData&) = delete;
    UserData& operator=(const UserData&) = delete;
    ~UserData() {
        if (release_ != nullptr) {
            owner_->attempt("the destructor of a closure", {}, [&] { release_(data_); });
        }
    }

    void* get() const { return data_; }

private:
    PluginGuard* owner_;
    void* data_;
    void (*release_)(void*);
};

/// By GraftWorldMoment.
inline constexpr std::array<std::string_view, 5> momentNames{"onLoad", "onFirstLoad", "onUnload",
                                                             "onRestored", "onRestoredInPlace"};

struct CallbackDescription {
    GraftWorldMoment moment = GRAFT_ON_LOAD;
    decltype(GraftWorldCallback::run) run = nullptr;
    std::shared_ptr<const UserData> userData;
};

/// A place in the frame for systems: each phase has one before its tick hooks, and one after them.
using Turn = std::uint32_t;

constexpr Turn turnOf(GraftPhase phase, bool afterTicks) {
    return 2 * phase + (afterTicks ? 1 : 0);
}

struct SystemDescription {
    std::string name;
    Turn turn = 0;
    bool whilePaused = false;
    /// A resource, or null.
    TypePtr state;
    decltype(GraftSystemDesc::run) run = nullptr;
    decltype(GraftSystemDesc::setUp) setUp = nullptr;
    decltype(GraftSystemDesc::cleanUp) cleanUp = nullptr;
    std::shared_ptr<const UserData> userData;
};

struct ServiceDescription {
    std::string name;
    std::uint32_t version = 0;
    bool threadSafe = false;
    std::vector<std::byte> table;
};

/// A service's table as a plugin that offers or calls it was compiled with it.
struct ServiceSignature {
    std::string name;
    /// For each member; see abi/services.h.
    std::vector<std::string> members;
    bool isOffered = false;
};

struct Description {
    std::string name;
    Version version{};
    std::vector<DependencyDescription> dependencies{};
    /// Its components, scripts and swarms.
    std::vector<Behaviour> behaviours{};
    std::vector<TypePtr> resources{};
    std::vector<TypePtr> messages{};
    /// Every type whose values the plugin touches, its own included, each once.
    std::vector<TypePtr> uses{};
    /// The types of `uses`, and the structs within them. A part comes before the struct that has
    /// it.
    std::vector<TypePtr> structs{};
    /// The ids of their names, in the same order.
    std::vector<GraftId> structIds{};
    /// For each base that it points to or has subclasses of: a variant of its own subclasses.
    std::vector<TypePtr> families{};
    std::vector<ArchetypeDescription> archetypes{};
    std::vector<CallbackDescription> callbacks{};
    std::vector<SystemDescription> systems{};
    /// The names of an earlier and a later system.
    std::vector<std::pair<std::string, std::string>> systemOrder{};
    std::vector<ServiceDescription> services{};
    std::vector<ServiceSignature> signatures{};
    std::vector<std::string> warnings{};
    bool staysMapped = false;
    bool inexact = false;
    /// It is part of the program.
    bool linked = false;
};

/// The types that the plugin declares, and does not only use.
inline std::vector<TypePtr> declaredTypes(const Description& plugin) {
    std::vector<TypePtr> types = plugin.messages;
    types.insert(types.end(), plugin.resources.begin(), plugin.resources.end());
    for (const Behaviour& behaviour : plugin.behaviours) {
        types.push_back(behaviour.type);
    }
    return types;
}

}  // namespace graft::host
