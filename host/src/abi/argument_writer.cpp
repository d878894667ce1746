#include "abi/argument_writer.hpp"

#include "abi/datum.hpp"
#include "events/event_values.hpp"
#include "types/encode.hpp"

#include <graft/host/paths.hpp>

namespace graft::host {

ArgumentWriter::ArgumentWriter(Call call, InputName name)
    : call_(call), input_{std::string(name.name)} {
    if (name.hasCaller) {
        input_.emplace_back(call.context().build->description->name);
    }
}

void ArgumentWriter::finish(Journal& journal, GraftStatus status) {
    // A spawn that is refused for its components has used up a handle. A replay has to use it up
    // too, or the handles in later inputs would be stale.
    if (spawns_ && (status == GRAFT_ERROR_MISSING_REQUIREMENT || status == GRAFT_ERROR_EMBEDDED ||
                    status == GRAFT_ERROR_OVER_LIMIT)) {
        input_.emplace_back(Value::Object{{"refused", status}});
        status = GRAFT_OK;
    }
    // If one input of a visit fails, the others have still changed the World.
    journal.afterInput(std::move(input_), visits_ ? GRAFT_OK : status);
}

Value ArgumentWriter::nameOf(GraftId type) const {
    const Catalog& catalog = call_.storage().catalog();
    const std::optional<TypeIndex> index = catalog.findType(type);
    return index ? Value(catalog.type(*index).name) : Value(type);
}

// Handles and ids are both 64 bits. A handle that is taken for an id is still read back unchanged.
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
    spawns_ = true;
    const GraftSpawn desc = readStruct(spawn);
    input_.emplace_back(
        Value::Object{{"archetype", std::string(view(desc.archetype))},
                      {"name", std::string(view(desc.name))},
                      {"layer", std::string(view(desc.layer))},
                      {"inactive", desc.inactive},
                      {"start", desc.start},
                      {"values", describe(desc.values, desc.valueCount, desc.valueStride)}});
    setIfAny(input_.back(), "beside", desc.beside);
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

void ArgumentWriter::operator()(VisitInputs inputs) {
    visits_ = true;
    input_.insert(input_.end(), inputs.values.begin(), inputs.values.end());
}

void ArgumentWriter::operator()(const std::vector<GraftActor>& actors) {
    Value::List handles;
    for (const GraftActor actor : actors) {
        handles.emplace_back(Value::Handle{actor});
    }
    input_.emplace_back(std::move(handles));
}

void ArgumentWriter::operator()(const Spawn& spawn) {
    spawns_ = true;
    input_.insert(input_.end(),
                  {std::string(spawn.archetype), std::string(spawn.name), std::string(spawn.layer),
                   spawn.active, static_cast<GraftStartPolicy>(spawn.start)});
    if (spawn.beside) {
        input_.emplace_back(Value::Handle{spawn.beside.handle()});
    }
}

void ArgumentWriter::operator()(const Scenes::Scene& scene) {
    input_.insert(input_.end(),
                  {scene.source, *scene.text, scene.strict, utf8Of(scene.file), scene.name});
}

void ArgumentWriter::operator()(const SceneTexts& texts) {
    Value::List list;
    for (const auto& [id, text] : texts) {
        list.emplace_back(Value::Object{{"id", id}, {"text", std::string(text)}});
    }
    input_.emplace_back(std::move(list));
}

}  // namespace graft::host
