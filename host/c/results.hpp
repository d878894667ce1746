// Where an entry puts what it gives. Make each first: it checks and clears the caller's place
// before anything is changed.
#pragma once

#include "arguments.hpp"

#include <graft/host/report.hpp>

namespace graft::c {

/// For a number or a handle.
template <class T>
T& cleared(T* place, std::string_view name) {
    return required(place, name) = T{};
}

/// A text that the caller frees.
class TextResult {
public:
    /// For a place that may be null.
    explicit TextResult(char** place);
    TextResult(char** place, std::string_view name) : place_(&cleared(place, name)) {}

    void give(std::string_view text) const;
    void giveJson(const host::Value& value) const;

    /// Gives the report unless it is empty, and then its status, or fails with its refusals.
    GraftStatus giveReport(const host::Report& report) const;

private:
    char** place_;
};

/// A growable struct, which is filled as far as its `structSize` says.
template <class Struct>
class StructResult {
public:
    StructResult(Struct* place, std::string_view name)
        : place_(&required(place, name)), size_(sharedSizeOf(place, name)) {
        give({});
    }

    void give(Struct value) const {
        std::memcpy(&value.structSize, place_, sizeof(value.structSize));
        std::memcpy(place_, &value, size_);
    }

private:
    Struct* place_;
    std::size_t size_;
};

GraftHostEvents eventsOf(const host::FlowEvents& events);

}  // namespace graft::c
