#pragma once

#include "bridge/call.hpp"

#include <graft/abi/plugin.h>

namespace graft::host {

/// Describes the arguments of a call, in their order. Types go by name and values by field, so that
/// another build can make the call again.
class ArgumentWriter {
public:
    ArgumentWriter(Call call, std::string_view name)
        : call_(call), input_{std::string(name), call.context().build->description->name} {}

    Value finish() { return std::move(input_); }

    void operator()(std::uint32_t number) { input_.emplace_back(number); }
    void operator()(std::uint64_t number);
    void operator()(double number) { input_.emplace_back(number); }
    void operator()(GraftText text) { input_.emplace_back(std::string(view(text))); }
    void operator()(GraftVec3 vector);
    /// In every entry, a value comes right after the id of its type, and a list before its length.
    void operator()(const void* value) { input_.push_back(describe(previous_, value)); }
    void operator()(const GraftActor* list);
    void operator()(const GraftSpawn* spawn);
    void operator()(const GraftPoolDesc* pool);
    void operator()(const GraftMessage* message);
    void operator()(const GraftContact* contact);
    void operator()(const GraftDatum* datum) { input_.push_back(describe(datum)); }
    /// What the call gives back, and the like.
    template <class Other>
    void operator()(Other* /*unrecorded*/) {
        input_.emplace_back();
    }

private:
    Value nameOf(GraftId type) const;
    static Value describe(const GraftDatum* datum);
    Value describe(GraftId type, const void* value) const;
    Value describe(const GraftInitialValue* values, std::uint32_t count,
                   std::uint32_t stride) const;

    Call call_;
    Value::List input_;
    std::uint64_t previous_ = 0;
    const GraftActor* list_ = nullptr;
};

}  // namespace graft::host
