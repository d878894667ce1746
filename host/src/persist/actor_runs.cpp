#include "persist/actor_runs.hpp"

#include "schema/numbers.hpp"

namespace graft::host {
namespace {

constexpr std::size_t blockRecords = 256;
constexpr unsigned detailShift = 3;
constexpr unsigned threeBits = 7;
constexpr unsigned activeBit = 1U << 6U;
constexpr unsigned nextFrameBit = 1U << 7U;
constexpr unsigned touchingBit = 1U << 8U;

/// An ActorRecord as a snapshot has it.
struct StoredRecord {
    std::uint32_t generation;
    Row row;
    /// In the list that comes before the records.
    std::uint16_t archetype;
    std::uint16_t unused;
    LayerIndex layer;
    std::uint16_t flags;
};
static_assert(sizeof(StoredRecord) == sizeof(ActorRecord) &&
              offsetof(StoredRecord, layer) == offsetof(ActorRecord, layer));

StoredRecord storedFormOf(const ActorRecord& record, std::uint16_t position) {
    const auto flags = static_cast<std::uint16_t>(
        static_cast<unsigned>(record.stage) | unsigned{record.levelOfDetail} << detailShift |
        (record.active ? activeBit : 0) | (record.startsNextFrame ? nextFrameBit : 0) |
        (record.touching ? touchingBit : 0));
    return record.stage != Stage::free
               ? StoredRecord{record.generation, record.row, position, 0, record.layer, flags}
               : StoredRecord();
}

/// Whether each record is the one before it, but for the next row.
bool isRun(const void* records, std::size_t count) {
    using Words = std::array<std::uint32_t, 4>;
    constexpr Words step{0, 1, 0, 0};
    auto expected = load<Words>(records);
    const auto at = [&](std::size_t index) { return offsetBy(records, index * sizeof(Words)); };
    if (count != blockRecords || load<Words>(at(count - 1))[1] != expected[1] + count - 1) {
        return false;
    }
    // In this form it is vectorised.
    Words stray{};
    for (std::size_t index = 0; index < blockRecords; ++index) {
        for (std::size_t word = 0; word < stray.size(); ++word) {
            stray[word] |=
                load<std::uint32_t>(offsetBy(at(index), word * sizeof(Row))) ^ expected[word];
            expected[word] += step[word];
        }
    }
    return stray == Words{};
}

/// Gives, by archetype, what a record is to have for it.
std::vector<std::uint16_t> writeHomes(SaveWriter& writer, std::string& out, Padding padding) {
    const Storage& storage = writer.world().storage();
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
    const std::vector<std::uint16_t> positions = writeHomes(writer, out, padding);
    std::span<const ActorRecord> rest = writer.world().storage().actors().all();
    std::vector<StoredRecord> stored(padding == Padding::zeroed ? blockRecords : 0);
    putCount(out, rest.size());
    while (!rest.empty()) {
        const std::size_t count = std::min(rest.size(), blockRecords);
        for (std::size_t i = 0; !stored.empty() && i < count; ++i) {
            stored[i] = storedFormOf(rest[i], positions[rest[i].archetype]);
        }
        const void* const block =
            stored.empty() ? static_cast<const void*>(rest.data()) : stored.data();
        const bool run = isRun(block, count);
        put<std::uint8_t>(out, run ? 1 : 0);
        putBytes(out, block, (run ? 1 : count) * sizeof(StoredRecord));
        rest = rest.subspan(count);
    }
}

Status addRecord(SaveReader& reader, std::uint32_t index, const StoredRecord& stored,
                 std::string_view homes) {
    const auto& archetypes = reader.manifest().archetypes;
    ActorRecord record{.row = stored.row,
                       .layer = stored.layer,
                       .stage = static_cast<Stage>(stored.flags & threeBits),
                       .active = (stored.flags & activeBit) != 0,
                       .startsNextFrame = (stored.flags & nextFrameBit) != 0,
                       .touching = (stored.flags & touchingBit) != 0};
    record.levelOfDetail = stored.flags >> detailShift & threeBits;
    if (record.stage == Stage::free) {
        return {};
    }
    const std::size_t place = stored.archetype * sizeof(std::uint16_t);
    const std::size_t home =
        place < homes.size() ? load<std::uint16_t>(&homes[place]) : stored.archetype;
    if (home >= archetypes.size() || archetypes[home].table == nullptr ||
        record.stage > Stage::started ||
        record.layer >= reader.world().storage().layers().all().size()) {
        return failure(GRAFT_ERROR_DAMAGED, "an actor is malformed");
    }
    record.archetype = archetypes[home].index;
    return reader.builder().addActor(handleOf(index, stored.generation), record);
}

Status readRecords(SaveReader& reader, ByteReader& bytes) {
    const std::string_view homes = bytes.bytes(bytes.count() * sizeof(std::uint16_t));
    const std::uint64_t count = std::min<std::uint64_t>(bytes.count(), noRow);
    Status status;
    StoredRecord stored{};
    bool run = false;
    for (std::uint32_t index = 0; status && bytes && index < count; ++index) {
        const bool beginsBlock = index % blockRecords == 0;
        run = beginsBlock ? bytes.take<std::uint8_t>() != 0 : run;
        ++stored.row;
        stored = beginsBlock || !run ? bytes.take<StoredRecord>() : stored;
        status = addRecord(reader, index, stored, homes);
    }
    return status;
}

void writeAttached(const SaveWriter& writer, std::string& out) {
    const Storage& storage = writer.world().storage();
    const std::vector<TypeIndex>& types = storage.attachedTypes();
    std::vector<std::uint16_t> positions(storage.catalog().types().size());
    for (std::size_t i = 0; i < types.size(); ++i) {
        positions[types[i]] = static_cast<std::uint16_t>(i);
    }
    const std::span<const ActorRecord> records = storage.actors().all();
    for (std::uint32_t index = 0; !types.empty() && index < records.size(); ++index) {
        if (records[index].firstAttached != noType) {
            const GraftActor actor = handleOf(index, records[index].generation);
            storage.forEachAttached(actor, [&](Cell cell) {
                put(out, actor);
                put(out, positions[cell.type()]);
                put(out, cell.row());
            });
        }
    }
    put<GraftActor>(out, 0);
}

}  // namespace

void writeActors(SaveWriter& writer, std::string& out, Padding padding) {
    writeRecords(writer, out, padding);
    const Names& names = writer.world().storage().names();
    const std::map<GraftActor, std::uint64_t> juniors = names.juniors();
    names.forEach([&](GraftActor actor, std::string_view name) {
        const auto junior = juniors.find(actor);
        put(out, actor);
        putText(out, name);
        putCount(out, junior != juniors.end() ? junior->second : 0);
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
    const std::vector<TypeIndex>& types = reader.world().storage().attachedTypes();
    for (GraftActor actor = 0; status && (actor = bytes.take<GraftActor>()) != 0;) {
        const auto position = bytes.take<std::uint16_t>();
        status = position < types.size()
                     ? reader.builder().attach(actor, types[position], bytes.take<Row>())
                     : failure(GRAFT_ERROR_DAMAGED, "an attached component is malformed");
    }
    return status;
}

}  // namespace graft::host
