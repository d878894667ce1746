#include "abi/argument_copier.hpp"

namespace graft::host {

const void* ArgumentCopier::copyValue(GraftId type, const void* value) {
    const auto& declared = call_.context().entry->declared;
    const auto found = declared.find(type);
    if (value == nullptr || found == declared.end()) {
        return value;  // The call will be refused before it reads the value.
    }
    const void* copy = commands_->keep(*found->second.layout, value);
    succeeded_ = succeeded_ && copy != nullptr;
    return copy;
}

const GraftSpawn* ArgumentCopier::operator()(const GraftSpawn* spawn) {
    GraftSpawn copy = readStruct(spawn);
    const AbiArray values(copy.values, copy.valueCount, copy.valueStride);
    boost::container::small_vector<GraftInitialValue, 8> copies;
    for (std::size_t i = 0; values.valid() && i < values.size(); ++i) {
        copies.push_back({sizeof(GraftInitialValue), values[i].type,
                          copyValue(values[i].type, values[i].value)});
    }
    copy.structSize = sizeof(copy);
    for (GraftText* text : {&copy.archetype, &copy.name, &copy.layer}) {
        *text = (*this)(*text);
    }
    copy.values = values.valid() ? commands_->keep(copies.data(), copies.size()) : nullptr;
    copy.valueStride = sizeof(GraftInitialValue);
    return spawn != nullptr ? commands_->keep(&copy, 1) : nullptr;
}

const GraftMessage* ArgumentCopier::operator()(const GraftMessage* message) {
    GraftMessage copy = readStruct(message);
    copy.structSize = sizeof(copy);
    copy.payload = copyValue(copy.type, copy.payload);
    copy.fields = nullptr;
    return commands_->keep(&copy, 1);
}

GraftActor* ArgumentCopier::operator()(GraftActor* result) {
    if (result != nullptr) {
        *result = 0;
    }
    return nullptr;
}

}  // namespace graft::host
