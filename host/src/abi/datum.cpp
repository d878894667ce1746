#include "abi/datum.hpp"

#include "base/text.hpp"
#include "types/abi_struct.hpp"
#include "value/document.hpp"

#include <graft/host/json.hpp>

namespace graft::host {
namespace {

Result<Value> valueAt(const GraftDatum& datum, std::size_t level);

Result<Value> itemsOf(const GraftDatum& datum, std::size_t level) {
    if (level >= Document::mostLevels) {
        return failure(GRAFT_ERROR_OVER_LIMIT, "a datum nests deeper than ", Document::mostLevels,
                       " levels");
    }
    if (datum.itemCount != 0 && datum.items == nullptr) {
        return failure(GRAFT_ERROR_INVALID_ARGUMENT, "a datum's items are null");
    }
    const AbiArray items(datum.items, datum.itemCount, datum.itemStride);
    Value::List elements;
    Value::Object members;
    for (std::size_t i = 0; i < items.size(); ++i) {
        Result<Value> item = valueAt(items[i], level + 1);
        if (!item) {
            return item;
        }
        if (datum.kind == GRAFT_DATUM_LIST) {
            elements.push_back(std::move(*item));
        } else {
            members.push_back({std::string(view(items[i].name)), std::move(*item)});
        }
    }
    return datum.kind == GRAFT_DATUM_LIST ? Value(std::move(elements)) : Value(std::move(members));
}

Result<Value> valueAt(const GraftDatum& datum, std::size_t level) {
    switch (datum.kind) {
        case GRAFT_DATUM_NULL:
            return Value();
        case GRAFT_DATUM_BOOL:
            return Value(datum.integer != 0);
        case GRAFT_DATUM_INTEGER:
            return Value(datum.integer);
        case GRAFT_DATUM_REAL:
            return Value(datum.real);
        case GRAFT_DATUM_TEXT:
            return Value(std::string(view(datum.text)));
        case GRAFT_DATUM_ACTOR:
            return Value(Value::Handle{datum.actor});
        case GRAFT_DATUM_JSON:
            return parseJson(view(datum.text));
        case GRAFT_DATUM_LIST:
        case GRAFT_DATUM_OBJECT:
            return itemsOf(datum, level);
        default:
            return failure(GRAFT_ERROR_INVALID_ARGUMENT, "there is no kind of datum ", datum.kind);
    }
}

GraftDatum datumOf(GraftDatumKind kind) {
    GraftDatum datum{};
    datum.structSize = sizeof(datum);
    datum.kind = kind;
    return datum;
}

}  // namespace

Result<Value> valueOf(const GraftDatum* datum) {
    return datum != nullptr ? valueAt(readStruct(datum), 0)
                            : failure(GRAFT_ERROR_INVALID_ARGUMENT, "the argument datum is null");
}

const GraftDatum& DatumTree::hold(Value value, bool asJson) {
    value_ = std::move(value);
    items_.clear();
    texts_.clear();
    root_ = asJson ? describeAsJson(value_) : describe(value_);
    return root_;
}

GraftDatum DatumTree::describeAsJson(const Value& value) {
    GraftDatum datum = datumOf(GRAFT_DATUM_JSON);
    datum.text = abiText(texts_.emplace_back(toJson(value)));
    return datum;
}

GraftDatum DatumTree::describeItems(GraftDatumKind kind, std::size_t count, GraftDatum*& items) {
    GraftDatum datum = datumOf(kind);
    datum.items = items = items_.emplace_back(count).data();
    datum.itemCount = static_cast<std::uint32_t>(count);
    datum.itemStride = sizeof(GraftDatum);
    return datum;
}

GraftDatum DatumTree::describe(const Value& value) {
    GraftDatum datum = datumOf(GRAFT_DATUM_NULL);
    GraftDatum* item = nullptr;
    const auto fill = [&]<class T>(const T& content) {
        if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, std::int64_t>) {
            datum.kind = std::is_same_v<T, bool> ? GRAFT_DATUM_BOOL : GRAFT_DATUM_INTEGER;
            datum.integer = static_cast<std::int64_t>(content);
        } else if constexpr (std::is_floating_point_v<T>) {
            datum.kind = GRAFT_DATUM_REAL;
            datum.real = content;
        } else if constexpr (std::is_same_v<T, Value::Handle>) {
            datum.kind = GRAFT_DATUM_ACTOR;
            datum.actor = content.actor;
        } else if constexpr (std::is_same_v<T, std::string>) {
            datum.kind = GRAFT_DATUM_TEXT;
            datum.text = abiText(content);
        } else if constexpr (std::is_same_v<T, std::uint64_t>) {
            datum = describeAsJson(value);
        }
    };
    if (const auto* elements = value.as<Value::List>()) {
        datum = describeItems(GRAFT_DATUM_LIST, elements->size(), item);
        for (const Value& element : *elements) {
            *item++ = describe(element);
        }
    } else if (const auto* members = value.as<Value::Object>()) {
        datum = describeItems(GRAFT_DATUM_OBJECT, members->size(), item);
        for (const Value::Member& member : *members) {
            *item = describe(member.value);
            item++->name = abiText(member.name);
        }
    } else {
        std::visit(fill, value.data());
    }
    return datum;
}

}  // namespace graft::host
