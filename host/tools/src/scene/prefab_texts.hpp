#pragma once

#include <graft/host/survey.hpp>

namespace graft::tools {

/// The key under which `values` has the type, which may be a former name.
std::string keyOfType(const host::Survey& survey, const host::Value& values, std::string_view type);

/// The prefabs that the texts of some scenes define.
class PrefabTexts {
public:
    PrefabTexts(const host::World& world, const std::vector<host::Survey::SceneInfo>& scenes);

    /// What an entry of that scene gives for a component, together with its prefabs; or null.
    host::Value jsonFor(std::string_view scene, const host::Value& entry,
                        std::string_view type) const;
    /// The entry's prefabs, the nearest first.
    host::Value::List ancestorsOf(std::string_view scene, const host::Value& entry) const;
    /// A prefab that the entry needs, and that only the running World still has; or nothing.
    std::string lostPrefabOf(std::string_view scene, const host::Value& entry) const;

private:
    /// The latest definition up to `scene`, or else the first definition after it.
    const host::Value* find(std::string_view scene, std::string_view name) const;

    /// Appends the entries that say something of a prefab or of its child, the nearest first.
    void addLayers(std::string_view scene, std::string_view name,
                   std::vector<const host::Value*>& layers) const;

    host::Survey survey_;
    /// The source and the "prefabs" of each scene, in the order of their loading.
    std::vector<std::pair<std::string, host::Value>> scenes_;
    /// A scene that came with a save may define any prefab.
    bool isComplete_ = true;
};

}  // namespace graft::tools
