// The host's view of the hierarchy, which the component core.Parent holds.
#pragma once

#include "storage/changed_rows.hpp"

#include <set>
#include <string_view>
#include <utility>
#include <vector>

namespace graft::host {

/// The format of scenes gives each child these two components.
inline constexpr std::string_view parentComponent = "core.Parent";
inline constexpr std::string_view transformComponent = "core.Transform";
inline constexpr std::string_view parentField = "actor";

/// For an actor that `find` finds. Zero if it has no parent, or core is not loaded.
GraftActor parentOf(const Storage& storage, GraftActor actor);

/// Finds an actor's children. It is only a cache: each answer is that of the components as they
/// are, also after a plain write.
class ChildIndex {
public:
    explicit ChildIndex(const Storage& storage) : storage_(&storage) {}

    /// The living ones, by their handles.
    std::vector<GraftActor> childrenOf(GraftActor parent);
    /// The same at any depth, each directly before its own descendants.
    std::vector<GraftActor> descendantsOf(GraftActor ancestor);

private:
    /// A parent and its child.
    using Link = std::pair<GraftActor, GraftActor>;

    void refresh();
    void append(GraftActor parent, std::vector<GraftActor>& children) const;

    const Storage* storage_;
    /// A link stays after its child has gone, until another child has that index.
    std::set<Link> links_;
    /// By the child's index.
    std::vector<Link> known_;
    GraftMoment refreshed_ = 0;
    ChangedRows changed_;
};

}  // namespace graft::host
