// What all entries of a World's tables share.
#pragma once

#include "dispatch/context.hpp"
#include "dispatch/dispatcher.hpp"

#include <exception>

namespace graft::host {

/// One call from a plugin into its World.
class Call {
public:
    /// What a type is asked for as.
    enum class Role { any, component, message };

    explicit Call(Context& context) : context_(&context) {}

    Context& context() const { return *context_; }
    Dispatcher& world() const { return *context_->dispatcher; }
    Storage& storage() const { return world().storage(); }

    /// The failure for an argument that must not be null.
    GraftStatus isNull(std::string_view argument) const {
        return world().errors().fail(GRAFT_ERROR_INVALID_ARGUMENT, "the argument ", argument,
                                     " is null");
    }

    /// A type that the plugin declared, even if it is parked.
    GraftStatus declaredType(GraftId id, TypeIndex& type) const;

    /// A type whose values the plugin may touch now.
    GraftStatus usableType(GraftId id, Role role, TypeIndex& type) const;

    /// A loaded component of any plugin, for calls that touch no value.
    GraftStatus anyComponent(GraftId id, TypeIndex& type) const;

    /// Logs the latest error, once. It is for mistakes that a caller would see only as a null.
    GraftStatus logMistake(GraftStatus status) const;

private:
    Context* context_;
};

/// Makes a table entry of `function(Call, args...)`. No exception leaves it.
template <auto function, class... Args>
GraftStatus entry(GraftWorld* world, Args... args) noexcept {
    if (world == nullptr) {
        return GRAFT_ERROR_INVALID_ARGUMENT;
    }
    auto& context = *static_cast<Context*>(world);
    if (context.dispatcher == nullptr) {
        return GRAFT_ERROR_WRONG_PHASE;
    }
    try {
        return function(Call(context), args...);
    } catch (const std::exception&) {  // The host's own code throws only when it cannot allocate.
        return context.dispatcher->errors().fail(GRAFT_ERROR_OUT_OF_MEMORY);
    }
}

}  // namespace graft::host
