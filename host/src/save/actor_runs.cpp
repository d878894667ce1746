#include "save/actor_runs.hpp"

#include "save/stored_forms.hpp"
#include "types/numbers.hpp"

#include <algorithm>
#include <cstddef>

namespace graft::host {
namespace {

constexpr std::size_t blockRecords = 256;

/// Whether each record is the one before it, but for the next row.
bool isRun(std::span<const StoredRecord> records) {
    using Record = StoredRecord;
    static_assert(std::is_trivially_copyable_v<Record> && sizeof(Record) % sizeof(Row) == 0);
    using Words = std::array<Row, sizeof(Record) / sizeof(Row)>;
    if (records.size() != blockRecords ||
        records.back().row != records.front().row + blockRecords - 1) {
        return false;
    }
    Words step{};
    step[offsetof(Record, row) / sizeof(Row)] = 1;
    auto expected = load<Words>(records.data());
    // In this form it is vectorised.
    Words differences{};
    for (std::size_t index = 0; index < blockRecords; ++index) {
        for (std::size_t word = 0; word < differences.size(); ++word) {
            differences[word] |=
                load<Row>(offsetBy(&records[index], word * sizeof(Row))) ^ expected[word];
            expected[word] += step[word];
        }
    }
    return differences == Words{};
}

void writeRecords(SaveWriter& writer, std::string& out) {
    const Storage& storage = writer.storage();
    std::vector<std::uint16_t> positions(storage.catalog().archetypes().size());
    for (const ArchetypeIndex archetype : storage.archetypesInUse()) {
        positions[archetype] = static_cast<std::uint16_t>(writer.positionOf(archetype));
    }
    const std::vector<LayerIndex> layers = storage.layers().positions();
    std::span<const ActorRecord> rest = storage.actors().all();
    putCount(out, 0);  // The format begins with a list that is always empty.
    putCount(out, rest.size());
    std::vector<StoredRecord> block;
    for (; !rest.empty(); rest = rest.subspan(block.size())) {
        block.clear();
        for (ActorRecord record : rest.first(std::min(rest.size(), blockRecords))) {
            record.layer = layers[record.layer];
            block.push_back(storedFormOf(record, positions[record.archetype]));
        }
        const bool run = isRun(block);
        put<std::uint8_t>(out, run ? 1 : 0);
        putBytes(out, block.data(), (run ? 1 : block.size()) * sizeof(StoredRecord));
    }
}

Error malformedActor() {
    return failure(GRAFT_ERROR_DAMAGED, "an actor is malformed");
}

Status addRecord(SaveReader& reader, std::uint32_t index, const StoredRecord& stored) {
    const auto& archetypes = reader.manifest().archetypes;
    ActorRecord record = recordFrom(stored);
    if (record.stage == Stage::free) {
        return {};
    }
    if (stored.archetype >= archetypes.size() || archetypes[stored.archetype].table == nullptr ||
        record.stage > Stage::started || record.layer >= reader.storage().layers().size()) {
        return malformedActor();
    }
    record.archetype = archetypes[stored.archetype].index;
    return reader.builder().addActor(handleOf(index, stored.generation), record);
}

Status readRecords(SaveReader& reader, ByteReader& bytes) {
    Status status = bytes.count() == 0 ? Status() : malformedActor();
    const std::uint64_t count = std::min<std::uint64_t>(bytes.count(), noRow);
    StoredRecord stored{};
    bool run = false;
    for (std::uint32_t index = 0; status && bytes && index < count; ++index) {
        const bool beginsBlock = index % blockRecords == 0;
        run = beginsBlock ? bytes.take<std::uint8_t>() != 0 : run;
        if (run && !beginsBlock) {
            ++stored.row;
        } else {
            stored = bytes.take<StoredRecord>();
        }
        status = addRecord(reader, index, stored);
    }
    return status;
}

void writeAttached(const SaveWriter& writer, std::string& out) {
    const Storage& storage = writer.storage();
    const std::vector<TypeIndex>& types = storage.attachedTypes();
    std::vector<std::uint16_t> positions(storage.catalog().types().size());
    for (std::size_t i = 0; i < types.size(); ++i) {
        positions[types[i]] = static_cast<std::uint16_t>(i);
    }
    storage.forAllAttached([&](GraftActor actor, Cell cell) {
        put(out, actor);
        put(out, positions[cell.type()]);
        put(out, cell.row());
    });
    put<GraftActor>(out, 0);
}

}  // namespace

void writeActors(SaveWriter& writer, std::string& out) {
    writeRecords(writer, out);
    const Names& names = writer.storage().names();
    const std::map<GraftActor, std::uint64_t> nameRanks = names.nameRanks();
    names.forEach([&](GraftActor actor, std::string_view name) {
        const auto rank = nameRanks.find(actor);
        put(out, actor);
        putText(out, name);
        putCount(out, rank != nameRanks.end() ? rank->second : 0);
    });
    put<GraftActor>(out, 0);
    writeAttached(writer, out);
}

Status readActors(SaveReader& reader, ByteReader& bytes) {
    Status status = readRecords(reader, bytes);
    for (GraftActor actor = 0; status && (actor = bytes.take<GraftActor>()) != 0;) {
        const std::string_view name = bytes.text();
        status = reader.builder().name(actor, name, bytes.count());
    }
    const std::vector<TypeIndex>& types = reader.storage().attachedTypes();
    for (GraftActor actor = 0; status && (actor = bytes.take<GraftActor>()) != 0;) {
        const auto position = bytes.take<std::uint16_t>();
        status = position < types.size()
                     ? reader.builder().attach(actor, types[position], bytes.take<Row>())
                     : failure(GRAFT_ERROR_DAMAGED, "an attached component is malformed");
    }
    return status;
}

}  // namespace graft::host
