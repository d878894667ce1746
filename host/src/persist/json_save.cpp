#include "persist/json_save.hpp"

#include "persist/saved_state.hpp"
#include "persist/scene_format.hpp"
#include "persist/spelling.hpp"

namespace graft::host {
namespace {

constexpr std::string_view saveFormat = "graft.save";
constexpr std::uint32_t saveVersion = 2;
/// By Stage.
constexpr auto stageNames =
    std::to_array<std::string_view>({"", "drafted", "building", "created", "started"});

/// The position of the first archetype of each name.
using FirstHomes = std::map<std::string_view, std::size_t>;

/// Gives each element or member a line of its own.
void appendSection(std::string& text, const std::string& key, Value value) {
    text += concat(",\n", toExactJson(key), ": ");
    auto* const elements = value.as<Value::List>();
    auto* const members = key == "types" ? value.as<Value::Object>() : nullptr;
    const char* separator = "\n  ";
    if (members != nullptr) {
        text += '{';
        for (auto& [name, content] : *members) {
            text += concat(std::exchange(separator, ",\n  "), toExactJson(name), ": ",
                           toExactJson(std::move(content)));
        }
        text += "\n}";
    } else if (elements != nullptr && !elements->empty() &&
               elements->front().as<Value::Object>() != nullptr) {
        text += '[';
        for (Value& element : *elements) {
            text += concat(std::exchange(separator, ",\n  "), toExactJson(std::move(element)));
        }
        text += "\n]";
    } else {
        text += toExactJson(std::move(value));
    }
}

class ActorWriter {
public:
    explicit ActorWriter(SaveWriter& writer)
        : writer_(&writer),
          storage_(&writer.world().storage()),
          juniors_(storage_->names().juniors()) {
        for (const ArchetypeIndex archetype : storage_->archetypesInUse()) {
            homes_.emplace(storage_->catalog().archetype(archetype).name,
                           writer.positionOf(archetype));
        }
    }

    Value write(GraftActor actor) const {
        const ActorRecord& record = storage_->actors()[actor];
        const std::string& archetype = storage_->catalog().archetype(record.archetype).name;
        const std::size_t home = writer_->positionOf(record.archetype);
        const auto junior = juniors_.find(actor);
        Value saved = Value::Object{{"handle", Value::Handle{actor}}};
        setIfAny(saved, "name", std::string(storage_->names().of(actor)));
        setIfAny(saved, "namesakes", junior != juniors_.end() ? junior->second : 0);
        setIfAny(saved, "archetype", archetype);
        setIfAny(saved, "home", home != homes_.at(archetype) ? home : 0);
        saved.set("row", record.row);
        setIfAny(saved, "layer", storage_->layers()[record.layer].name);
        if (!record.active) {
            saved.set("active", false);
        }
        if (record.stage != Stage::started) {
            saved.set("stage", std::string(stageNames[static_cast<std::size_t>(record.stage)]));
        }
        setIfAny(saved, "levelOfDetail", unsigned{record.levelOfDetail});
        setIfAny(saved, "startsNextFrame", record.startsNextFrame);
        setIfAny(saved, "touching", record.touching);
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
            setIfAny(details, name,
                     writer_->detailsOf(cell, present ? runningState : ComponentState()));
        };
        // An attached component's details take the place of those of an empty cell.
        for (const auto& column : storage_->table(record.archetype).columns().all()) {
            const SparsePool* rival = storage_->sparsePool(column->type());
            if (rival == nullptr || rival->find(actor) == noRow) {
                add({column.get(), record.row});
            }
        }
        storage_->forEachAttached(actor, [&](Cell cell) {
            add(cell);
            attached.set(writer_->nameOf(cell.type()), cell.row());
        });
        setIfAny(saved, "components", std::move(components));
        setIfAny(saved, "attached", std::move(attached));
        setIfAny(saved, "details", std::move(details));
    }

    SaveWriter* writer_;
    const Storage* storage_;
    std::map<GraftActor, std::uint64_t> juniors_;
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
        reader.world().storage().layers().find(readText(saved["layer"]));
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
    const Storage& storage = reader.world().storage();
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
        for (const auto& column : storage.table(record.archetype).columns().all()) {
            if (column->type() == type) {
                return Cell(column.get(), record.row);
            }
        }
        place.fail(GRAFT_ERROR_BAD_VALUE, "it is neither in the archetype's table nor attached");
        return Cell();
    };
    for (const auto& [name, content] : saved["components"].members()) {
        const Node value = saved["components"].at(content);
        if (const Cell cell = cellOf(value, name); saved && cell.column().fill(cell.row())) {
            SaveReader::readValue(value, cell.column().prototype(), cell.value());
            cell.state() = runningState;
        }
    }
    for (const auto& [name, content] : saved["details"].members()) {
        const Node details = saved["details"].at(content);
        details.allow({"state", "owed", "parkedFields"});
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

Result<std::string> writeJsonSave(Dispatcher& world) {
    SaveWriter writer(world, SaveWriter::Form::text);
    std::string text = concat("{\n\"format\": \"", saveFormat, "\",\n\"version\": ", saveVersion,
                              ",\n\"actors\": [");
    const ActorWriter actors(writer);
    const char* separator = "\n  ";
    for (const GraftActor actor : world.storage().actors().handles()) {
        text += concat(std::exchange(separator, ",\n  "), toExactJson(actors.write(actor)));
    }
    text += "\n]";
    for (auto& [key, value] : writeState(writer)) {
        appendSection(text, key, std::move(value));
    }
    text += "\n}\n";
    if (text.size() > Document::mostBytes) {
        return failure(GRAFT_ERROR_OVER_LIMIT,
                       "it would be beyond the 1 GiB of JSON that can be "
                       "opened; save a snapshot");
    }
    return writer.status() ? Result<std::string>(std::move(text)) : writer.status().error();
}

Status readJsonSave(SaveReader& reader, std::string_view text, std::string_view source) {
    const Result<Document> document = Document::parse(text, std::string(source));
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
    readState(reader, root);
    return reading.status();
}

}  // namespace graft::host
