#include "persist/saved_entries.hpp"

#include "persist/spelling.hpp"

namespace graft::host {
namespace {

Value writeAuthored(const Authored& authored) {
    Value::List excerpts;
    for (const Excerpt& excerpt : authored.excerpts) {
        Value::List references;
        for (const auto& [name, actor] : excerpt.references) {
            references.emplace_back(Value::Object{{"name", name}, {"actor", Value::Handle{actor}}});
        }
        excerpts.emplace_back(Value::Object{{"json", excerpt.json}, {"references", references}});
    }
    return Value::Object{
        {"excerpts", excerpts}, {"disabled", authored.disabled}, {"without", authored.without}};
}

Authored readAuthored(Node saved) {
    saved.allow({"excerpts", "disabled", "without"});
    Authored authored{.disabled = saved["disabled"].flag(), .without = saved["without"].flag()};
    saved["excerpts"].forEach([&](Node each) {
        each.allow({"json", "references"});
        Excerpt& excerpt = authored.excerpts.emplace_back(Excerpt{readText(each.need("json"))});
        each["references"].forEach([&](Node reference) {
            reference.allow({"name", "actor"});
            excerpt.references[readText(reference["name"])] = readHandle(reference["actor"]);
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

Value writeParkedEntries(const Prefabs& prefabs) {
    const ParkedEntries& parked = prefabs.parkedEntries();
    Value::List ofActors;
    for (const GraftActor actor : parked.actors()) {
        const ParkedEntries::Entry& entry = *parked.of(actor);
        ofActors.emplace_back(Value::Object{{"actor", Value::Handle{actor}},
                                            {"entry", entry.json},
                                            {"lacksArchetype", entry.lacksArchetype},
                                            {"parts", writeParkedParts(entry.parts)}});
    }
    Value::List ofPrefabs;
    for (const auto& [name, prefab] : prefabs.all()) {
        if (!prefab.parked.empty()) {
            ofPrefabs.emplace_back(
                Value::Object{{"name", name}, {"parts", writeParkedParts(prefab.parked)}});
        }
    }
    if (ofActors.empty() && ofPrefabs.empty() && parked.resources().empty()) {
        return {};
    }
    return Value::Object{{"actors", ofActors},
                         {"prefabs", ofPrefabs},
                         {"resources", writeParkedParts(parked.resources())}};
}

void readParkedEntries(Dispatcher& world, Node saved) {
    saved.allow({"actors", "prefabs", "resources"});
    ParkedEntries& parked = world.prefabs().parkedEntries();
    saved["actors"].forEach([&](Node each) {
        each.allow({"actor", "entry", "lacksArchetype", "parts"});
        const GraftActor actor = readHandle(each.need("actor"));
        if (world.storage().actors().find(actor) == nullptr) {
            each["actor"].expected("one of the save's actors");
        }
        parked.ensure(actor) = {readParkedParts(each["parts"]), readText(each["entry"]),
                                each["lacksArchetype"].flag()};
    });
    std::map<std::string, Node, std::less<>> ofPrefabs;
    saved["prefabs"].forEach([&](Node each) {
        each.allow({"name", "parts"});
        const auto place = ofPrefabs.emplace(readText(each.need("name")), each["parts"]).first;
        if (!world.prefabs().all().contains(place->first)) {
            each["name"].expected("one of the save's prefabs");
        }
    });
    world.prefabs().forEach([&](Prefabs::Prefab& prefab) {
        if (const auto found = ofPrefabs.find(prefab.name); found != ofPrefabs.end()) {
            prefab.parked = readParkedParts(found->second);
        }
    });
    parked.resources() = readParkedParts(saved["resources"]);
}

}  // namespace graft::host
