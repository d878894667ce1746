#include "console/amendment.hpp"

#include <graft/host/json.hpp>

#include <algorithm>

namespace graft::tools {
namespace {

using host::Value;

/// As a client has seen them. JSON tells no float from a double, and holds only UTF-8.
bool lookAlike(const Value& one, const Value& other) {
    return host::toJson(one) == host::toJson(other);
}

/// Each returns false if `present` has changed too much to tell what is meant.
bool amend(Value& present, const Value& was, const Value& now);

bool amendMembers(Value::Object& present, const Value& was, const Value& now) {
    const auto find = [&](const std::string& name) {
        return std::ranges::find_if(
            present, [&](const Value::Member& member) { return lookAlike(member.name, name); });
    };
    for (const Value::Member& old : *was.as<Value::Object>()) {
        const Value* const wanted = now.find(old.name);
        const auto found = find(old.name);
        if (wanted == nullptr && found != present.end()) {
            present.erase(found);
        } else if (wanted != nullptr && *wanted != old.value &&
                   (found == present.end() || !amend(found->value, old.value, *wanted))) {
            return false;
        }
    }
    for (const Value::Member& member : *now.as<Value::Object>()) {
        if (was.find(member.name) == nullptr && find(member.name) == present.end()) {
            present.push_back(member);
        }
    }
    return true;
}

/// Where the element that was at `index` is now: there or elsewhere with the same value, or else
/// there if the list is as long as it was.
std::size_t placeNow(const Value::List& present, const Value::List& was, std::size_t index) {
    const auto isIt = [&](const Value& element) { return lookAlike(element, was[index]); };
    if (index < present.size() && isIt(present[index])) {
        return index;
    }
    const auto found =
        static_cast<std::size_t>(std::ranges::find_if(present, isIt) - present.begin());
    return found == present.size() && present.size() == was.size() ? index : found;
}

/// One edit of a panel appends an element, removes one or changes one.
bool amendElements(Value::List& present, const Value::List& was, const Value::List& now) {
    const auto [old, wanted] = std::ranges::mismatch(was, now);
    if (old == was.end()) {
        present.insert(present.end(), wanted, now.end());
        return true;
    }
    const std::size_t place = placeNow(present, was, static_cast<std::size_t>(old - was.begin()));
    if (place == present.size()) {
        return false;
    }
    if (std::equal(old + 1, was.end(), wanted, now.end())) {
        present.erase(present.begin() + static_cast<std::ptrdiff_t>(place));
        return true;
    }
    if (wanted != now.end() && std::equal(old + 1, was.end(), wanted + 1, now.end())) {
        return amend(present[place], *old, *wanted);
    }
    const bool isUnchanged = lookAlike(present, was);
    present = now;
    return isUnchanged;
}

bool amend(Value& present, const Value& was, const Value& now) {
    const auto allAre = [&]<class Container>(const Container* first) {
        return first != nullptr && was.as<Container>() != nullptr && now.as<Container>() != nullptr;
    };
    if (allAre(present.as<Value::Object>())) {
        return amendMembers(*present.as<Value::Object>(), was, now);
    }
    if (allAre(present.as<Value::List>())) {
        return amendElements(*present.as<Value::List>(), *was.as<Value::List>(),
                             *now.as<Value::List>());
    }
    present = now;
    return true;
}

}  // namespace

host::Status resolveAmendment(const Game& game, const BuiltInCommand& command,
                              Invocation& invocation) {
    const bool isOfActor = command.edit == Edit::Kind::field;
    const Value change = invocation.json.value_or(Value());
    if ((!isOfActor && command.edit != Edit::Kind::resource) || change.find("was") == nullptr ||
        change.find("now") == nullptr) {
        return host::Error{GRAFT_ERROR_INVALID_ARGUMENT,
                           R"(`amend` goes before `set` or `resource`, with {"was": …, "now": …})"};
    }
    const std::string& type = invocation.words[0];
    const std::string& path = invocation.words[1];
    const host::Result<Value> stored = isOfActor ? game.world().get(invocation.actor, type, path)
                                                 : game.world().getResource(type, path);
    if (!stored) {
        return stored.error();
    }
    invocation.json = game.handles().formatAll(*stored);
    return amend(*invocation.json, *change.find("was"), *change.find("now"))
               ? host::Status()
               : host::Error{
                     GRAFT_ERROR_BAD_VALUE,
                     type + " " + path + " has changed meanwhile, so the edit was not made"};
}

}  // namespace graft::tools
