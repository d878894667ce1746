// The structure of a scene, checked without regard to any plugin or World.
#pragma once

#include "types/node.hpp"

#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace graft::host {

/// It refers to the Reading that it was made from. A mistake in the structure fails that Reading.
class Scene {
public:
    explicit Scene(Reading& reading);

    Node root() const { return root_; }
    /// Each is an object with known keys of the right kinds.
    const std::vector<Node>& actors() const { return actors_; }
    const std::map<std::string_view, Node>& prefabs() const { return prefabs_; }
    /// Each layer's name, and whether it is presented.
    const std::vector<std::pair<std::string_view, bool>>& layers() const { return layers_; }

    /// The entry that a reference means: by its id, or else by a name that only one entry has.
    Result<std::size_t> find(std::string_view reference) const;

    /// Nothing unless exactly one entry has that id or name.
    std::optional<std::size_t> withId(std::string_view id) const;
    std::optional<std::size_t> withName(std::string_view name) const;

private:
    using Index = std::unordered_map<std::string_view, std::optional<std::size_t>>;

    void readActor(Node entry);
    const Index& names() const;

    Node root_;
    std::vector<Node> actors_;
    std::map<std::string_view, Node> prefabs_;
    std::vector<std::pair<std::string_view, bool>> layers_;
    Index byId_;
    /// Made when it is first needed. A name that several entries have leads to nothing.
    mutable std::optional<Index> byName_;
};

/// Fails the Reading unless the document's "version" is absent, or from 1 to `newest`.
void checkVersion(Node root, std::uint32_t newest);

}  // namespace graft::host
