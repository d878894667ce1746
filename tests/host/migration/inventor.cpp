#include "host/migration/inventor.hpp"

#include "host/migration/model.hpp"

#include <rapidcheck.h>

#include <algorithm>

namespace graft::test {
namespace {

using host::Value;

bool oneIn(std::size_t count) {
    return Inventor::below(count) == count - 1;
}

template <class Items>
auto pickFrom(const Items& items) {
    return *(std::begin(items) + static_cast<std::ptrdiff_t>(Inventor::below(std::size(items))));
}

template <class Item>
void turn(std::vector<Item>& items) {
    std::rotate(items.begin(),
                items.begin() + static_cast<std::ptrdiff_t>(Inventor::below(items.size())),
                items.end());
}

void renumber(Shape& shape) {
    const std::size_t first = Inventor::below(3);
    for (std::size_t i = 0; i < shape.members.size(); ++i) {
        shape.members[i].value = shape.kind == "flags" ? 1U << (first + i) : first + i;
    }
}

bool canBeNull(const Shape& shape) {
    return model::isNullable(shape) || (shape.kind == "codec" && canBeNull(shape.parts[0]));
}

std::uint32_t anyUnit() {
    return pickFrom(std::array{1000U, 1U, 60'000U});
}

void renameSelf(Shape& shape, const std::string& from, const std::string& to) {
    shape.name = shape.name == from ? to : shape.name;
    for (Shape& part : shape.parts) {
        renameSelf(part, from, to);
    }
}

}  // namespace

std::size_t Inventor::below(std::size_t count) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, count));
}

Shape Inventor::component() {
    Shape shape = structure(3);
    renameSelf(shape, std::string(shape.name), "s.Data");
    return shape;
}

Shape Inventor::nestedComponent() {
    favoursStructs_ = true;
    budget_ = 16;
    return component();
}

Shape Inventor::number() {
    const std::string kind =
        pickFrom(std::array{"int32", "int8", "int16", "int64", "uint8", "uint16", "uint32",
                            "uint64", "float", "double", "double", "bool"});
    return {.kind = kind, .number = static_cast<std::uint32_t>(below(kind == "bool" ? 2 : 4))};
}

Shape Inventor::enumeration(const std::string& kind) {
    Shape shape{.kind = kind,
                .number = pickFrom(std::array{4U, 1U, 8U}),
                .members = {{"red"}, {"green"}, {"blue"}}};
    renumber(shape);
    return shape;
}

Shape Inventor::leaf() {
    const std::string kind = pickFrom(std::array{"", "", "", "", "string", "enum", "actor"});
    if (kind.empty()) {
        return number();
    }
    return kind == "enum" ? enumeration(kind) : Shape{kind};
}

Shape Inventor::rarer(int depth) {
    const std::string kind =
        pickFrom(std::array{"duration", "duration", "set", "linked", "multimap", "pointer", "tuple",
                            "family", "list", "map"});
    if (kind == "duration") {
        return {.kind = pickFrom(std::array{"int64", "int32", "uint16"}),
                .number = 2,
                .unit = anyUnit()};
    }
    if (kind == "set") {
        return {.kind = kind, .parts = {leaf()}};
    }
    if (kind == "tuple") {
        Shape shape{.kind = kind, .name = kind, .parts = {leaf(), any(depth - 1)}};
        shape.parts[0].field = "first";
        shape.parts[1].field = "second";
        return shape;
    }
    const bool holdsObjects = kind == "family" || kind == "list" || kind == "map";
    budget_ -= holdsObjects ? 2 : 0;
    Shape element = holdsObjects ? Shape{.kind = "family",
                                         .name = fresh("s.Base"),
                                         .parts = {structure(depth - 1), structure(0)}}
                                 : any(depth - 1);
    if (kind == "family" || (kind == "pointer" && canBeNull(element))) {
        return element;
    }
    if (kind.ends_with("map")) {
        return {.kind = kind, .parts = {Shape{"int32"}, element}};
    }
    return {.kind = kind, .parts = std::vector{element}};
}

