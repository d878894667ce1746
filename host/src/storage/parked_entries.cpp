#include "storage/parked_entries.hpp"

#include "storage/prefabs.hpp"
#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

#include <graft/host/json.hpp>

#include <algorithm>

namespace graft::host {
namespace {

void addReferences(SceneFragment& fragment, const Value& value,
                   const std::function<GraftActor(std::string_view)>& actorNamed) {
    if (const auto* elements = value.as<Value::List>()) {
        for (const Value& element : *elements) {
            addReferences(fragment, element, actorNamed);
        }
    } else if (const auto* members = value.as<Value::Object>()) {
        for (const Value::Member& member : *members) {
            addReferences(fragment, member.value, actorNamed);
        }
    } else if (const auto* handle = value.as<Value::Handle>()) {
        fragment.references[formatHandle(handle->actor)] = handle->actor;
    } else if (const auto* text = value.as<std::string>();
               text != nullptr && actorNamed(*text) != 0) {
        fragment.references[*text] = actorNamed(*text);
    }
}

Value writeAuthored(const Authored& authored) {
    Value::List fragments;
    for (const SceneFragment& fragment : authored.fragments) {
        Value::List references;
        for (const auto& [name, actor] : fragment.references) {
            references.emplace_back(Value::Object{{"name", name}, {"actor", Value::Handle{actor}}});
        }
        fragments.emplace_back(Value::Object{{"json", fragment.json}, {"references", references}});
    }
    return Value::Object{
        {"excerpts", fragments}, {"disabled", authored.disabled}, {"without", authored.without}};
}

Authored readAuthored(Node saved) {
    saved.allow({"excerpts", "disabled", "without"});
    Authored authored{.disabled = saved["disabled"].flag(), .without = saved["without"].flag()};
    saved["excerpts"].forEach([&](Node each) {
        each.allow({"json", "references"});
        SceneFragment& fragment =
            authored.fragments.emplace_back(SceneFragment{readText(each.need("json"))});
        each["references"].forEach([&](Node reference) {
            reference.allow({"name", "actor"});
            fragment.references[readText(reference["name"])] = readHandle(reference["actor"]);
        });
    });
    return authored;
}

Value writeParkedParts(const ParkedParts& parts) {
    Value::List list;
    for (const ParkedPart& part : parts) {
        list.emplace_back(
            Value::Object{{"type", part.type}, {"wanted", writeAuthored(part.wanted)}});
        if (part.applied) {
            list.back().set("applied", writeAuthored(*part.applied));
        }
    }
    return list;
}

ParkedParts readParkedParts(Node list) {
    ParkedParts parts;
    list.forEach([&](Node saved) {
        saved.allow({"type", "wanted", "applied"});
        parts.push_back({readText(saved.need("type")), readAuthored(saved.need("wanted"))});
        if (saved["applied"]) {
            parts.back().applied = readAuthored(saved["applied"]);
        }
    });
    return parts;
}

}  // namespace

SceneFragment makeFragment(const Value& content,
                           const std::function<GraftActor(std::string_view)>& actorNamed) {
    SceneFragment fragment{toJson(content)};
    addReferences(fragment, content, actorNamed);
    return fragment;
}

ParkedPart& ensurePart(ParkedParts& parts, std::string_view type) {
    const auto found = std::ranges::find(parts, type, &ParkedPart::type);
    return found != parts.end() ? *found : parts.emplace_back(ParkedPart{std::string(type)});
}

const ParkedPart* findPart(const ParkedParts& parts, std::string_view type) {
    const auto found = std::ranges::find(parts, type, &ParkedPart::type);
    return found != parts.end() ? &*found : nullptr;
}

void mapActors(ParkedParts& parts, const ActorMapping& mapping) {
    for (ParkedPart& part : parts) {
        for (SceneFragment& fragment : part.wanted.fragments) {
            for (auto& [name, actor] : fragment.references) {
                actor = mapping(actor);
            }
        }
    }
}

const ParkedEntries::Entry* ParkedEntries::of(GraftActor actor) const {
    const auto found = entries_.find(actor);
    return found != entries_.end() ? &found->second : nullptr;
}

ParkedEntries::Entry& ParkedEntries::ensure(GraftActor actor) {
    if (entries_.size() > sweepAt_) {
        std::erase_if(entries_,
                      [&](const auto& entry) { return records_->find(entry.first) == nullptr; });
        sweepAt_ = 2 * entries_.size() + 16;
    }
    return entries_[actor];
}

void ParkedEntries::copy(GraftActor original, GraftActor clone) {
    if (const Entry* entry = of(original); entry != nullptr && !entry->parts.empty()) {
        ensure(clone).parts = entry->parts;
    }
}

std::vector<GraftActor> ParkedEntries::actors() const {
    std::vector<GraftActor> found;
    for (const auto& [actor, entry] : entries_) {
        if (records_->find(actor) != nullptr) {
            found.push_back(actor);
        }
    }
    return found;
}

void ParkedEntries::copyState(StateCopier& copier) {
    copier.copy(entries_, sweepAt_, resources_);
}

void ParkedEntries::save(StateWriter& writer) const {
    if (writer.isComparing()) {
        return;
    }
    Value::List ofActors;
    for (const GraftActor actor : actors()) {
        const Entry& entry = *of(actor);
        writer.append(ofActors, Value::Object{{"actor", Value::Handle{actor}},
                                              {"entry", entry.json},
                                              {"lacksArchetype", entry.lacksArchetype},
                                              {"parts", writeParkedParts(entry.parts)}});
    }
    Value::List ofPrefabs;
    for (const auto& [name, prefab] : prefabs_->all()) {
        if (!prefab.parked.empty()) {
            ofPrefabs.emplace_back(
                Value::Object{{"name", name}, {"parts", writeParkedParts(prefab.parked)}});
        }
    }
    Value entries;
    if (!ofActors.empty() || !ofPrefabs.empty() || !resources_.empty()) {
        entries = Value::Object{{"actors", ofActors},
                                {"prefabs", ofPrefabs},
                                {"resources", writeParkedParts(resources_)}};
    }
    writer.put("parkedEntries", std::move(entries));
}

void ParkedEntries::restore(StateReader& /*reader*/, Node root) {
    const Node saved = root["parkedEntries"];
    saved.allow({"actors", "prefabs", "resources"});
    saved["actors"].forEach([&](Node each) {
        each.allow({"actor", "entry", "lacksArchetype", "parts"});
        const GraftActor actor = readHandle(each.need("actor"));
        if (records_->find(actor) == nullptr) {
            each["actor"].expected("one of the save's actors");
        }
        ensure(actor) = {readParkedParts(each["parts"]), readText(each["entry"]),
                         each["lacksArchetype"].flag()};
    });
    std::map<std::string, Node, std::less<>> ofPrefabs;
    saved["prefabs"].forEach([&](Node each) {
        each.allow({"name", "parts"});
        const auto place = ofPrefabs.emplace(readText(each.need("name")), each["parts"]).first;
        if (!prefabs_->all().contains(place->first)) {
            each["name"].expected("one of the save's prefabs");
        }
    });
    prefabs_->forEach([&](Prefabs::Prefab& prefab) {
        if (const auto found = ofPrefabs.find(prefab.name); found != ofPrefabs.end()) {
            prefab.parked = readParkedParts(found->second);
        }
    });
    resources_ = readParkedParts(saved["resources"]);
}

}  // namespace graft::host
