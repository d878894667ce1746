#include "storage/parked_fields.hpp"

#include "migration/extraction.hpp"
#include "types/field_mapping.hpp"

#include <algorithm>

namespace graft::host {
namespace {

bool leadsToMissingSubclass(const Type& type, const FieldPath& path) {
    const Type* owner = &coreOf(type);
    for (const std::string& name : path) {
        while (holdsElements(*owner)) {
            owner = &coreOf(*owner->element);
        }
        const Field* const field = findFieldOrFormer(*owner, name);
        if (field == nullptr) {
            return owner->isFamily;
        }
        owner = &coreOf(*field->type);
    }
    return false;
}

}  // namespace

std::vector<Row> ParkedFields::rows() const {
    std::vector<Row> rows;
    for (const ParkedColumn& column : columns_) {
        const auto earlier = static_cast<std::ptrdiff_t>(rows.size());
        column.forEachRow([&](Row row) { rows.push_back(row); });
        std::inplace_merge(rows.begin(), rows.begin() + earlier, rows.end());
        rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    }
    return rows;
}

ParkedValues ParkedFields::copyOf(Row row) const {
    ParkedValues values;
    for (const ParkedColumn& column : columns_) {
        if (column.has(row)) {
            values.push_back({column.origin(), column.valueAt(row)});
        }
    }
    return values;
}

void ParkedFields::count(const std::function<void(std::string_view, std::size_t)>& visit) const {
    for (const ParkedColumn& column : columns_) {
        std::size_t values = column.size();
        if (column.origin()->isNested()) {
            values = 0;
            column.forEachRow([&](Row row) {
                values += valuesIn({column.origin(), column.valueAt(row)}).size();
            });
        }
        visit(column.origin()->name, values);
    }
}

bool ParkedFields::areClaimedBy(const Migration& migration) const {
    return std::ranges::any_of(
        columns_, [&](const ParkedColumn& column) { return migration.claims(column.origin()); });
}

bool ParkedFields::holdObjectOf(Row row, const Type& type) const {
    return std::ranges::any_of(columns_, [&](const ParkedColumn& column) {
        return column.has(row) && leadsToMissingSubclass(type, column.origin()->path);
    });
}

std::size_t ParkedFields::endOfRow(Row row) const {
    std::size_t end = columns_.size();
    while (end > 0 && !columns_[end - 1].has(row)) {
        --end;
    }
    return end;
}

void ParkedFields::add(Row row, ParkedValues values) {
    for (ParkedValue& parked : values) {
        add(row, parked);
    }
}

void ParkedFields::add(Row row, ParkedValue& parked) {
    for (std::size_t i = endOfRow(row); i < columns_.size(); ++i) {
        if (columns_[i].origin() == parked.origin && columns_[i].put(row, parked.value)) {
            return;
        }
    }
    for (const auto form :
         {ParkedColumn::bestFormFor(*parked.origin), ParkedColumn::Form::values}) {
        if (ParkedColumn made(parked.origin, form); made.put(row, parked.value)) {
            columns_.push_back(std::move(made));
            return;
        }
    }
}

void ParkedFields::copy(Row row, const ParkedFields& source, Row sourceRow) {
    std::size_t next = endOfRow(row);
    // NOLINTNEXTLINE(modernize-loop-convert): `source` may be this object, which may gain columns
    for (std::size_t i = 0, end = source.columns_.size(); i < end; ++i) {
        const ParkedColumn& from = source.columns_[i];
        if (!from.has(sourceRow)) {
            continue;
        }
        while (next < columns_.size() &&
               (columns_[next].origin() != from.origin() || columns_[next].form() != from.form())) {
            ++next;
        }
        if (next < columns_.size()) {
            columns_[next].copy(row, from, sourceRow);
        } else {
            ParkedColumn made(from.origin(), from.form());
            made.copy(row, from, sourceRow);
            columns_.push_back(std::move(made));
        }
        ++next;
    }
}

void ParkedFields::eraseValues(Row row) noexcept {
    bool hasEmptied = false;
    for (ParkedColumn& column : columns_) {
        column.erase(row);
        hasEmptied = hasEmptied || column.size() == 0;
    }
    if (hasEmptied) {
        std::erase_if(columns_, [](const ParkedColumn& column) { return column.size() == 0; });
    }
}

void ParkedFields::purge(std::string_view name) {
    std::erase_if(columns_, [&](const ParkedColumn& column) {
        return name.empty() || column.origin()->name == name;
    });
}

void ParkedFields::swap(Row first, Row second) {
    for (ParkedColumn& column : columns_) {
        if (column.has(first) != column.has(second)) {
            column.makeRoomAt(column.has(first) ? second : first);
        }
    }
    for (ParkedColumn& column : columns_) {
        column.swap(first, second);
    }
}

void ParkedFields::makeRoomAt(Row row) {
    for (ParkedColumn& column : columns_) {
        column.makeRoomAt(row);
    }
}

}  // namespace graft::host
