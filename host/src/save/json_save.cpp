#include "save/json_save.hpp"

#include "save/stored_forms.hpp"
#include "scene/scene_format.hpp"
#include "types/spelling.hpp"

#include <graft/abi/clock.h>
#include <graft/host/json.hpp>

namespace graft::host {
namespace {

constexpr std::string_view saveFormat = "graft.save";
constexpr std::uint32_t saveVersion = 2;

/// The position of the first archetype of each name.
using FirstHomes = std::map<std::string_view, std::size_t>;

/// Each gives every element or member a line of its own.
constexpr JsonSpacing saveSpacing{"\n", "\n", " ", "\n"};
constexpr JsonSpacing sectionSpacing{"\n  ", "\n  ", " ", "\n"};

void appendSection(std::string& text, const std::string& key, Value value) {
    auto* const elements = value.as<Value::List>();
    if (auto* const members = key == "types" ? value.as<Value::Object>() : nullptr) {
        JsonWriter section(text, JsonWriter::object, sectionSpacing);
        for (auto& [name, content] : *members) {
            section.next(name) += toExactJson(std::move(content));
        }
        section.close();
    } else if (elements != nullptr && !elements->empty() &&
               elements->front().as<Value::Object>() != nullptr) {
        JsonWriter section(text, JsonWriter::list, sectionSpacing);
        for (Value& element : *elements) {
            section.next() += toExactJson(std::move(element));
        }
        section.close();
    } else {
        text += toExactJson(std::move(value));
    }
}

class ActorWriter {
public:
    explicit ActorWriter(SaveWriter& writer)
        : writer_(&writer), storage_(&writer.storage()), nameRanks_(storage_->names().nameRanks()) {
        for (const ArchetypeIndex archetype : storage_->archetypesInUse()) {
            homes_.emplace(storage_->catalog().archetype(archetype).name,
                           writer.positionOf(archetype));
        }
    }

    Value write(GraftActor actor) const {
        const ActorRecord& record = storage_->actors()[actor];
        const std::string& archetype = storage_->catalog().archetype(record.archetype).name;
        const auto rank = nameRanks_.find(actor);
        Value saved = Value::Object{{"handle", Value::Handle{actor}}};
        setIfAny(saved, "name", std::string(storage_->names().of(actor)));
        setIfAny(saved, "namesakes", rank != nameRanks_.end() ? rank->second : 0);
        setIfAny(saved, "archetype", archetype);
        if (!writer_->isHashing()) {
            const std::size_t home = writer_->positionOf(record.archetype);
            setIfAny(saved, "home", home != homes_.at(archetype) ? home : 0);
            saved.set("row", record.row);
        }
        setIfAny(saved, "layer", storage_->layers()[record.layer].name);
        if (!record.active) {
            saved.set("active", false);
        }
        if (record.stage != Stage::started) {
            saved.set("stage", choiceOf(stageNames, record.stage));
        }
        setIfAny(saved, "levelOfDetail", unsigned{record.levelOfDetail});
        setIfAny(saved, "startsNextFrame", record.startsNextFrame);
        setIfAny(saved, "touching", writer_->unhashed(record.touching));
        addComponents(actor, saved);
        return saved;
    }

private:
    void addComponents(GraftActor actor, Value& saved) const {
        const ActorRecord& record = storage_->actors()[actor];
        Value components;
        Value attached;
        Value details;
        const auto add = [&](Cell cell) {
            const std::string name = writer_->nameOf(cell.type());
            const bool present = cell.column().has(cell.row());
            if (present) {
                components.set(name, writer_->valueOf(cell.schema(), cell.value()));
            }
            if (present || !writer_->isHashing()) {  // A removal leaves no trace in the hash.
                setIfAny(details, name,
                         writer_->detailsOf(cell, present ? runningState : ComponentState()));
            }
        };
        // An attached component's details take the place of those of an empty cell.
        for (const auto& column : storage_->table(record.archetype).columns().all()) {
            const SparsePool* pool = storage_->sparsePool(column->type());
            if (pool == nullptr || pool->find(actor) == noRow) {
                add({column.get(), record.row});
            }
        }
        // The hash has the order of attached components, which hooks follow. It leaves out a single
        // one, which the next build may declare.
        const bool hashing = writer_->isHashing();
        Row place = 0;
        storage_->forEachAttached(actor, [&](Cell cell) {
            add(cell);
            attached.set(writer_->nameOf(cell.type()), hashing ? place++ : cell.row());
        });
        setIfAny(saved, "components", std::move(components));
        setIfAny(saved, "attached", hashing && place == 1 ? Value() : std::move(attached));
        setIfAny(saved, "details", std::move(details));
    }

