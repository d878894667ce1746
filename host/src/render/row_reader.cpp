#include "render/row_reader.hpp"

#include "base/text.hpp"
#include "storage/changed_rows.hpp"
#include "value/handle.hpp"

#include <algorithm>

namespace graft::host {
namespace {

std::string_view presentNameIn(const Catalog& catalog, std::string_view name) {
    const std::optional<TypeIndex> renamed = catalog.findRenamedType(name);
    return renamed ? catalog.type(*renamed).name : name;
}

/// It checks the steps that lead through structs. Whether the later steps lead anywhere depends on
/// the value.
std::optional<Error> mistakeInPath(const Type& type, std::string_view path) {
    for (const Type* part = &type; !path.empty() && isNamedStruct(*part);) {
        const std::string_view step = path.substr(0, path.find_first_of(".["));
        const Field* const field = findField(*part, step);
        if (field == nullptr) {
            return failure(GRAFT_ERROR_UNKNOWN_FIELD, part->name, " has no field \"", step, "\"",
                           suggestField(*part, step));
        }
        if (field->type->kind == Kind::transient) {
            return failure(GRAFT_ERROR_UNKNOWN_FIELD, part->name, ".", step,
                           " is transient, so only its plugin can reach it");
        }
        part = field->type.get();
        path.remove_prefix(std::min(step.size() + 1, path.size()));
    }
    return std::nullopt;
}

}  // namespace

std::shared_ptr<const RenderLayout> layoutFor(const RenderSelection& selection) {
    auto layout = std::make_shared<RenderLayout>();
    layout->words = layout->numbers = selection.numbers.size();
    layout->values = selection.values.size();
    for (const RenderSelection::Struct& each : selection.structs) {
        layout->structs.push_back({idOf(each.type), each.size, layout->words});
        layout->words += 1 + (each.size + sizeof(double) - 1) / sizeof(double);
    }
    return layout;
}

RowReader::RowReader(const Storage& storage, const RenderSelection& selection,
                     const RenderLayout& layout)
    : storage_(&storage), words_(layout.words), values_(layout.values) {
    types_.push_back(findRowType(selection.type));
    if (rowType() == noType) {
        return;
    }
    for (const RenderSelection::Field& field : selection.numbers) {
        numberFields_.push_back(bindNumber(field));
    }
    for (const RenderSelection::Field& field : selection.values) {
        valueFields_.push_back(bindValue(field));
    }
    for (std::size_t i = 0; i < selection.structs.size(); ++i) {
        bindStruct(selection.structs[i], layout.structs[i].firstWord);
    }
    cells_.resize(types_.size());
    sources_.resize(types_.size());
}

void RowReader::note(Error problem) {
    if (problem_) {
        problem_ = std::move(problem);
    }
}

TypeIndex RowReader::findRowType(std::string_view name) {
    const Catalog& catalog = storage_->catalog();
    name = presentNameIn(catalog, name);
    const std::optional<TypeIndex> type = catalog.findType(name);
    for (const Role role : {Role::component, Role::swarm, Role::resource}) {
        if (type && catalog.type(*type).is(role)) {
            role_ = role;
            return *type;
        }
    }
    note(catalog.usable(Role::component, name).error());
    return noType;
}

std::optional<RowReader::Source> RowReader::sourceFor(std::string_view name) {
    name = presentNameIn(storage_->catalog(), name);
    if (name == entryOf(0).name) {
        return 0;
    }
    if (role_ != Role::component) {
        note(failure(GRAFT_ERROR_INVALID_ARGUMENT, entryOf(0).name, " is a ", nameOf(role_),
                     ", so its rows have no ", name, "; give that a selection of its own"));
        return std::nullopt;
    }
    const Result<TypeIndex> type = storage_->catalog().usable(Role::component, name);
    if (!type) {
        note(type.error());
        return std::nullopt;
    }
    const auto source = static_cast<Source>(std::ranges::find(types_, *type) - types_.begin());
    if (source == types_.size()) {
        types_.push_back(*type);
    }
    return source;
}

const TypeEntry& RowReader::entryOf(Source source) const {
    return storage_->catalog().type(types_[source]);
}

RowReader::NumberField RowReader::bindNumber(const RenderSelection::Field& field) {
    const ValueField found = bindValue(field);
    if (found.type == nullptr) {
        return {};
    }
    const NumberReader reader(*found.type, found.path);
    if (!reader) {
        note(failure(GRAFT_ERROR_INVALID_ARGUMENT, "\"", field.path, "\" of ", field.type,
                     " is no number that lies in a struct; select it as a value"));
    }
    return {found.source, reader};
}

RowReader::ValueField RowReader::bindValue(const RenderSelection::Field& field) {
    const std::optional<Source> source = sourceFor(field.type);
    if (!source) {
        return {};
    }
    const Type& type = entryOf(*source).prototype->type();
    std::string path = followRenames(type, field.path);
    if (std::optional<Error> mistake = mistakeInPath(type, path)) {
        note(std::move(*mistake));
        return {};
    }
    return {*source, &type, std::move(path)};
}

void RowReader::bindStruct(const RenderSelection::Struct& wanted, std::size_t firstWord) {
    const std::optional<Source> source = sourceFor(wanted.type);
    if (!source) {
        return;
    }
    const TypeEntry& entry = entryOf(*source);
    const Type& type = entry.prototype->type();
    if (std::ranges::none_of(entry.users, &Description::linked)) {
        note(failure(GRAFT_ERROR_INVALID_ARGUMENT, "no linked plugin declares or uses ",
                     wanted.type, ", so its layout may not be the engine's; declare it in the ",
                     "engine's plugin, or select its fields as numbers and values"));
    } else if (!type.plain || type.holdsTransient) {
        note(failure(GRAFT_ERROR_INVALID_ARGUMENT, wanted.type,
                     " is more than plain data; select its fields as numbers and values"));
    } else if (type.size != wanted.size) {
        note(failure(GRAFT_ERROR_INVALID_ARGUMENT, wanted.type, " has ", type.size,
                     " bytes in the World, but ", wanted.size, " in the selection"));
    } else {
        StructField field{*source, firstWord, {}};
        forEachScalar(type, type, {}, [&](const Type& /*scalar*/, CopyRange range) {
            appendRange(field.ranges, range);
        });
        structFields_.push_back(std::move(field));
    }
}

void RowReader::readWords() {
    for (std::size_t i = 0; i < numberFields_.size(); ++i) {
        words_[i] = numberFields_[i].reader.read<double>(sources_[numberFields_[i].source]);
    }
    for (const StructField& field : structFields_) {
        const void* const source = sources_[field.source];
        words_[field.firstWord] = source != nullptr ? 1 : 0;
        for (const CopyRange& range : field.ranges) {
            void* const target = offsetBy(&words_[field.firstWord + 1], range.to);
            source != nullptr ? std::memcpy(target, offsetBy(source, range.from), range.size)
                              : std::memset(target, 0, range.size);
        }
    }
}

void RowReader::readValue(std::size_t place) {
    const ValueField& field = valueFields_[place];
    const void* const source = field.type != nullptr ? sources_[field.source] : nullptr;
    Result<Value> value = source != nullptr ? readPath(*field.type, source, field.path) : Value();
    // A path may lead to an element that only some lists have.
    if (!value && value.error().code != GRAFT_ERROR_UNKNOWN_FIELD) {
        note(value.error());
    }
    SharedValue& kept = values_[place];
    if (!value || value->isNull()) {
        kept.reset();
    } else if (!kept || !(*kept == *value)) {  // Neighbours often have the same.
        kept = std::make_shared<const Value>(std::move(*value));
    }
}

void RowReader::copyActor(GraftActor actor, Cell own, std::uint64_t since, RenderRowsEditor& rows) {
    for (Source source = 0; source < types_.size(); ++source) {
        cells_[source] = source == 0 ? own : storage_->find(actor, types_[source]);
        sources_[source] = cells_[source] ? cells_[source].value() : nullptr;
    }
    readWords();
    const std::uint32_t index = indexOf(actor);
    const RenderChunk* const old = values_.empty() ? nullptr : rows.find(index, actor);
    for (std::size_t place = 0; place < values_.size(); ++place) {
        const Cell cell = cells_[valueFields_[place].source];
        if (old != nullptr && cell && cell.column().tiles()[tileOf(cell.row())].changed < since &&
            !wasWritten(&cell.column(), tileOf(cell.row()), since)) {
            values_[place] = old->valuesAt(index)[place];
        } else {
            readValue(place);
        }
    }
    rows.set(index, actor, words_, values_);
}

void RowReader::copyValue(std::uint32_t index, const void* value, RenderRowsEditor& rows) {
    sources_.front() = value;
    readWords();
    for (std::size_t place = 0; place < values_.size(); ++place) {
        readValue(place);
    }
    rows.set(index, 0, words_, values_);
}

}  // namespace graft::host
