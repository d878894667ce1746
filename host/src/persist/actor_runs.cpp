#include "persist/actor_runs.hpp"

#include <bit>

namespace graft::host {
namespace {

constexpr std::size_t longestRun = 255;
constexpr unsigned detailShift = 3;
constexpr unsigned threeBits = 7;
constexpr unsigned activeBit = 1U << 6U;
constexpr unsigned nextFrameBit = 1U << 7U;
constexpr unsigned touchingBit = 1U << 8U;

std::uint16_t flagsOf(const ActorRecord& record) {
    return static_cast<std::uint16_t>(
        static_cast<unsigned>(record.stage) | unsigned{record.levelOfDetail} << detailShift |
        (record.active ? activeBit : 0) | (record.startsNextFrame ? nextFrameBit : 0) |
        (record.touching ? touchingBit : 0));
}

/// Whether the record goes on with a run. A checkpoint spends much of its time here, so equal bytes
/// decide where they can.
bool follows(const ActorRecord& first, const ActorRecord& record, std::size_t steps) {
    constexpr std::size_t rest = offsetof(ActorRecord, archetype);
    if (record.row != first.row + steps || record.generation != first.generation) {
        return false;
    }
    return std::memcmp(offsetBy(&record, rest), offsetBy(&first, rest), sizeof(record) - rest) ==
               0 ||
           (record.archetype == first.archetype && record.layer == first.layer &&
            flagsOf(record) == flagsOf(first));
}

void writeRecords(SaveWriter& writer, std::string& out) {
    const Storage& storage = writer.world().storage();
    std::vector<std::uint16_t> positions(storage.catalog().archetypes().size());
    for (const ArchetypeIndex archetype : storage.archetypesInUse()) {
        positions[archetype] = static_cast<std::uint16_t>(writer.positionOf(archetype));
    }
    const std::span<const ActorRecord> records = storage.actors().all();
    for (std::size_t index = 0, length = 1; index < records.size(); index += length) {
        const ActorRecord& first = records[index];
        const std::size_t most = std::min(longestRun, records.size() - index);
        const bool isFree = first.stage == Stage::free;
        for (length = 1; length < most; ++length) {
            const ActorRecord& next = records[index + length];
            if (isFree ? next.stage != Stage::free : !follows(first, next, length)) {
                break;
            }
        }
        // In one piece, since after much churn every run is short.
        const std::array<std::uint32_t, 4> words{
            static_cast<std::uint32_t>(length) |
                (isFree ? 0 : std::uint32_t{flagsOf(first)} << 16U),
            first.generation, first.row,
            positions[first.archetype] | std::uint32_t{first.layer} << 16U};
        putBytes(out, words.data(), isFree ? sizeof(words[0]) : sizeof(words));
    }
    put<std::uint32_t>(out, 0);
}

Status readRecords(SaveReader& reader, ByteReader& bytes) {
    const auto& archetypes = reader.manifest().archetypes;
    std::uint32_t index = 0;
    Status status;
    while (status) {
        const auto length = bytes.take<std::uint16_t>();
        const unsigned flags = bytes.take<std::uint16_t>();
        if (length == 0) {
            break;
        }
        if (flags == 0) {
            index += length;
            continue;
        }
        const auto generation = bytes.take<std::uint32_t>();
        ActorRecord record{.row = bytes.take<Row>(),
                           .stage = static_cast<Stage>(flags & threeBits),
                           .active = (flags & activeBit) != 0,
                           .touching = (flags & touchingBit) != 0,
                           .startsNextFrame = (flags & nextFrameBit) != 0};
        record.levelOfDetail = flags >> detailShift & threeBits;
        const auto home = bytes.take<std::uint16_t>();
        record.layer = bytes.take<LayerIndex>();
        if (home >= archetypes.size() || archetypes[home].table == nullptr ||
            record.layer >= reader.world().storage().layers().all().size() ||
            record.stage == Stage::free || record.stage > Stage::started) {
            return failure(GRAFT_ERROR_DAMAGED, "an actor is malformed");
        }
        record.archetype = archetypes[home].index;
        for (unsigned i = 0; status && i < length; ++i, ++record.row) {
            status = reader.builder().addActor(handleOf(index++, generation), record);
        }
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

void writeActors(SaveWriter& writer, std::string& out) {
    writeRecords(writer, out);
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
