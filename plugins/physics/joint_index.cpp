#include "joint_index.hpp"

namespace graft::physics {

void JointIndex::set(GraftActor holder, const Joints& joints) {
    if (const auto former = others_.extract(holder)) {
        for (const GraftActor other : former.mapped()) {
            std::unordered_set<GraftActor>& holders = holders_[other];
            holders.erase(holder);
            if (holders.empty()) {
                holders_.erase(other);
            }
        }
    }
    forEachJoint(joints, [&](const auto& joint) {
        std::unordered_set<GraftActor>& others = others_[holder];
        if (joint.other) {
            others.insert(joint.other.handle());
            holders_[joint.other.handle()].insert(holder);
        }
    });
}

}  // namespace graft::physics
