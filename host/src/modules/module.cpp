#include "modules/module.hpp"

#include "bridge/registrar_api.hpp"
#include "platform/text.hpp"

namespace graft::host {

Module::Module(CandidatePtr candidate, std::optional<Library> library, Description description,
               const Logger& logger)
    : candidate_(std::move(candidate)),
      build_{&description_, logger.named(description.name)},
      library_(std::move(library)),
      description_(std::move(description)) {}

Result<std::unique_ptr<Module>> Module::open(CandidatePtr candidate, const Logger& logger) {
    Result<Library> library = Library::open(candidate->copy->path());
    if (!library) {
        return within(library.error(), candidate->origin.string(), " cannot be loaded: ");
    }
    Result<Description> description = describePlugin(library->entry()());
    if (!description) {
        return within(description.error(), candidate->origin.string(), ": ");
    }
    return std::make_unique<Module>(std::move(candidate), std::move(*library),
                                    std::move(*description), logger);
}

Result<std::unique_ptr<Module>> Module::link(const GraftPlugin& plugin, const Logger& logger) {
    Result<Description> description = describePlugin(&plugin);
    if (!description) {
        return within(description.error(), view(plugin.name), ": ");
    }
    return std::make_unique<Module>(nullptr, std::nullopt, std::move(*description), logger);
}

bool Module::close() {
    description_.callbacks.clear();
    description_.systems.clear();
    library_.reset();
    return candidate_ && !isMapped(candidate_->copy->path());
}

}  // namespace graft::host
