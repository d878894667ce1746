#include "save/actor_runs.hpp"

#include "save/stored_forms.hpp"
#include "types/numbers.hpp"

#include <algorithm>
#include <cstddef>

namespace graft::host {
namespace {

constexpr std::size_t blockRecords = 256;

/// Whether each record is the one before it, but for the next row.
template <class Record>
bool isRun(std::span<const Record> records) {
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

template <class Record>
void writeBlock(std::string& out, std::span<const Record> records) {
    const bool run = isRun(records);
    put<std::uint8_t>(out, run ? 1 : 0);
    putBytes(out, records.data(), run ? sizeof(Record) : records.size_bytes());
}

/// Gives, by archetype, its position among the save's archetypes.
std::vector<std::uint16_t> writeArchetypePositions(SaveWriter& writer, std::string& out,
                                                   Padding padding) {
    const Storage& storage = writer.storage();
    std::vector<std::uint16_t> positions(storage.catalog().archetypes().size());
    for (const ArchetypeIndex archetype : storage.archetypesInUse()) {
        positions[archetype] = static_cast<std::uint16_t>(writer.positionOf(archetype));
    }
    // In a file the list is empty, and the records have the positions themselves.
    const std::size_t count = padding == Padding::kept ? positions.size() : 0;
    putCount(out, count);
    putBytes(out, positions.data(), count * sizeof(positions[0]));
    return positions;
}

void writeRecords(SaveWriter& writer, std::string& out, Padding padding) {
    const std::vector<std::uint16_t> positions = writeArchetypePositions(writer, out, padding);
    std::span<const ActorRecord> rest = writer.storage().actors().all();
    const std::vector<LayerIndex> layers = writer.storage().layers().positions();
    const bool renumbers =
        layers.size() != writer.storage().layers().size() || !std::ranges::is_sorted(layers);
    std::vector<ActorRecord> renumbered;
    std::vector<StoredRecord> stored(padding == Padding::zeroed ? blockRecords : 0);
    putCount(out, rest.size());
    while (!rest.empty()) {
        std::span<const ActorRecord> block = rest.first(std::min(rest.size(), blockRecords));
        if (renumbers) {
            renumbered.assign(block.begin(), block.end());
            for (ActorRecord& record : renumbered) {
                record.layer = layers[record.layer];
            }
            block = renumbered;
        }
        for (std::size_t i = 0; !stored.empty() && i < block.size(); ++i) {
            stored[i] = storedFormOf(block[i], positions[block[i].archetype]);
        }
        stored.empty() ? writeBlock(out, block)
                       : writeBlock<StoredRecord>(out, {stored.data(), block.size()});
        rest = rest.subspan(block.size());
    }
}

Status addRecord(SaveReader& reader, std::uint32_t index, const StoredRecord& stored,
                 std::string_view homes) {
    const auto& archetypes = reader.manifest().archetypes;
    ActorRecord record = recordFrom(stored);
    if (record.stage == Stage::free) {
        return {};
    }
    const std::size_t place = stored.archetype * sizeof(std::uint16_t);
    const std::size_t home =
        place < homes.size() ? load<std::uint16_t>(&homes[place]) : stored.archetype;
    if (home >= archetypes.size() || archetypes[home].table == nullptr ||
        record.stage > Stage::started || record.layer >= reader.storage().layers().size()) {
        return failure(GRAFT_ERROR_DAMAGED, "an actor is malformed");
    }
    record.archetype = archetypes[home].index;
    return reader.builder().addActor(handleOf(index, stored.generation), record);
}

Status readRecords(SaveReader& reader, ByteReader& bytes, Padding& padding) {
    const std::string_view homes = bytes.bytes(bytes.count() * sizeof(std::uint16_t));
    padding = homes.empty() ? Padding::zeroed : Padding::kept;
    const std::uint64_t count = std::min<std::uint64_t>(bytes.count(), noRow);
    Status status;
    StoredRecord stored{};
    bool run = false;
    for (std::uint32_t index = 0; status && bytes && index < count; ++index) {
        const bool beginsBlock = index % blockRecords == 0;
        run = beginsBlock ? bytes.take<std::uint8_t>() != 0 : run;
        if (run && !beginsBlock) {
            ++stored.row;
        } else if (padding == Padding::zeroed) {
            stored = bytes.take<StoredRecord>();
        } else {
            const auto record = bytes.take<ActorRecord>();
            stored = storedFormOf(record, record.archetype);
        }
        status = addRecord(reader, index, stored, homes);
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

void writeActors(SaveWriter& writer, std::string& out, Padding padding) {
    writeRecords(writer, out, padding);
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

Status readActors(SaveReader& reader, ByteReader& bytes, Padding& padding) {
    Status status = readRecords(reader, bytes, padding);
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
