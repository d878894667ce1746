// The structure of a scene, checked without regard to any plugin or World.
#pragma once

#include "base/text_map.hpp"
#include "types/node.hpp"

#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

namespace graft::host {

/// It refers to the Reading that it was made from. A mistake in the structure fails that Reading.
class Scene {
public:
    explicit Scene(Reading& reading);

    Node root() const { return root_; }
    std::size_t entryCount() const { return entryCount_; }
    /// An object with known keys of the right kinds. If the document's list is packed, it is good
    /// until another entry is asked for.
    Node entry(std::size_t index) const { return actors_.element(index); }
    /// The same for hooks, which is good for as long as the document.
    EntryRef lastingEntry(std::size_t index) const;
    const std::map<std::string_view, Node>& prefabs() const { return prefabs_; }
    /// Each layer's name, and whether it is presented.
    const std::vector<std::pair<std::string_view, bool>>& layers() const { return layers_; }
    /// The names of those layers, and of the entries' layers.
    const std::set<std::string, std::less<>>& layerNames() const { return layerNames_; }

    /// The entry that a reference means: by its id, or else by a name that only one entry has.
    Result<std::size_t> find(std::string_view reference) const;

    /// Nothing unless exactly one entry has that id or name.
    std::optional<std::size_t> withId(std::string_view id) const;
    std::optional<std::size_t> withName(std::string_view name) const;

private:
    using Index = TextMap<std::optional<std::size_t>>;

    void readActor(Node entry);
    void readKeys(Node entry);
    void readChildren(Node entry);
    const Index& names() const;

    Node root_;
    Node actors_;
    std::size_t entryCount_ = 0;
    std::map<std::string_view, Node> prefabs_;
    std::vector<std::pair<std::string_view, bool>> layers_;
    std::set<std::string, std::less<>> layerNames_;
    Index byId_;
    /// Made when it is first needed. A name that several entries have leads to nothing.
    mutable std::optional<Index> byName_;
};

/// Fails the Reading unless the document's "version" is absent, or from 1 to `newest`.
void checkVersion(Node root, std::uint32_t newest);

}  // namespace graft::host
