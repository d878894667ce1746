#pragma once

#include "support/shapes.hpp"

#include <graft/host/value.hpp>

#include <string>

namespace graft::test {

/// Makes up types, edits of them, and values. Its choices are RapidCheck's, so that they shrink.
class Inventor {
public:
    Shape component();
    /// One in which most fields hold structs, in arrays, lists, maps, optionals and variants.
    Shape nestedComponent();
    /// What a programmer might make of it in one build.
    Shape edited(Shape shape);
    /// The same with some fields and subclasses commented out, at any depth.
    static Shape pruned(Shape shape);
    host::Value valueOf(const Shape& shape);

    /// From zero, which is the simplest choice.
    static std::size_t below(std::size_t count);

private:
    Shape any(int depth);
    Shape rarer(int depth);
    Shape leaf();
    Shape number();
    Shape enumeration(const std::string& kind);
    Shape structure(int depth);
    Shape field(int depth);
    Shape retyped(const Shape& shape);
    void editMembers(Shape& shape);
    void editFields(Shape& shape);
    void editAlternatives(Shape& shape);
    void editContainer(Shape& shape);
    void editPlaces(Shape& shape);
    static void swapForKin(Shape& shape);
    host::Value structValue(const Shape& shape);
    host::Value containerValue(const Shape& shape);

    std::string fresh(const std::string& stem) { return stem + std::to_string(++names_); }

    int names_ = 0;
    bool favoursStructs_ = false;
    /// The plugin has room for only so many types.
    int budget_ = 40;
    /// The structs whose values are being made.
    std::vector<const Shape*> enclosing_;
};

}  // namespace graft::test
