#pragma once

#include "mirror.hpp"
#include "pair.hpp"

#include <vector>

namespace graft::physics {

/// Finds the colliders that overlap, and keeps a pile from making a pair of each with each.
///
/// Bodies are admitted in a fixed order: fixed ones first, then by their largest collider, then by
/// handle. A body is admitted unless it overlaps too many colliders of those admitted before it. So
/// the admissions follow from the components alone, a floor never pays for what lies on it, and a
/// pile lets more bodies in as it spreads.
class Overlaps {
public:
    Overlaps(Mirror& mirror, common::ErrorLog& errors) : mirror_(&mirror), errors_(&errors) {}

    /// Gives, sorted, at least the overlaps of those `changed` actors that need a search. It adds
    /// to `changed` each actor whose admission changes.
    std::vector<Overlap>& find(World world, std::vector<GraftActor>& changed);

private:
    /// An overlap of the body that is being searched.
    struct Candidate {
        Pair pair;
        std::optional<Spot> spot;
    };

    /// An overlap that has counted toward the limit of an earlier body of this pass.
    struct Witness {
        std::uint32_t own = 0;
        Proxy* other = nullptr;
        std::uint32_t theirs = 0;
        bool trigger = false;
    };

    Proxy* takeNext();
    void hearWitnesses(Proxy& proxy) const;
    void keepWitnesses(const Proxy& proxy);
    Admission search(Proxy& proxy);
    void consider(Proxy& proxy, std::uint32_t index, BoundsTree::Item item);
    void keepCandidates(Proxy& proxy);
    void hideQueued();

    Mirror* mirror_;
    common::ErrorLog* errors_;
    /// The bodies to search, in the order of admission, of which `taken_` are done.
    std::vector<Proxy*> queue_;
    std::size_t taken_ = 0;
    /// A heap of further ones, which have not changed, but which others may have crowded.
    std::vector<Proxy*> recounts_;
    /// The bodies that are not admitted whole. Any change may make room for them.
    std::vector<GraftActor> crowded_;
    std::vector<Candidate> candidates_;
    std::vector<Witness> witnesses_;
    std::vector<Overlap> found_;
};

}  // namespace graft::physics
