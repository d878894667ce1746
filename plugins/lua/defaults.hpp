#pragma once

#include <graft/plugins/lua/data.hpp>

#include <optional>
#include <vector>

namespace graft::lua {

/// What a file's own `data` declares. A slot gets each name that it has never had, in nested tables
/// too. Nested lists are not refilled.
class Defaults {
public:
    Defaults() = default;
    explicit Defaults(Data declared);

    /// The slot's data with the defaults that it lacks. Nothing if it lacks none.
    std::optional<Data> complete(const Data& data) const;

    /// For data that was complete before a hook: marks what that hook has removed, and keeps the
    /// marks of `before` that still hold.
    void markRemovals(Data& data, const Data& before) const;

    const Data& declared() const { return declared_; }

private:
    struct Member {
        std::string step;
        /// False for an element of a nested list.
        bool isGiven;
        /// Where its entries lie, if it is a table.
        std::optional<std::string> table;
    };

    /// Whether the data has something at each declared path. Then it lacks no default, and mostly
    /// that is so.
    bool hasEachPath(const Data& data) const;
    /// Each pair is a path in the slot's data, and the path of its default.
    std::vector<std::pair<std::string, std::string>> missingFrom(const Data& data) const;

    Data declared_;
    bool sharesTables_ = false;
    /// By the path of their table.
    std::map<std::string, std::vector<Member>> members_;
};

}  // namespace graft::lua
