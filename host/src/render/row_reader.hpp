#pragma once

#include "render/render_rows.hpp"
#include "storage/storage.hpp"
#include "types/number_reader.hpp"
#include "types/plain_copy.hpp"

#include <graft/host/render_feed.hpp>

namespace graft::host {

std::shared_ptr<const RenderLayout> layoutFor(const RenderSelection& selection);

/// Copies the fields of a selection into rows. It lasts only while the World stays as it is.
class RowReader {
public:
    RowReader(const Storage& storage, const RenderSelection& selection, const RenderLayout& layout);

    /// The type that gives the rows, or `noType`; and which of the three it is.
    TypeIndex rowType() const { return types_.front(); }
    Role role() const { return role_; }
    /// All that it reads, each once.
    std::span<const TypeIndex> types() const { return types_; }

    /// `own` is the actor's value of `rowType`. A value that has not been written at version
    /// `since` or later is taken from the row that the actor has.
    void copyActor(GraftActor actor, Cell own, std::uint64_t since, RenderRowsEditor& rows);
    /// For a row of a swarm, or a resource.
    void copyValue(std::uint32_t index, const void* value, RenderRowsEditor& rows);

    /// The first thing that it could not read.
    const Status& problem() const { return problem_; }

private:
    /// A place in `types_`.
    using Source = std::size_t;

    struct NumberField {
        Source source = 0;
        NumberReader reader;
    };
    struct ValueField {
        Source source = 0;
        /// Null if it cannot be read.
        const Type* type = nullptr;
        std::string path;
    };
    struct StructField {
        Source source;
        std::size_t firstWord;
        /// All but the padding, whose bytes would pass for changes.
        std::vector<CopyRange> ranges;
    };

    void note(Error problem);
    TypeIndex findRowType(std::string_view name);
    /// Nothing, with a problem noted, if the rows cannot have that type.
    std::optional<Source> sourceFor(std::string_view name);
    const TypeEntry& entryOf(Source source) const;
    NumberField bindNumber(const RenderSelection::Field& field);
    ValueField bindValue(const RenderSelection::Field& field);
    void bindStruct(const RenderSelection::Struct& wanted, std::size_t firstWord);

    /// These two read `sources_`.
    void readWords();
    void readValue(std::size_t place);

    const Storage* storage_;
    Status problem_;
    Role role_ = Role::component;
    std::vector<TypeIndex> types_;
    std::vector<NumberField> numberFields_;
    std::vector<ValueField> valueFields_;
    std::vector<StructField> structFields_;

    /// The row that is being read. The first two are by Source.
    std::vector<Cell> cells_;
    std::vector<const void*> sources_;
    std::vector<double> words_;
    std::vector<SharedValue> values_;
};

}  // namespace graft::host
