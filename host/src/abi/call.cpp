#include "abi/call.hpp"

#include "types/comparison.hpp"

namespace graft::host {

GraftStatus Call::declaredType(GraftId id, TypeIndex& type) const {
    const auto found = context_->entry->declared.find(id);
    if (found != context_->entry->declared.end()) {
        type = found->second.index;
        return GRAFT_OK;
    }
    const std::optional<TypeIndex> known = storage().catalog().findType(id);
    return logMistake(errors().fail(
        GRAFT_ERROR_UNDECLARED_TYPE, "the plugin touches ",
        known ? storage().catalog().type(*known).name : concat("the type with id ", id),
        " without declaring it; add plugin.component<T>(), plugin.message<T>() or "
        "plugin.uses<T>()"));
}

GraftStatus Call::usableType(GraftId id, TypeIndex& type) const {
    if (const GraftStatus status = declaredType(id, type); status != GRAFT_OK) {
        return status;
    }
    const TypeEntry& current = storage().catalog().type(type);
    if (current.owner == noPlugin) {
        return errors().fail(GRAFT_ERROR_UNKNOWN_TYPE, "no loaded plugin declares ", current.name);
    }
    if (context_->retiring) {
        const Type& compiled = *context_->entry->declared.at(id).layout;
        if (compiled.boundToBuild || !sameLayout(compiled, current.prototype->type())) {
            return errors().fail(GRAFT_ERROR_LAYOUT_CONFLICT, current.name,
                                 " belongs to the next build now");
        }
    }
    return GRAFT_OK;
}

[[gnu::noinline]] Call::Checked Call::checkUsable(Call call, GraftId id, Role role) {
    TypeIndex type = noType;
    const GraftStatus status = call.usableType(id, type);
    if (status == GRAFT_OK && !call.storage().catalog().type(type).is(role)) {
        return {call.logMistake(call.errors().fail(GRAFT_ERROR_UNKNOWN_TYPE,
                                                   call.storage().catalog().type(type).name,
                                                   " is not a ", nameOf(role)))};
    }
    return {status, type};
}

[[gnu::noinline]] Call::Checked Call::checkLoaded(Call call, GraftId id, Role role) {
    const Catalog& catalog = call.storage().catalog();
    const std::optional<TypeIndex> known = catalog.findType(id);
    if (!known || !catalog.type(*known).is(role)) {
        return {call.errors().fail(GRAFT_ERROR_UNKNOWN_TYPE,
                                   known ? std::string_view(catalog.type(*known).name) : "the type",
                                   " is not a loaded ", nameOf(role))};
    }
    return {GRAFT_OK, *known};
}

GraftStatus Call::readValues(const GraftInitialValue* values, std::uint32_t count,
                             std::uint32_t stride, InitialValues& read) const {
    const AbiArray described(values, count, stride);
    if (!described.valid()) {
        return errors().fail(
            described.check("initial values", GRAFT_ERROR_INVALID_ARGUMENT).error());
    }
    GraftStatus status = GRAFT_OK;
    for (std::size_t i = 0; status == GRAFT_OK && i < described.size(); ++i) {
        const GraftInitialValue initial = described[i];
        read.push_back({noType, initial.value});
        status = typeFor(initial.value, initial.type, Role::component, read.back().type);
    }
    return status;
}

[[gnu::noinline]] GraftStatus Call::logMistake(GraftStatus status) const {
    constexpr std::size_t mostRemembered = 256;
    // The engine asks for its errors, and reports them in its own way.
    if (!gate().onGameThread() || context_->build->isEngine) {
        return status;
    }
    auto& logged = context_->build->loggedMistakes;
    const std::string_view message = errors().message();
    if (logged.size() < mostRemembered && !logged.contains(message)) {
        context_->build->logger.write(LogLevel::warning, *logged.emplace(message).first);
    }
    return status;
}

GraftStatus refuseThread(Call call) {
    if (CommandBuffer* commands = call.commands()) {
        commands->record([call] {
            call.logMistake(call.errors().fail(GRAFT_ERROR_WRONG_THREAD,
                                               "a parallel hook made a call that only the game "
                                               "thread may make, and it failed; take components as "
                                               "siblings, and resources as parameters"));
            return GRAFT_OK;
        });
    }
    return GRAFT_ERROR_WRONG_THREAD;
}

}  // namespace graft::host
