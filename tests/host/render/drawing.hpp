// A renderer's copy of a list, in a form that tests can compare.
#pragma once

#include <graft/host/json.hpp>
#include <graft/host/render_feed.hpp>

#include <cmath>
#include <map>
#include <string>

namespace graft::test {

/// By actor, or by index where there is none.
using Drawing = std::map<std::uint64_t, std::string>;

inline std::uint64_t drawingKey(const host::RenderRow& row) {
    return row.actor() != 0 ? row.actor() : row.index();
}

inline std::string drawnNumber(double number) {
    return (std::isnan(number) ? "none" : host::toJson(number)) + " ";
}

/// The numbers, and then the first `values` values.
inline std::string drawnRow(const host::RenderRow& row, std::size_t values) {
    std::string text;
    for (const double number : row.numbers()) {
        text += drawnNumber(number);
    }
    for (std::size_t place = 0; place < values; ++place) {
        text += host::toJson(row.value(place)) + " ";
    }
    return text;
}

/// `draw` makes the text of a row.
template <class Draw>
Drawing drawingOf(const host::RenderList& list, Draw draw) {
    Drawing drawing;
    for (const host::RenderRow row : list) {
        drawing[drawingKey(row)] = draw(row);
    }
    return drawing;
}

/// Returns false if some change does not fit the drawing, or changes nothing.
template <class Draw>
bool redraw(Drawing& drawing, const host::RenderChanges& changes, Draw draw) {
    bool isExact = true;
    for (const host::RenderRow& row : changes.removed()) {
        const auto old = drawing.extract(drawingKey(row));
        isExact = isExact && old && old.mapped() == draw(row);
    }
    for (const host::RenderRow& row : changes.added()) {
        isExact = drawing.emplace(drawingKey(row), draw(row)).second && isExact;
    }
    for (const host::RenderRow& row : changes.changed()) {
        isExact =
            isExact && drawing.contains(drawingKey(row)) && drawing[drawingKey(row)] != draw(row);
        drawing[drawingKey(row)] = draw(row);
    }
    return isExact;
}

}  // namespace graft::test
