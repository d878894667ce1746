#include "defaults.hpp"

#include "data_paths.hpp"

#include <set>

namespace graft::lua {

Defaults::Defaults(Data declared) : declared_(std::move(declared)) {
    std::set<std::string> seen;
    for (const auto& entry : declared_) {
        std::string_view rest = entry.first;
        sharesTables_ = takeMark(rest) == sameMark || sharesTables_;
        for (std::string table; !rest.empty();) {
            const std::string_view step = takeStep(rest);
            std::string path = withStep(table, step);
            if (seen.insert(path).second) {
                const bool isTable = contentAt(declared_, path) == Content::table;
                const bool isGiven = table.empty() || !isIndex(step);
                if (isTable || isGiven) {
                    members_[table].push_back(
                        {std::string(step), isGiven,
                         isTable ? std::optional(resolvePath(declared_, path)) : std::nullopt});
                }
            }
            table = std::move(path);
        }
    }
}

bool Defaults::hasEachPath(const Data& data) const {
    if (sharesTables_) {
        return false;  // The slot's table of that path may be another, with other entries.
    }
    auto next = data.begin();
    for (const auto& [path, value] : declared_) {
        if (next != data.end() && next->first == path) {
            ++next;
        } else if (const auto found = data.find(path); found != data.end()) {
            next = std::next(found);
        } else if (contentAt(data, path) == Content::nothing) {
            return false;
        }
    }
    return true;
}

std::vector<std::pair<std::string, std::string>> Defaults::missingFrom(const Data& data) const {
    using Paths = std::pair<std::string, std::string>;
    std::vector<Paths> missing;
    std::vector<Paths> tables{{}};
    std::set<Paths> shared;
    while (!tables.empty()) {
        const auto [own, declared] = std::move(tables.back());
        tables.pop_back();
        const auto members = members_.find(declared);
        if (members == members_.end()) {
            continue;
        }
        for (const Member& member : members->second) {
            std::string path = withStep(own, member.step);
            const Content held = contentAt(data, path);
            if (held == Content::nothing && member.isGiven) {
                missing.emplace_back(std::move(path), withStep(declared, member.step));
            } else if (held == Content::table && member.table) {
                // Only a shared table can lead back to a visited table.
                if (!data.contains(path + std::string(sameMark))) {
                    tables.emplace_back(std::move(path), *member.table);
                } else if (shared.emplace(resolvePath(data, path), *member.table).second) {
                    tables.emplace_back(resolvePath(data, path), *member.table);
                }
            }
        }
    }
    return missing;
}

std::optional<Data> Defaults::complete(const Data& data) const {
    if (hasEachPath(data)) {
        return std::nullopt;
    }
    const auto missing = missingFrom(data);
    if (missing.empty()) {
        return std::nullopt;
    }
    Data whole = data;
    // Each pair is a path, and the declared table that the path is to share.
    std::vector<std::pair<std::string, std::string>> shares;
    const auto copy = [&](const std::string& from, const std::string& to) {
        for (auto& [path, value] : entriesMoved(declared_, from, to)) {
            if (std::string_view place = path; takeMark(place) == sameMark) {
                shares.emplace_back(place, std::get<std::string>(value));
            } else {
                whole[path] = std::move(value);
            }
        }
    };
    for (const auto& [path, declared] : missing) {
        copy(declared, path);
    }
    // If the slot has another value at a shared table's first path, it gets a new copy.
    std::map<std::string, std::string> newPlaces;
    while (!shares.empty()) {
        const auto [path, table] = std::move(shares.back());
        shares.pop_back();
        if (std::string resolved = resolvePath(whole, table);
            contentAt(whole, resolved) == Content::table) {
            whole[path + std::string(sameMark)] = std::move(resolved);
        } else if (const auto [place, isNew] = newPlaces.try_emplace(table, path); isNew) {
            copy(table, path);
        } else {
            whole[path + std::string(sameMark)] = place->second;
        }
    }
    return whole;
}

void Defaults::markRemovals(Data& data, const Data& before) const {
    // A default may be left out of the file for a while.
    for (const auto& entry : before) {
        std::string_view rest = entry.first;
        if (takeMark(rest) != nilMark || contentAt(data, std::string(rest)) != Content::nothing) {
            continue;
        }
        std::string table;
        for (std::string_view step = takeStep(rest); !rest.empty(); step = takeStep(rest)) {
            table = withStep(std::move(table), step);
        }
        if (contentAt(data, table) == Content::table && resolvePath(data, table) == table) {
            data.insert(entry);
        }
    }
    if (hasEachPath(data)) {
        return;
    }
    for (const auto& [path, declared] : missingFrom(data)) {
        data[path + std::string(nilMark)] = true;
    }
}

}  // namespace graft::lua
