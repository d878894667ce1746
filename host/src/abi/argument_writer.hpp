#pragma once

#include "abi/call.hpp"

#include <graft/abi/plugin.h>

#include <map>
#include <span>

namespace graft::host {

/// An argument of `host::World` that names a type. A replay follows the type's renames.
struct TypeName {
    std::string_view name;
};

/// A path in the type that comes right before it. A replay follows the renames of its fields.
struct PathInType {
    std::string_view text;
};

/// The text of each scene, by its id.
using SceneTexts = std::map<std::uint64_t, std::string_view>;

/// The inputs that a visitor made. See VisitJournal.
struct VisitInputs {
    std::span<const Value> values;
};

struct InputName {
    std::string_view name;
    /// Whether the name of the calling plugin comes before the arguments.
    bool hasCaller = false;
};

/// Writes a call as an input of the journal: its name, then its arguments. Types go by name and
/// values by field, so that another build can make the call again.
class ArgumentWriter {
public:
    ArgumentWriter(Call call, InputName name);

    /// Gives the input to the journal, once the call has ended.
    void finish(Journal& journal, GraftStatus status);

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
    /// A result, which is written as null.
    void operator()(std::uint64_t* /*result*/) { input_.emplace_back(); }

    // The arguments of `host::World`.
    void operator()(bool flag) { input_.emplace_back(flag); }
    void operator()(Value::Handle actor) { input_.emplace_back(actor); }
    void operator()(std::string_view text) { input_.emplace_back(std::string(text)); }
    void operator()(TypeName type) { (*this)(type.name); }
    void operator()(PathInType path) { (*this)(path.text); }
    void operator()(const Value& value) { input_.push_back(value); }
    void operator()(VisitInputs inputs);
    void operator()(const std::vector<GraftActor>& actors);
    void operator()(const std::vector<SceneChild>& children) {
        input_.push_back(writeSceneChildren(children));
    }
    void operator()(const Spawn& spawn);
    void operator()(const Scenes::Scene& scene);
    void operator()(const SceneTexts& texts);
    /// A last argument that is always null is left out.
    void operator()(std::nullptr_t) {}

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
    bool spawns_ = false;
    bool visits_ = false;
};

/// Gives what `run()` does. If the call is to be recorded, the journal gets `name` and `args`.
template <class Run, class... Args>
auto journaled(Call call, InputName name, Run run, const Args&... args) -> decltype(run()) {
    Journal* const journal = call.journal();
    if (journal == nullptr) {
        return run();
    }
    journal->beforeInput();
    ArgumentWriter write(call, name);
    (write(args), ...);
    auto outcome = run();
    if constexpr (std::is_same_v<decltype(outcome), GraftStatus>) {
        write.finish(*journal, outcome);
    } else {
        write.finish(*journal, outcome ? GraftStatus{GRAFT_OK} : outcome.error().code);
    }
    return outcome;
}

}  // namespace graft::host
