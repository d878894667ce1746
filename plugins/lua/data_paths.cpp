#include "data_paths.hpp"

#include <algorithm>
#include <set>

namespace graft::lua {
namespace {

bool isWithin(std::string_view path, std::string_view root) {
    return path.starts_with(root) && (path.size() == root.size() || root.empty() ||
                                      path[root.size()] == '.' || path[root.size()] == '[');
}

/// For a path within `from`.
std::string movedPath(std::string_view path, std::string_view from, std::string to) {
    for (path.remove_prefix(from.size()); !path.empty();) {
        to = withStep(std::move(to), takeStep(path));
    }
    return to;
}

/// Null unless the entry has `sameMark`.
template <class Entry>
auto* targetOf(Entry& entry) {
    std::string_view path = entry.first;
    return takeMark(path) == sameMark ? std::get_if<std::string>(&entry.second) : nullptr;
}

/// A table that is also held elsewhere moves there.
void eraseAt(Data& data, const std::string& root) {
    const auto leadsInside = [&](const Data::value_type& entry) {
        const std::string* target = targetOf(entry);
        return target != nullptr && isWithin(*target, root) && !isWithin(entry.first, root);
    };
    for (auto other = std::ranges::find_if(data, leadsInside); other != data.end();
         other = std::ranges::find_if(data, leadsInside)) {
        const std::string from = *targetOf(*other);
        const std::string to = other->first.substr(0, other->first.size() - sameMark.size());
        data.erase(other);
        Data moved = entriesMoved(data, from, to);
        std::erase_if(data, [&](const auto& entry) { return isWithin(entry.first, from); });
        data.merge(moved);
        for (auto& entry : data) {
            if (std::string* target = targetOf(entry);
                target != nullptr && isWithin(*target, from)) {
                *target = movedPath(*target, from, to);
            }
        }
        // A table that moves later may hold the table just moved.
        data[from + std::string(sameMark)] = to;
    }
    std::erase_if(data, [&](const auto& entry) { return isWithin(entry.first, root); });
}

/// Follows `sameMark` in all steps but the last. `visit` sees each path on the way there.
template <class Visit>
std::string placeOf(const Data& data, std::string_view path, Visit visit) {
    std::string place;
    while (!path.empty()) {
        place = withStep(std::move(place), takeStep(path));
        if (!path.empty()) {
            visit(place);
            place = resolvePath(data, place);
        }
    }
    return place;
}

void assign(Data& data, std::string_view path, const Scalar& value) {
    const std::string_view mark = takeMark(path);
    const std::string place = placeOf(data, path, [&](const std::string& parent) {
        if (const Content held = contentAt(data, parent);
            held == Content::nil || held == Content::value) {
            eraseAt(data, parent);
        }
    });
    if (!std::holds_alternative<std::monostate>(value) ||
        contentAt(data, place) != Content::table) {
        eraseAt(data, place);
        data[place + std::string(mark)] = value;
    }
}

/// The path of the outermost list that the entry lies in. Empty if there is none.
std::string listOf(std::string_view path) {
    std::string list(takeStep(path));
    while (!path.empty()) {
        const std::string_view step = takeStep(path);
        if (isIndex(step)) {
            return list;
        }
        list += step;
    }
    return {};
}

std::set<std::string> changedLists(const Data& before, const Data& after) {
    std::set<std::string> lists;
    for (const auto& [one, other] : {std::pair(&before, &after), std::pair(&after, &before)}) {
        for (const auto& [path, value] : *one) {
            if (const auto same = other->find(path);
                same == other->end() || same->second != value) {
                lists.insert(listOf(path));
            }
        }
    }
    lists.erase(std::string());
    return lists;
}

/// The table stays, since the data may hold it elsewhere too.
void eraseElements(Data& data, const std::string& list) {
    const std::string resolved = resolvePath(data, list);
    for (const auto& entry : entriesMoved(data, resolved, {})) {
        std::string_view rest = entry.first;
        if (const std::string_view step = takeStep(rest); isIndex(step)) {
            eraseAt(data, withStep(resolved, step));
        }
    }
}

}  // namespace

std::string stepFor(std::string_view kind, std::string_view text) {
    std::string step = "[" + std::string(kind) + " ";
    for (const char letter : text) {
        step.append(letter == '[' || letter == ']' || letter == '\\' ? 1 : 0, '\\') += letter;
    }
    return step + "]";
}

bool isIndex(std::string_view step) {
    return step.starts_with('[') && step.find_first_not_of("[-0123456789]") == std::string::npos;
}

std::string shownPath(std::string_view path) {
    return std::string(path.empty() || path.starts_with('[') ? "data" : "data.").append(path);
}

std::string_view takeStep(std::string_view& path) {
    const bool isBracketed = path.starts_with('[');
    std::size_t end = isBracketed || path.starts_with('.') ? 1 : 0;
    while (end < path.size() &&
           (isBracketed ? path[end] != ']' : path[end] != '.' && path[end] != '[')) {
        end += path[end] == '\\' ? 2U : 1U;
    }
    const std::string_view step = path.substr(0, end + (isBracketed ? 1 : 0));
    path.remove_prefix(step.size());
    return step;
}

std::string withStep(std::string path, std::string_view step) {
    if (!step.starts_with('[')) {
        step.remove_prefix(step.starts_with('.') ? 1 : 0);
        path += path.empty() && !step.empty() ? "" : ".";
    }
    path += step;
    return path;
}

std::string_view takeMark(std::string_view& path) {
    // A mark ends in a letter and a bracket, and a position in a digit and a bracket.
    if (path.size() < 2 || path.back() != ']' || path[path.size() - 2] <= '9') {
        return {};
    }
    for (const std::string_view mark : {nilMark, sameMark, namedMark, fromMark}) {
        if (!path.ends_with(mark)) {
            continue;
        }
        const std::string_view front = path.substr(0, path.size() - mark.size());
        const std::size_t backslashes = front.size() - (front.find_last_not_of('\\') + 1);
        if (backslashes % 2 == 0) {
            path = front;
            return mark;
        }
    }
    return {};
}

Content contentAt(const Data& data, const std::string& path) {
    if (path.empty()) {
        return Content::table;
    }
    Content held = Content::nothing;
    for (auto entry = data.lower_bound(path); entry != data.end() && entry->first.starts_with(path);
         ++entry) {
        const std::string_view rest = std::string_view(entry->first).substr(path.size());
        if (rest == nilMark) {
            held = Content::nil;
        } else if (isWithin(entry->first, path)) {
            const bool isValue =
                rest == namedMark ||
                (rest.empty() && !std::holds_alternative<std::monostate>(entry->second));
            return isValue ? Content::value : Content::table;
        }
    }
    return held;
}

std::string resolvePath(const Data& data, std::string_view path) {
    std::string resolved;
    while (!path.empty()) {
        resolved = withStep(std::move(resolved), takeStep(path));
        const auto same = data.find(resolved + std::string(sameMark));
        if (const std::string* target = same != data.end() ? targetOf(*same) : nullptr) {
            resolved = *target;
        }
    }
    return resolved;
}

Data entriesMoved(const Data& data, const std::string& from, const std::string& to) {
    Data moved;
    for (auto entry = data.lower_bound(from); entry != data.end() && entry->first.starts_with(from);
         ++entry) {
        if (isWithin(entry->first, from)) {
            moved[movedPath(entry->first, from, to)] = entry->second;
        }
    }
    return moved;
}

void applyChanges(Data& data, const Data& before, const Data& after) {
    const std::set<std::string> lists = changedLists(before, after);
    for (const std::string& list : lists) {
        eraseElements(data, list);
    }
    for (const auto& [path, value] : before) {
        if (!after.contains(path)) {
            std::string_view plain = path;
            const std::string_view mark = takeMark(plain);
            data.erase(placeOf(data, plain, [](const std::string& /*parent*/) {}).append(mark));
        }
    }
    for (const auto& [path, value] : after) {
        if (const auto old = before.find(path);
            old == before.end() || old->second != value || lists.contains(listOf(path))) {
            assign(data, path, value);
        }
    }
}

}  // namespace graft::lua
