#pragma once

#include <graft/graft.hpp>

#include <algorithm>
#include <cstring>
#include <iterator>
#include <set>
#include <unordered_map>
#include <vector>

namespace graft::physics {

/// Edits a list in the plugin's resource, and finds its records by the actors that they name. No
/// edit costs more for a longer list. The list is not sorted, so its order is a part of the World's
/// state, and edits must come in an order that follows from that state.
template <class Record>
class IndexedList {
public:
    using Slots = std::set<std::uint32_t>;

    /// Must come before any other use in a callback. If the list may have been overwritten, it adds
    /// the actors of the records that differ to `changed`.
    void follow(std::vector<Record>& stored, bool mayDiffer, std::vector<GraftActor>& changed) {
        stored_ = &stored;
        if (!mayDiffer && stored.size() == copy_.size()) {
            return;
        }
        const auto note = [&](const Record& record) {
            std::ranges::copy(record.actors(), std::back_inserter(changed));
        };
        for (std::uint32_t slot = 0; slot < std::max(stored.size(), copy_.size()); ++slot) {
            const bool was = slot < copy_.size();
            const bool is = slot < stored.size();
            if (was && is && haveSameBytes(&copy_[slot], &stored[slot])) {
                continue;
            }
            if (was) {
                note(copy_[slot]);
                unindex(copy_[slot], slot);
            }
            if (is) {
                note(stored[slot]);
                index(stored[slot], slot);
            }
        }
        copy_ = stored;
    }

    const std::vector<Record>& all() const { return copy_; }

    const Slots& slotsOf(GraftActor actor) const {
        const auto found = slots_.find(actor);
        return found != slots_.end() ? found->second : none_;
    }

    void add(const Record& record) {
        index(record, static_cast<std::uint32_t>(copy_.size()));
        copy_.push_back(record);
        stored_->push_back(record);
    }

    /// The new record must name the same actors.
    void replace(std::uint32_t slot, const Record& record) {
        copy_[slot] = record;
        (*stored_)[slot] = record;
    }

    /// Removes the records in those slots, which may come in any order and repeat, and calls
    /// `removed(const Record&)` for each. It empties `slots`.
    template <class Removed>
    void remove(std::vector<std::uint32_t>& slots, Removed removed) {
        std::ranges::sort(slots, std::greater());
        slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
        for (const std::uint32_t slot : slots) {
            removed(copy_[slot]);
            unindex(copy_[slot], slot);
            if (const auto last = static_cast<std::uint32_t>(copy_.size() - 1); slot != last) {
                unindex(copy_[last], last);
                index(copy_[last], slot);
                replace(slot, copy_[last]);
            }
            copy_.pop_back();
            stored_->pop_back();
        }
        slots.clear();
    }

private:
    static bool haveSameBytes(const void* one, const void* other) {
        return std::memcmp(one, other, sizeof(Record)) == 0;
    }

    void index(const Record& record, std::uint32_t slot) {
        for (const GraftActor actor : record.actors()) {
            slots_[actor].insert(slot);
        }
    }

    void unindex(const Record& record, std::uint32_t slot) {
        for (const GraftActor actor : record.actors()) {
            Slots& slots = slots_[actor];
            slots.erase(slot);
            if (slots.empty()) {
                slots_.erase(actor);
            }
        }
    }

    std::vector<Record>* stored_ = nullptr;
    /// What the index describes. Comparing with it shows what a restore has changed.
    std::vector<Record> copy_;
    std::unordered_map<GraftActor, Slots> slots_;
    Slots none_;
};

}  // namespace graft::physics
