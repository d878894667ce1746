#pragma once

#include "catalog/catalog.hpp"

#include <boost/container/small_vector.hpp>

#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace graft::host {

/// The ids of the names of some structs, or of some services.
using NameIds = std::unordered_set<GraftId>;

/// The ids of the names of a plugin's `signatures`, in their order.
std::vector<GraftId> signatureIdsOf(const Description& plugin);

/// Finds the plugins of a catalog that have a struct or a service's signature of some name. A new
/// build has to agree with these plugins, and no other plugin needs to be read.
class NameIndex {
public:
    struct Mention {
        const Description* plugin;
        /// In the plugin's `structs`, or in its `signatures`.
        std::size_t place;
    };

    class Mentions {
    public:
        /// In no particular order.
        std::span<const Mention> of(GraftId name) const;

        void add(const Description& plugin, std::span<const GraftId> names);
        void remove(const Description& plugin, std::span<const GraftId> names);

    private:
        std::unordered_map<GraftId, boost::container::small_vector<Mention, 2>> byName_;
    };

    explicit NameIndex(const Catalog& catalog);

    /// Passes from `before` to `after`, which was linked from it. If it throws, the index is of no
    /// more use.
    void follow(const Catalog& before, const Catalog& after);

    const Mentions& structs() const { return structs_; }
    const Mentions& signatures() const { return signatures_; }

private:
    void add(const Description& plugin);

    std::unordered_set<const Description*> plugins_;
    Mentions structs_;
    Mentions signatures_;
};

}  // namespace graft::host
