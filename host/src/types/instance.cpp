#include "types/instance.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace graft::host {

void noteFailure(const Type& type, Error error) {
    if (type.pluginGuard != nullptr) {
        type.pluginGuard->setLastError(std::move(error));
    }
}

Error valueOperationFailed(const Type& type) {
    if (std::optional<Error> noted =
            type.pluginGuard != nullptr ? type.pluginGuard->lastError() : std::nullopt) {
        return std::move(*noted);
    }
    if (type.pluginGuard != nullptr &&
        type.pluginGuard->lastFailure().cause() == std::bad_alloc().what()) {
        return failure(GRAFT_ERROR_OUT_OF_MEMORY, "memory ran out for a value of ", type.name);
    }
    const bool crashed = type.pluginGuard != nullptr && type.pluginGuard->lastFailure().isCrash();
    return failure(crashed ? GRAFT_ERROR_FAULT : GRAFT_ERROR_EXCEPTION,
                   "making, copying or reading a value of ", type.name, lastFailureOf(type));
}

std::string lastFailureOf(const Type& type) {
    const Incident incident =
        type.pluginGuard != nullptr ? type.pluginGuard->lastFailure() : Incident();
    const std::string cause = incident.causeAndPlace();
    return concat(" ", incident.verb(), cause.empty() ? "" : ": ", cause);
}

ValueMemory::ValueMemory(const Type& type, std::size_t count, Memory& memory) : ValueMemory() {
    // A vectorised loop is slower over an array that straddles cache lines.
    constexpr std::size_t cacheLine = 64;
    const Free free{&memory, count * type.size,
                    std::max<std::size_t>(type.alignment, count > 1 ? cacheLine : 1)};
    bytes_ = {memory.allocate(free.size, free.alignment), free};
}

Instance::~Instance() {
    if (data() != nullptr) {
        destroyValue(*type_, data());
    }
}

Result<Instance> Instance::make(TypePtr type, const void* source) {
    type = type->target ? TypePtr(type, type->target.get()) : std::move(type);
    ValueMemory memory(*type, 1);
    const bool made = source != nullptr ? copyValue(*type, memory.data(), source)
                                        : constructValue(*type, memory.data());
    if (!made) {
        return valueOperationFailed(*type);
    }
    return Instance(std::move(type), std::move(memory));
}

}  // namespace graft::host
