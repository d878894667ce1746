#include "value/alignment.hpp"

#include <algorithm>

namespace graft::host {
namespace {

/// From 0 to 1: the share of their parts that is equal.
double likeness(const Value& one, const Value& other) {
    const auto* members = one.as<Value::Object>();
    const auto* others = other.as<Value::Object>();
    if (members == nullptr || others == nullptr || members->empty()) {
        return one == other ? 1 : 0;
    }
    double sum = 0;
    for (const auto& [key, value] : *members) {
        const Value* const namesake = other.find(key);
        sum += namesake != nullptr ? (1 + 3 * likeness(value, *namesake)) / 4 : 0;
    }
    return sum / static_cast<double>(std::max(members->size(), others->size()));
}

/// Zero if one is not to be taken for an edit of the other.
double weightOf(const Value& one, const Value& other) {
    constexpr double least = 0.01;
    const double shared = std::max(likeness(one, other), least);
    for (const char* key : {"id", "name"}) {
        if (one.find(key) != nullptr && other.find(key) != nullptr) {
            return *one.find(key) == *other.find(key) ? 1 + shared : shared >= 0.5 ? shared : 0;
        }
    }
    return shared;
}

class Aligner {
public:
    Aligner(const Value& before, const Value& after)
        : before_(&before), after_(&after), matches_(sizeOf(after)) {}

    std::vector<std::optional<std::size_t>> run() {
        Place at;
        while (at.old < sizeOf(*before_) && at.next < matches_.size()) {
            if (isSame(at)) {
                matches_[at.next++] = at.old++;
            } else {
                const Place end = endOfGap(at);
                alignGap(at, end);
                at = end;
            }
        }
        return std::move(matches_);
    }

private:
    struct Place {
        std::size_t old = 0;
        std::size_t next = 0;
    };

    /// An edit of thousands must not compare all with all.
    static constexpr std::size_t longestGap = 256;

    static std::size_t sizeOf(const Value& value) {
        const auto* list = value.as<Value::List>();
        return list != nullptr ? list->size() : value.as<Value::Object>()->size();
    }

    bool isSame(Place at) const {
        const auto* list = before_->as<Value::List>();
        return list != nullptr ? (*list)[at.old] == (*after_->as<Value::List>())[at.next]
                               : (*before_->as<Value::Object>())[at.old].name ==
                                     (*after_->as<Value::Object>())[at.next].name;
    }

    /// The nearest place at which the two agree again.
    Place endOfGap(Place from) const {
        const Place end{sizeOf(*before_), matches_.size()};
        for (std::size_t skipped = 1; skipped <= longestGap; ++skipped) {
            for (std::size_t old = 0; old <= skipped && from.old + old < end.old; ++old) {
                if (const Place at{from.old + old, from.next + skipped - old};
                    at.next < end.next && isSame(at)) {
                    return at;
                }
            }
        }
        return {std::min(end.old, from.old + longestGap / 2),
                std::min(end.next, from.next + longestGap / 2)};
    }

    /// Pairs the elements in a gap such that the sum of their weights is the highest.
    void alignGap(Place from, Place to) {
        const auto* list = before_->as<Value::List>();
        if (list == nullptr) {
            return;
        }
        const std::size_t rows = to.old - from.old;
        const std::size_t columns = to.next - from.next;
        std::vector best(rows + 1, std::vector<double>(columns + 1));
        for (std::size_t row = 1; row <= rows; ++row) {
            for (std::size_t column = 1; column <= columns; ++column) {
                const double weight =
                    weightOf((*list)[from.old + row - 1],
                             (*after_->as<Value::List>())[from.next + column - 1]);
                best[row][column] = std::max({best[row - 1][column], best[row][column - 1],
                                              best[row - 1][column - 1] + weight});
            }
        }
        for (std::size_t row = rows, column = columns; row > 0 && column > 0;) {
            if (best[row][column] == best[row][column - 1]) {
                --column;
            } else if (best[row][column] == best[row - 1][column]) {
                --row;
            } else {
                matches_[from.next + --column] = from.old + --row;
            }
        }
    }

    const Value* before_;
    const Value* after_;
    std::vector<std::optional<std::size_t>> matches_;
};

}  // namespace

std::vector<std::optional<std::size_t>> alignItems(const Value& before, const Value& after) {
    return Aligner(before, after).run();
}

}  // namespace graft::host
