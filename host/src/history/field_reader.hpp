#pragma once

#include "history/former_spellings.hpp"
#include "storage/storage.hpp"

#include <graft/host/history.hpp>

namespace graft::host {

/// Reads one field in Worlds of any frame, and of any build that had it under an earlier name.
class FieldReader {
public:
    /// `present` has the builds by whose names the field is given.
    FieldReader(const Storage& present, const Timeline& timeline, const PastField& field);

    /// It is empty where the actor or the field is not there.
    struct Reading {
        Value value{};
        GraftActor actor = 0;
        Cell component{};
        std::string_view path{};
    };

    Reading find(const Storage& storage);
    Value read(const Storage& storage) { return find(storage).value; }
    /// The field's type in the running builds, or null; see `typeAtPath`.
    const Type* type() const { return type_; }
    /// Fails, as `World::get` would, if no `read` has found the field.
    Status checkFound() const { return wasFound_ ? Status() : failure_; }
    /// Such as "hero's game.Health.hp".
    const std::string& label() const { return label_; }

private:
    /// A handle, if the actor lives now. Another actor may have had its name.
    std::string actor_;
    std::vector<FieldSpelling> spellings_;
    std::string label_;
    const Type* type_ = nullptr;
    Status failure_;
    bool wasFound_ = false;
};

}  // namespace graft::host
