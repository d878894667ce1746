// What one build of a plugin said of itself. It holds pointers to that build's code.
#pragma once

#include "registry/hook.hpp"
#include "schema/type.hpp"

#include <graft/abi/registrar.h>
#include <graft/host/value.hpp>

#include <bitset>
#include <memory>
#include <optional>
#include <string>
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

struct ComponentDescription {
    struct Sibling {
        TypePtr type;
        bool optional = false;
    };

    TypePtr type;
    std::bitset<hookCount> hooks;
    /// The hooks whose event has no data, by Hook.
    std::array<GraftHook, hookCount> plainHooks{};
    GraftMessageHook onMessage = nullptr;
    GraftChangeHook onChanged = nullptr;
    decltype(GraftTickHook::run) update = nullptr;
    std::vector<Sibling> siblings;
};

struct ArchetypeDescription {
    struct Component {
        TypePtr type;
        std::optional<Value> preset;
    };

    std::string name;
    std::vector<std::string> formerNames;
    std::vector<Component> components;
};

/// A plugin's user data, which is released through the plugin's own function.
class UserData {
public:
    UserData(void* data, void (*release)(void*)) : data_(data), release_(release) {}
    UserData(const UserData&) = delete;
    UserData& operator=(const UserData&) = delete;
    ~UserData() {
        if (release_ != nullptr) {
            release_(data_);
        }
    }

    void* get() const { return data_; }

private:
    void* data_;
    void (*release_)(void*);
};

/// By GraftWorldMoment.
inline constexpr std::array<std::string_view, 3> momentNames{"onLoad", "onFirstLoad", "onUnload"};

struct CallbackDescription {
    GraftWorldMoment moment = GRAFT_ON_LOAD;
    decltype(GraftWorldCallback::run) run = nullptr;
    std::unique_ptr<UserData> userData;
};

struct Description {
    std::string name;
    Version version;
    std::vector<DependencyDescription> dependencies;
    std::vector<ComponentDescription> components;
    std::vector<TypePtr> messages;
    /// Every type whose values the plugin touches, its own included, each once.
    std::vector<TypePtr> uses;
    std::vector<ArchetypeDescription> archetypes;
    std::vector<CallbackDescription> callbacks;
};

}  // namespace graft::host