    SaveWriter* writer_;
    const Storage* storage_;
    std::map<GraftActor, std::uint64_t> nameRanks_;
    FirstHomes homes_;
};

std::optional<ActorRecord> readRecord(SaveReader& reader, const FirstHomes& homes, Node saved) {
    const auto& archetypes = reader.manifest().archetypes;
    const auto first = homes.find(saved["archetype"].text());
    const std::size_t home =
        saved["home"] || first == homes.end() ? saved["home"].count() : first->second;
    if (first == homes.end() || home >= archetypes.size() || archetypes[home].table == nullptr) {
        saved["archetype"].expected("one of the save's archetypes that has a table");
        return std::nullopt;
    }
    const std::optional<LayerIndex> layer =
        reader.storage().layers().find(readText(saved["layer"]));
    if (!layer) {
        saved["layer"].expected("one of the save's layers");
    }
    const std::size_t stage = saved["stage"] ? readChoice(saved["stage"], stageNames) : 0;
    ActorRecord record{.row = saved.need("row").count32(),
                       .archetype = archetypes[home].index,
                       .layer = layer.value_or(0),
                       .stage = stage != 0 ? static_cast<Stage>(stage) : Stage::started,
                       .active = saved["active"].flag(true),
                       .startsNextFrame = saved["startsNextFrame"].flag(),
                       .touching = saved["touching"].flag()};
    record.levelOfDetail =
        saved["levelOfDetail"].count(GRAFT_MAX_LEVEL_OF_DETAIL) & GRAFT_MAX_LEVEL_OF_DETAIL;
    return record;
}

void readComponents(SaveReader& reader, GraftActor actor, Node saved) {
    const Storage& storage = reader.storage();
    const ActorRecord record = storage.actors()[actor];
    const Node attached = saved["attached"];
    for (const auto& [name, row] : attached.members()) {
        const Node place = attached.at(row);
        if (const TypeIndex type = reader.memberOf(place, name).type; saved) {
            place.check(reader.builder().attach(actor, type, place.count32()));
        }
        saved["components"].need(name);
    }
    const auto cellOf = [&](Node place, std::string_view name) {
        const TypeIndex type = reader.memberOf(place, name).type;
        const SparsePool* pool = storage.sparsePool(type);
        if (pool != nullptr && pool->find(actor) != noRow) {
            return Cell(&pool->column(), pool->find(actor));
        }
        if (Column* column = storage.table(record.archetype).columns().findStored(type)) {
            return Cell(column, record.row);
        }
        place.fail(GRAFT_ERROR_BAD_VALUE, "it is neither in the archetype's table nor attached");
        return Cell();
    };
    for (const auto& [name, content] : saved["components"].members()) {
        const Node value = saved["components"].at(content);
        if (const Cell cell = cellOf(value, name); saved && cell.column().fill(cell.row())) {
            SaveReader::readValue(value, cell.column().prototype(), cell.write());
            cell.column().restoreState(cell.row(), runningState);
        }
    }
    for (const auto& [name, content] : saved["details"].members()) {
        const Node details = saved["details"].at(content);
        details.allow({"state", "owed", "parkedFields", "orders"});
        if (const Cell cell = cellOf(details, name); saved) {
            reader.readDetails(details, cell);
        }
    }
}

void readSavedActor(SaveReader& reader, const FirstHomes& homes, Node saved) {
    saved.allow({"handle", "name", "namesakes", "archetype", "home", "row", "layer", "active",
                 "stage", "levelOfDetail", "startsNextFrame", "touching", "components", "attached",
                 "details"});
    const GraftActor actor = readHandle(saved.need("handle"));
    const std::optional<ActorRecord> record = readRecord(reader, homes, saved);
    if (record && saved && saved.check(reader.builder().addActor(actor, *record))) {
        saved.check(
            reader.builder().name(actor, readText(saved["name"]), saved["namesakes"].count()));
        readComponents(reader, actor, saved);
    }
}

}  // namespace

void describeActors(SaveWriter& writer, const std::function<void(Value)>& take) {
    const ActorWriter actors(writer);
    for (const GraftActor actor : writer.storage().actors().handles()) {
        take(actors.write(actor));
    }
}

Result<std::string> writeJsonSave(const Storage& storage, const StateKinds& kinds) {
    SaveWriter writer(storage, SaveWriter::Purpose::json);
    std::string text;
    JsonWriter save(text, JsonWriter::object, saveSpacing);
    save.add("format", std::string(saveFormat));
    save.add("version", saveVersion);
    JsonWriter section(save.next("actors"), JsonWriter::list, sectionSpacing);
    describeActors(writer, [&](Value actor) { section.next() += toExactJson(std::move(actor)); });
    section.close();
    for (auto& [key, value] : writer.writeState(kinds)) {
        appendSection(save.next(key), key, std::move(value));
    }
    save.close();
    text += '\n';
    if (text.size() > Document::mostBytes) {
        return failure(GRAFT_ERROR_OVER_LIMIT,
                       "it would be beyond the 1 GiB of JSON that can be "
                       "opened; save a snapshot");
    }
    return writer.status() ? Result<std::string>(std::move(text)) : writer.status().error();
}

Status readJsonSave(SaveReader& reader, std::string_view text, std::string_view source) {
    const Result<Document> document = Document::parse(text, std::string(source), "actors");
    if (!document) {
        return document.error();
    }
    Reading reading(*document);
    const Node root = reading.root();
    if (root["format"].text() != saveFormat) {
        root.fail(GRAFT_ERROR_BAD_VALUE, R"(it is not a save, which has "format": ")", saveFormat,
                  "\"; a scene is loaded and not opened");
    }
    root.need("version");
    checkVersion(root, saveVersion);
    reader.begin(root);
    FirstHomes homes;
    for (std::size_t i = 0; i < reader.manifest().archetypes.size(); ++i) {
        homes.emplace(reader.manifest().archetypes[i].entry.name, i);
    }
    root.need("actors").forEach([&](Node saved) { readSavedActor(reader, homes, saved); });
    reader.finish(root);
    return reading.status();
}

}  // namespace graft::host
