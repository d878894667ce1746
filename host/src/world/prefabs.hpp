#pragma once

#include "world/storage.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

/// A World's prefabs: archetypes with values, under names of their own. One lasts as long as the
/// World, and stays at its address when it is defined again.
class Prefabs {
public:
    /// The top-level fields that a scene has given. The others follow the code's defaults.
    struct Given {
        void add(const std::string& field) {
            if (std::ranges::find(fields, field) == fields.end()) {
                fields.push_back(field);
            }
        }

        bool all = false;
        std::vector<std::string> fields{};
    };

    struct Part {
        Stashed value;
        Given given;
    };

    struct Prefab {
        std::string_view name;
        ArchetypeIndex archetype = emptyArchetype;
        std::vector<Part> parts{};
    };

    /// What a name stands for where an archetype is expected.
    struct Resolved {
        ArchetypeIndex archetype = emptyArchetype;
        const Prefab* prefab = nullptr;
    };

    explicit Prefabs(Storage& storage) : storage_(&storage) {}

    const std::map<std::string, Prefab, std::less<>>& all() const { return prefabs_; }

    /// Null if there is none, or if a plugin has since declared an archetype of that name.
    const Prefab* find(std::string_view name) const;

    /// Only what can be spawned now. Otherwise it says why not.
    Result<Resolved> resolve(std::string_view name) const;

    /// Gives it with no parts, whatever it had.
    Prefab& define(std::string_view name, ArchetypeIndex archetype);

    void tag(GraftActor actor, const Prefab* prefab);
    /// The prefab that an actor was made from, or null.
    const Prefab* of(GraftActor actor) const {
        const std::uint32_t index = indexOf(actor);
        return index < tags_.size() && tags_[index].first == actor ? tags_[index].second : nullptr;
    }

    /// After a reload: gives the fields that no scene has set their new defaults.
    void refresh();

    /// Gives each value of `from` to `convert`, which tells where it is afterwards. A prefab that
    /// has been given a value of `to` since keeps that.
    void replaceValues(TypeIndex from, TypeIndex to,
                       const std::function<Stashed(Stashed)>& convert);

    void forgetValuesOf(TypeIndex type);

private:
    void refresh(ArchetypeIndex archetype, Part& part);

    Storage* storage_;
    std::map<std::string, Prefab, std::less<>> prefabs_;
    std::vector<std::pair<GraftActor, const Prefab*>> tags_;
};

}  // namespace graft::host
