#pragma once

#include "invoke/context.hpp"
#include "types/abi_struct.hpp"
#include "world/world_state.hpp"

#include <boost/container/small_vector.hpp>

namespace graft::host {

using InitialValues = boost::container::small_vector<InitialValue, 8>;

/// One call into a World: who makes it, and the checks that the functions of all tables share.
class Call {
public:
    explicit Call(Context& context) : context_(&context) {}

    Context& context() const { return *context_; }
    Storage& storage() const { return world().storage(); }
    Errors& errors() const { return world().errors(); }
    const ThreadGate& gate() const { return world().environment().gate; }
    /// Null unless a call that is made now is to be recorded.
    [[gnu::always_inline]] Journal* journal() const {
        return world().get<ActiveJournal>().current();
    }

    /// Null unless the call comes from a parallel hook.
    CommandBuffer* commands() const { return CommandBuffer::recordingFor(world().invoker()); }

    /// The failure for an argument that must not be null.
    [[gnu::noinline]] GraftStatus isNull(std::string_view argument) const {
        return errors().fail(GRAFT_ERROR_INVALID_ARGUMENT, "the argument ", argument, " is null");
    }

    /// Ends a call that has one result, which goes to `target`. `argument` names `target`.
    template <class Content>
    GraftStatus answer(std::string_view argument, Content* target,
                       std::type_identity_t<Content> result) const {
        if (target == nullptr) {
            return isNull(argument);
        }
        if constexpr (requires { target->structSize; }) {
            writeStruct(target, result);
        } else {
            *target = result;
        }
        return GRAFT_OK;
    }

    /// A type that the plugin declared, even if it is parked.
    GraftStatus declaredType(GraftId id, TypeIndex& type) const;

    /// A type whose values the plugin may touch now.
    GraftStatus usableType(GraftId id, TypeIndex& type) const;
    [[gnu::always_inline]] GraftStatus usableType(GraftId id, Role role, TypeIndex& type) const {
        return isUsable(id, role, type) ? GRAFT_OK : take(checkUsable(*this, id, role), type);
    }

    /// The fast path of `usableType`. It excludes a retiring build, whose catalog may be old.
    [[gnu::always_inline]] bool isUsable(GraftId id, Role role, TypeIndex& type) const {
        const PluginEntry::Usable& usable = context_->entry->usable[id];
        type = usable.index;
        return usable.is(role) && !context_->retiring;
    }

    /// A loaded type of any plugin, for calls that touch no value.
    [[gnu::always_inline]] GraftStatus anyType(GraftId id, Role role, TypeIndex& type) const {
        return isUsable(id, role, type) ? GRAFT_OK : take(checkLoaded(*this, id, role), type);
    }

    /// `usableType` if there is a `value`, and otherwise `anyType`.
    [[gnu::always_inline]] GraftStatus typeFor(const void* value, GraftId id, Role role,
                                               TypeIndex& type) const {
        return value != nullptr ? usableType(id, role, type) : anyType(id, role, type);
    }

    GraftStatus readValues(const GraftInitialValue* values, std::uint32_t count,
                           std::uint32_t stride, InitialValues& read) const;

    /// Logs the latest error, once. It is for mistakes that a caller would see only as a null.
    [[gnu::noinline]] GraftStatus logMistake(GraftStatus status) const;

private:
    template <class Caller, auto function, class Needs, class Rest>
    friend struct WithSubsystems;

    WorldState& world() const { return *context_->world; }

    template <class Wanted>
    Wanted& get() const {
        if constexpr (std::is_same_v<Wanted, Environment>) {
            return world().environment();
        } else if constexpr (std::is_same_v<Wanted, Invoker>) {
            return world().invoker();
        } else {
            return world().get<Wanted>();
        }
    }

    struct Checked {
        GraftStatus status = GRAFT_OK;
        TypeIndex type = noType;
    };

    static GraftStatus take(Checked checked, TypeIndex& type) {
        type = checked.type;
        return checked.status;
    }

    // These take the Call by value, so that their callers can keep it in a register.
    static Checked checkUsable(Call call, GraftId id, Role role);
    static Checked checkLoaded(Call call, GraftId id, Role role);

    Context* context_;
};

/// The failure for a call on the wrong thread. For a parallel hook it is also logged, once.
GraftStatus refuseThread(Call call);

/// A parameter of a row's function that is not an argument of the call: the Call, or a subsystem.
template <class Parameter>
concept Supplied = std::is_base_of_v<Call, Parameter> ||
    (std::is_reference_v<Parameter> && !std::is_const_v<std::remove_reference_t<Parameter>>);

/// Runs a row's function. The function lists the supplied parameters that it needs, and then the
/// arguments of the call: `GraftStatus cancelTimer(Timers&, GraftActor, GraftTimer)`.
template <class Caller, auto function, class Needs = void(),
          class Rest = std::decay_t<decltype(function)>>
struct WithSubsystems;

template <class Caller, auto function, class... Needs, class Outcome, Supplied Next, class... Rest>
struct WithSubsystems<Caller, function, void(Needs...), Outcome (*)(Next, Rest...)>
    : WithSubsystems<Caller, function, void(Needs..., Next), Outcome (*)(Rest...)> {};

template <class Caller, auto function, class... Needs, class Outcome, class... Args>
struct WithSubsystems<Caller, function, void(Needs...), Outcome (*)(Args...)> {
    [[gnu::always_inline]] static Outcome run(Caller call, Args... args) {
        return function(supply<Needs>(call)..., args...);
    }

private:
    template <class Need>
    [[gnu::always_inline]] static Need supply(Caller call) {
        if constexpr (std::is_reference_v<Need>) {
            return call.template get<std::remove_reference_t<Need>>();
        } else {
            return call;
        }
    }
};

}  // namespace graft::host