Shape Inventor::any(int depth) {
    if (!favoursStructs_ && depth > 0 && budget_ > 0 && oneIn(3)) {
        --budget_;
        return rarer(depth);
    }
    const std::string kind =
        depth == 0 || --budget_ < 0
            ? ""
            : pickFrom(std::array{"", "", "", "flags", "struct", "struct", "array", "list",
                                  "optional", "map", "variant", "codec"});
    if (kind.empty() || kind == "flags") {
        return kind.empty() ? leaf() : enumeration(kind);
    }
    if (kind == "struct") {
        return structure(depth - 1);
    }
    if (kind == "variant") {
        return {.kind = kind, .parts = {number(), structure(depth - 1), {"string"}}};
    }
    const bool holdsStruct = favoursStructs_ && !oneIn(4);
    Shape shape{
        .kind = kind, .number = 2, .parts = {holdsStruct ? structure(depth - 1) : any(depth - 1)}};
    if (kind == "map") {
        shape.parts.insert(shape.parts.begin(), pickFrom(std::array{Shape{"string"}, Shape{"int32"},
                                                                    enumeration("enum")}));
    }
    return kind == "optional" && canBeNull(shape.parts[0]) ? shape.parts[0] : shape;
}

Shape Inventor::field(int depth) {
    Shape shape = oneIn(15) ? Shape{"transient"} : any(depth);
    shape.field = fresh("f");
    shape.tunable = oneIn(3);
    return shape;
}

Shape Inventor::structure(int depth) {
    Shape shape{.kind = "struct", .name = fresh("s.S"), .parts = {leaf()}};
    shape.parts[0].field = fresh("f");
    for (std::size_t count = below(depth == 3 ? 6 : 3); count > 0; --count) {
        shape.parts.push_back(field(depth));
    }
    if (!favoursStructs_ && oneIn(6)) {
        shape.parts.push_back({.kind = pickFrom(std::array{"pointer", "list"}),
                               .parts = {{"self", shape.name}},
                               .field = fresh("f")});
    }
    return shape;
}

/// The same field, with another type.
Shape Inventor::retyped(const Shape& shape) {
    const std::string how = pickFrom(std::array{"leaf", "leaf", "optional", "codec", "unwrap"});
    Shape next = model::isNumber(shape) && !oneIn(4) ? number() : leaf();
    if (how == "unwrap" && (shape.kind == "optional" || shape.kind == "codec")) {
        next = shape.parts[0];
    } else if (how == "codec" || (how == "optional" && !canBeNull(shape))) {
        next = {.kind = how, .parts = {shape}};
    }
    next.field = shape.field;
    next.former = shape.former;
    next.tunable = shape.tunable;
    return next;
}

void Inventor::editMembers(Shape& shape) {
    turn(shape.members);
    if (oneIn(3)) {
        shape.members.pop_back();
    }
    if (oneIn(3)) {
        shape.members.push_back({"violet"});
    }
    shape.number = pickFrom(std::array{shape.number, 1U, 2U});
    renumber(shape);
}

void Inventor::editFields(Shape& shape) {
    for (Shape& part : shape.parts) {
        part = edited(part);
        part = part.kind != "transient" && oneIn(7) ? retyped(part) : part;
        if (oneIn(6)) {
            const std::string before = std::exchange(part.field, fresh("g"));
            part.former = oneIn(3) ? "-" : before;
        }
    }
    turn(shape.parts);
    if (shape.parts.size() > 1 && oneIn(4)) {
        shape.parts.pop_back();
    }
    // No struct is left without stored fields: it would look like an empty map.
    if (oneIn(4) || std::ranges::all_of(
                        shape.parts, [](const Shape& part) { return part.kind == "transient"; })) {
        shape.parts.push_back(leaf());
        shape.parts.back().field = fresh("h");
    }
}

void Inventor::editAlternatives(Shape& shape) {
    shape.parts[0] = oneIn(3) ? number() : shape.parts[0];
    shape.parts[1] = edited(shape.parts[1]);
    if (oneIn(3)) {
        turn(shape.parts);
    }
    if (oneIn(5)) {
        shape.parts.pop_back();
    }
}

void Inventor::editContainer(Shape& shape) {
    Shape& element = shape.parts.back();
    element = edited(element);
    element = element.parts.empty() && oneIn(5) ? leaf() : element;
    if (shape.kind.ends_with("map")) {
        Shape& key = shape.parts.front();
        key = key.kind == "int32" ? Shape{pickFrom(std::array{"int32", "int64", "int8"})}
                                  : edited(key);
    } else if ((shape.kind == "array" || shape.kind == "list") && element.kind != "self" &&
               oneIn(2)) {
        shape.kind = pickFrom(std::array{"array", "array", "list"});
        shape.number = pickFrom(std::array{3U, 1U, 2U});
    }
    if (oneIn(3)) {
        swapForKin(shape);
    }
}

