#include "save/snapshot.hpp"

#include "save/actor_runs.hpp"
#include "save/stored_forms.hpp"

#include <algorithm>

namespace graft::host {
namespace {

constexpr std::uint32_t placesPerWord = 64;

std::size_t wordsOf(std::size_t tile) {
    return (tileCapacity(tile) + placesPerWord - 1) / placesPerWord;
}

/// The tables with actors' components, in the order of the manifest.
std::vector<const Table*> componentTables(const Storage& storage) {
    std::vector<const Table*> tables;
    storage.forEachTable([&](const Table& table) {
        if (table.role() == Role::component) {
            tables.push_back(&table);
        }
    });
    return tables;
}

void writeTile(std::string& out, const Column& column, std::size_t tile, const RowMask* idle,
               const ArrayWriter& values) {
    const Column::Page& page = column.page(tile);
    RowMask present = page.present;
    if (idle != nullptr) {
        present.keep(*idle, false);
    }
    const std::size_t start = out.size();
    putCount(out, tile + 1);
    putBytes(out, present.words(), wordsOf(tile) * sizeof(std::uint64_t));
    const std::size_t states = out.size();
    std::array<ComponentState, tileRows> full;
    column.copyFullStates(tile, full.data());
    out.resize(states + tileCapacity(tile));
    std::transform(full.begin(), full.begin() + tileCapacity(tile), &out[states],
                   [](ComponentState state) { return static_cast<char>(storedFormOf(state)); });
    if (idle != nullptr) {
        idle->forEach([&](std::uint32_t place) { out[states + place] = 0; });
    }
    if (present.count() == 0 && out.find_first_not_of('\0', states) == std::string::npos) {
        out.resize(start);
    }
    present.forEachRun([&](std::uint32_t place, std::uint32_t count) {
        values.write(out, column.value(rowAt(tile, place)), count);
    });
}

void writeColumns(SaveWriter& writer, std::string& out, const Table& table) {
    const std::vector<RowMask> idle = writer.rowsLeftOut(table);
    for (const std::unique_ptr<Column>& column : table.columns().all()) {
        const ArrayWriter values(writer, column->prototype().type());
        for (std::size_t tile = 0; tile < table.tileCount(); ++tile) {
            writeTile(out, *column, tile, idle.empty() ? nullptr : &idle[tile], values);
        }
        putCount(out, 0);
    }
}

/// The details of the column's cells that have any.
Value writeCellDetails(SaveWriter& writer, const Table& table, Column& column) {
    std::vector<Row> special = column.parkedFields().rows();
    for (std::size_t tile = 0; tile < table.tileCount(); ++tile) {
        if (const Pacing* pacing = column.page(tile).pacing.get()) {
            pacing->rowsBehind().forEach(
                [&](std::uint32_t place) { special.push_back(rowAt(tile, place)); });
        }
    }
    if (writer.mayHaveOrders(column.prototype().sharedType())) {
        column.forEachRow([&](Row row) {
            if (!column.state(row).idle) {
                special.push_back(row);
            }
        });
    }
    std::ranges::sort(special);
    special.erase(std::unique(special.begin(), special.end()), special.end());
    Value::List details;
    for (const Row row : special) {
        if (Value more = writer.detailsOf({&column, row}, column.fullState(row));
            more != Value::Object{}) {
            more.set("row", row);
            details.push_back(std::move(more));
        }
    }
    return details;
}

Error malformed(std::string_view what) {
    return failure(GRAFT_ERROR_DAMAGED, what, " is malformed");
}

Status readTile(SaveReader& reader, ByteReader& bytes, const Table& table, Column& column,
                std::size_t tile, ArrayReader& values) {
    const std::string_view mask = bytes.bytes(wordsOf(tile) * sizeof(std::uint64_t));
    const std::string_view states = bytes.bytes(tileCapacity(tile));
    const std::uint32_t places = bytes ? tileCapacity(tile) : 0;
    for (std::uint32_t place = 0; place < places; ++place) {
        const Row row = rowAt(tile, place);
        const bool present = (static_cast<unsigned char>(mask[place / 8]) >> (place % 8) & 1U) != 0;
        const auto stored = static_cast<std::uint8_t>(states[place]);
        if (!present && stored == 0) {
            continue;
        }
        const Result<const void*> value = present ? values.read(bytes) : nullptr;
        if (!value || !reader.builder().isOwned(table, row)) {
            return value ? malformed("a row") : value.error();
        }
        if (present && !column.fill(row, *value)) {
            return valueOperationFailed(column.prototype().type());
        }
        column.restoreState(row, statesByStoredForm[stored]);
    }
    return {};
}

Status readColumn(SaveReader& reader, ByteReader& bytes, const Table& table, Column& column) {
    ArrayReader values(column.prototype());
    Status status;
    for (std::uint64_t next = 0, previous = 0; status && (next = bytes.count()) != 0;
         previous = next) {
        status = next > previous && next <= table.tileCount()
                     ? readTile(reader, bytes, table, column, next - 1, values)
                     : malformed("a tile");
    }
    return status;
}

Status readBulk(SaveReader& reader, ByteReader& bytes) {
    Status status = readActors(reader, bytes);
    for (const Table* table : componentTables(reader.storage())) {
        for (const std::unique_ptr<Column>& column : table->columns().all()) {
            status = status ? readColumn(reader, bytes, *table, *column) : status;
        }
    }
    for (const std::unique_ptr<Swarm>& swarm : reader.storage().swarms()) {
        DenseRows& rows = swarm->rows();
        ArrayReader values(rows.prototype());
        for (std::uint64_t left = bytes.count(); status && bytes && left > 0; --left) {
            const Result<const void*> value = values.read(bytes);
            status = !value                ? value.error()
                     : rows.append(*value) ? Status()
                                           : valueOperationFailed(rows.prototype().type());
        }
    }
    if (status && !bytes.isDone()) {
        return malformed("its length");
    }
    return status ? reader.builder().checkComponents() : status;
}

void readCellDetails(SaveReader& reader, Node lists) {
    std::span<const Value> rest = lists.elements();
    for (const Table* table : componentTables(reader.storage())) {
        for (auto column = table->columns().all().begin();
             !rest.empty() && column != table->columns().all().end();
             ++column, rest = rest.subspan(1)) {
            lists.at(rest.front()).forEach([&](Node details) {
                const Row row = details["row"].count32();
                if (details.check(reader.builder().isOwned(*table, row) ? Status()
                                                                        : malformed("a row"))) {
                    reader.readDetails(details, {column->get(), row});
                }
            });
        }
    }
}

/// A little more than the columns and swarms take, if they are plain.
std::size_t estimateSize(const Storage& storage) {
    std::size_t size = 0;
    for (const Table* table : componentTables(storage)) {
        for (const std::unique_ptr<Column>& column : table->columns().all()) {
            size += column->size() * column->prototype().type().size +
                    table->tileCount() * (tileRows + sizeof(RowMask));
        }
    }
    for (const std::unique_ptr<Swarm>& swarm : storage.swarms()) {
        size += std::size_t{swarm->rows().size()} * swarm->rows().prototype().type().size +
                sizeof(Row) * 2;
    }
    return size;
}

}  // namespace

Result<std::string> writeSnapshot(const Storage& storage, const StateKinds& kinds) {
    SaveWriter writer(storage, SaveWriter::Purpose::snapshot);
    Value::List details;
    for (const Table* table : componentTables(storage)) {
        for (const std::unique_ptr<Column>& column : table->columns().all()) {
            details.push_back(writeCellDetails(writer, *table, *column));
        }
    }
    Value::Object state = writer.writeState(kinds);
    state.push_back({"cellDetails", std::move(details)});
    std::string content;
    putValue(content, std::move(state));
    writeActors(writer, content);
    content.reserve(content.size() + estimateSize(storage));
    for (const Table* table : componentTables(storage)) {
        writeColumns(writer, content, *table);
    }
    for (const std::unique_ptr<Swarm>& swarm : storage.swarms()) {
        const DenseRows& rows = swarm->rows();
        putCount(content, rows.size());
        ArrayWriter(writer, rows.prototype().type()).write(content, rows.value(0), rows.size());
    }
    return writer.status() ? Result<std::string>(std::move(content)) : writer.status().error();
}

Status readSnapshot(SaveReader& reader, std::string_view content, std::string_view source) {
    ByteReader bulk(content);
    const Document document(bulk.value(), std::string(source));
    if (!bulk) {
        return within(malformed("its tree"), source, ": ");
    }
    Reading reading(document);
    const Node root = reading.root();
    reader.begin(root);
    if (root && root.check(readBulk(reader, bulk))) {
        readCellDetails(reader, root["cellDetails"]);
        reader.finish(root);
    }
    return reading.status();
}

}  // namespace graft::host
