#include "bridge/argument_writer.hpp"

#include "bridge/datum.hpp"
#include "persist/contact_values.hpp"
#include "schema/abi_struct.hpp"
#include "schema/encode.hpp"

namespace graft::host {

Value ArgumentWriter::nameOf(GraftId type) const {
    const Catalog& catalog = call_.storage().catalog();
    const std::optional<TypeIndex> index = catalog.findType(type);
    return index ? Value(catalog.type(*index).name) : Value(type);
}

// Handles and ids are both 64 bits. One that is taken for the other still comes back as it was.
void ArgumentWriter::operator()(std::uint64_t number) {
    previous_ = number;
    input_.push_back(list_ != nullptr ? Value::List(list_, list_ + number) : nameOf(number));
}

void ArgumentWriter::operator()(GraftVec3 vector) {
    input_.push_back(toValue(vector));
}

void ArgumentWriter::operator()(const GraftActor* list) {
    list_ = list;
    input_.emplace_back();
}

Value ArgumentWriter::describe(GraftId type, const void* value) const {
    const auto& declared = call_.context().entry->declared;
    const auto found = declared.find(type);
    Result<Value> encoded = value != nullptr && found != declared.end()
                                ? encode(*found->second.layout, value)
                                : Value();
    return encoded ? std::move(*encoded) : Value();
}

Value ArgumentWriter::describe(const GraftInitialValue* values, std::uint32_t count,
                               std::uint32_t stride) const {
    const AbiArray array(values, count, stride);
    Value::List list;
    for (std::size_t i = 0; array.valid() && i < array.size(); ++i) {
        list.emplace_back(Value::Object{{"type", nameOf(array[i].type)},
                                        {"value", describe(array[i].type, array[i].value)}});
    }
    return list;
}

void ArgumentWriter::operator()(const GraftSpawn* spawn) {
    const GraftSpawn desc = readStruct(spawn);
    input_.emplace_back(
        Value::Object{{"archetype", std::string(view(desc.archetype))},
                      {"name", std::string(view(desc.name))},
                      {"layer", std::string(view(desc.layer))},
                      {"inactive", desc.inactive},
                      {"start", desc.start},
                      {"values", describe(desc.values, desc.valueCount, desc.valueStride)}});
}

void ArgumentWriter::operator()(const GraftPoolDesc* pool) {
    const GraftPoolDesc desc = readStruct(pool);
    input_.emplace_back(
        Value::Object{{"name", std::string(view(desc.name))},
                      {"archetype", std::string(view(desc.archetype))},
                      {"size", desc.size},
                      {"grows", desc.grows},
                      {"values", describe(desc.values, desc.valueCount, desc.valueStride)}});
}

void ArgumentWriter::operator()(const GraftMessage* message) {
    const GraftMessage desc = readStruct(message);
    input_.emplace_back(Value::Object{{"type", nameOf(desc.type)},
                                      {"value", describe(desc.type, desc.payload)},
                                      {"fields", describe(desc.fields)},
                                      {"sender", desc.sender},
                                      {"peer", desc.peer}});
}

void ArgumentWriter::operator()(const GraftContact* contact) {
    input_.push_back(toValue(readStruct(contact)));
}

Value ArgumentWriter::describe(const GraftDatum* datum) {
    Result<Value> value = valueOf(datum);
    return value ? std::move(*value) : Value();
}

}  // namespace graft::host