void Inventor::swapForKin(Shape& shape) {
    const Shape& element = shape.parts.back();
    const bool canBeKey = element.parts.empty() && element.kind != "self";
    if (shape.kind.ends_with("map")) {
        shape.kind = shape.kind == "map" ? "multimap" : "map";
    } else if (model::isNullable(shape) && element.kind != "self") {
        shape.kind = shape.kind == "pointer" ? "optional" : "pointer";
    } else if (model::isSequence(shape)) {
        shape.kind = pickFrom(std::array{"list", "linked", canBeKey ? "set" : "list"});
    }
}

/// Of a tuple or a family.
void Inventor::editPlaces(Shape& shape) {
    for (Shape& part : shape.parts) {
        part = edited(part);
    }
    if (shape.kind == "family") {
        turn(shape.parts);
    }
    if (oneIn(3)) {
        shape.parts.pop_back();
    }
}

Shape Inventor::pruned(Shape shape) {
    for (Shape& part : shape.parts) {
        part = pruned(part);
    }
    // The first field stays: a struct with none would look like an empty map.
    if ((shape.kind == "struct" || shape.kind == "family") && shape.parts.size() > 1 && oneIn(2)) {
        shape.parts.erase(shape.parts.begin() + 1 +
                          static_cast<std::ptrdiff_t>(below(shape.parts.size() - 1)));
    }
    return shape;
}

Shape Inventor::edited(Shape shape) {
    if (shape.kind == "struct") {
        editFields(shape);
    } else if (shape.kind == "variant") {
        editAlternatives(shape);
    } else if (shape.kind == "tuple" || shape.kind == "family") {
        editPlaces(shape);
    } else if (shape.unit != 0) {
        shape.unit = anyUnit();
    } else if (!shape.parts.empty()) {
        editContainer(shape);
    } else if (!shape.members.empty() && oneIn(2)) {
        editMembers(shape);
    } else if (model::isNumber(shape) && oneIn(2)) {
        shape.number = static_cast<std::uint32_t>(below(2));
    }
    return shape;
}

Value Inventor::valueOf(const Shape& shape) {
    if (shape.kind == "self") {
        return valueOf(**std::ranges::find(enclosing_, shape.name, &Shape::name));
    }
    constexpr std::size_t deepest = 4;
    if (enclosing_.size() > deepest || oneIn(5)) {
        return model::defaultOf(shape);
    }
    if (model::isNumber(shape)) {
        const long double wanted =
            pickFrom(std::array<long double, 16>{1, 0, 2, 3, 7, 100, -1, 128, -129, 65536, 16777217,
                                                 0x1p63L + 1, -0x1p63L, 0.5, 0.1, 1e300});
        return model::exactly(shape, wanted).value_or(model::defaultOf(shape));
    }
    if (shape.kind == "enum") {
        return pickFrom(shape.members).name;
    }
    if (shape.kind == "flags") {
        return pickFrom(
            std::array{Value::List{}, Value::List{"green"}, Value::List{"blue", "red"}});
    }
    if (shape.kind == "string") {
        return pickFrom(std::array{"red", "", "a text too long for a small string"});
    }
    return shape.kind == "actor" ? Value::Handle{(std::uint64_t{1} << 32U) + below(3)}
                                 : containerValue(shape);
}

Value Inventor::structValue(const Shape& shape) {
    Value object = Value::Object{};
    enclosing_.push_back(&shape);
    for (const Shape& part : shape.parts) {
        if (part.kind != "transient") {
            object.set(part.field, valueOf(part));
        }
    }
    enclosing_.pop_back();
    return object;
}

Value Inventor::containerValue(const Shape& shape) {
    if (shape.kind == "variant" || shape.kind == "family") {
        const Shape held = pickFrom(shape.parts);
        return Value::Object{{model::labelOf(held), valueOf(held)}};
    }
    if (shape.kind == "codec" || model::isNullable(shape)) {
        return valueOf(shape.parts[0]);
    }
    if (shape.kind == "struct" || shape.kind == "tuple") {
        return structValue(shape);
    }
    const bool isMap = shape.kind.ends_with("map");
    Value::List elements;
    std::set<Value> keys;
    for (std::size_t count = shape.kind == "array" ? shape.number : below(4); count > 0; --count) {
        const Value first = valueOf(shape.parts[0]);
        if ((shape.kind != "map" && shape.kind != "set") || keys.insert(first).second) {
            elements.push_back(isMap ? Value(Value::List{first, valueOf(shape.parts[1])}) : first);
        }
    }
    return model::containerOf(shape, elements).value();
}

}  // namespace graft::test
