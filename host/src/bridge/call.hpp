#pragma once

#include "dispatch/context.hpp"
#include "dispatch/dispatcher.hpp"

#include <boost/container/small_vector.hpp>

namespace graft::host {

using InitialValues = boost::container::small_vector<InitialValue, 8>;

/// One call from a plugin into its World: the checks that the entries of all tables share.
class Call {
public:
    explicit Call(Context& context) : context_(&context) {}

    Context& context() const { return *context_; }
    Dispatcher& world() const { return *context_->dispatcher; }
    Storage& storage() const { return world().storage(); }
    Errors& errors() const { return world().errors(); }
    const ThreadGate& gate() const { return world().environment().gate; }

    /// Null unless the call comes from a parallel hook.
    CommandBuffer* commands() const { return CommandBuffer::recordingFor(world().invoker()); }

    /// The failure for an argument that must not be null.
    GraftStatus isNull(std::string_view argument) const {
        return errors().fail(GRAFT_ERROR_INVALID_ARGUMENT, "the argument ", argument, " is null");
    }

    /// A type that the plugin declared, even if it is parked.
    GraftStatus declaredType(GraftId id, TypeIndex& type) const;

    /// A type whose values the plugin may touch now.
    GraftStatus usableType(GraftId id, TypeIndex& type) const;
    [[gnu::always_inline]] GraftStatus usableType(GraftId id, Role role, TypeIndex& type) const {
        return isUsable(id, role, type) ? GRAFT_OK : take(checkUsable(*this, id, role), type);
    }

    /// The usual case of that, with no error. A build that is leaving may know an old catalog.
    bool isUsable(GraftId id, Role role, TypeIndex& type) const {
        const PluginEntry::Usable& usable = context_->entry->usable[id];
        type = usable.index;
        return usable.is(role) && !context_->retiring;
    }

    /// A loaded type of any plugin, for calls that touch no value.
    GraftStatus anyType(GraftId id, Role role, TypeIndex& type) const {
        return isUsable(id, role, type) ? GRAFT_OK : take(checkLoaded(*this, id, role), type);
    }

    /// One or the other, for a `value` that may be null.
    GraftStatus typeFor(const void* value, GraftId id, Role role, TypeIndex& type) const {
        return value != nullptr ? usableType(id, role, type) : anyType(id, role, type);
    }

    GraftStatus readValues(const GraftInitialValue* values, std::uint32_t count,
                           std::uint32_t stride, InitialValues& read) const;

    /// Logs the latest error, once. It is for mistakes that a caller would see only as a null.
    GraftStatus logMistake(GraftStatus status) const;

private:
    struct Checked {
        GraftStatus status = GRAFT_OK;
        TypeIndex type = noType;
    };

    static GraftStatus take(Checked checked, TypeIndex& type) {
        type = checked.type;
        return checked.status;
    }

    // They take no address, so that their callers can keep all in registers.
    static Checked checkUsable(Call call, GraftId id, Role role);
    static Checked checkLoaded(Call call, GraftId id, Role role);

    Context* context_;
};

}  // namespace graft::host
