#include "bridge/call.hpp"

namespace graft::host {

GraftStatus Call::declaredType(GraftId id, TypeIndex& type) const {
    const auto found = context_->entry->declared.find(id);
    if (found != context_->entry->declared.end()) {
        type = found->second.index;
        return GRAFT_OK;
    }
    const std::optional<TypeIndex> known = storage().catalog().findType(id);
    return logMistake(world().errors().fail(
        GRAFT_ERROR_UNDECLARED_TYPE, "the plugin touches ",
        known ? storage().catalog().type(*known).name : concat("the type with id ", id),
        " without declaring it; add plugin.component<T>(), plugin.message<T>() or "
        "plugin.uses<T>()"));
}

GraftStatus Call::usableType(GraftId id, Role role, TypeIndex& type) const {
    if (const GraftStatus status = declaredType(id, type); status != GRAFT_OK) {
        return status;
    }
    const TypeEntry& current = storage().catalog().type(type);
    if (current.owner == noPlugin) {
        return world().errors().fail(GRAFT_ERROR_UNKNOWN_TYPE, "no loaded plugin declares ",
                                     current.name);
    }
    if (context_->retiring) {
        const Type& compiled = *context_->entry->declared.at(id).layout;
        if (compiled.holdsTransient || !sameLayout(compiled, current.prototype->type())) {
            return world().errors().fail(GRAFT_ERROR_LAYOUT_CONFLICT, current.name,
                                         " belongs to the next build now");
        }
    }
    if ((role == Role::component && current.component == nullptr) ||
        (role == Role::message && !current.message)) {
        return logMistake(world().errors().fail(GRAFT_ERROR_UNKNOWN_TYPE, current.name,
                                                " is not a ",
                                                role == Role::message ? "message" : "component"));
    }
    return GRAFT_OK;
}

GraftStatus Call::anyComponent(GraftId id, TypeIndex& type) const {
    const std::optional<TypeIndex> known = storage().catalog().findType(id);
    if (!known || storage().catalog().type(*known).component == nullptr) {
        return world().errors().fail(GRAFT_ERROR_UNKNOWN_TYPE);
    }
    type = *known;
    return GRAFT_OK;
}

GraftStatus Call::logMistake(GraftStatus status) const {
    constexpr std::size_t mostRemembered = 256;
    auto& logged = context_->build->loggedMistakes;
    const std::string_view message = world().errors().message();
    if (logged.size() < mostRemembered && !logged.contains(message)) {
        context_->build->logger.write(LogLevel::warning, *logged.emplace(message).first);
    }
    return status;
}

}  // namespace graft::host
