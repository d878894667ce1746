#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace graft::host {

/// Some of a catalog's types, or some of its archetypes. A test takes a few instructions, and a
/// walk visits only the members.
class IndexSet {
public:
    bool has(std::size_t index) const { return index < isMember_.size() && isMember_[index]; }
    bool empty() const { return members_.empty(); }

    /// In the order in which they were added, until `sort`.
    auto begin() const { return members_.begin(); }
    auto end() const { return members_.end(); }

    void add(std::uint16_t index) {
        if (!has(index)) {
            isMember_.resize(std::max<std::size_t>(isMember_.size(), index + 1U));
            members_.push_back(index);
            isMember_[index] = true;
        }
    }

    void sort() { std::ranges::sort(members_); }

private:
    std::vector<bool> isMember_;
    std::vector<std::uint16_t> members_;
};

}  // namespace graft::host
