#include "reload/module.hpp"

#include "abi/registrar_api.hpp"
#include "base/text.hpp"
#include "os/unloading.hpp"
#include "reload/code_store.hpp"

#include <graft/host/paths.hpp>

namespace graft::host {

Module::Module(BuildFilePtr buildFile, Environment& environment)
    : file_(std::move(buildFile)),
      build_(environment.faults.guard(), description_, environment.logger) {}

Module::~Module() {
    release();
    if (code_ == nullptr) {
        return;
    }
    abandon();
    code_->contexts = std::move(build_.contexts);
    code_->missedCleanUp = code_->missedCleanUp || build_.isSuspended();
    codeStore_->retire(*code_);
}

Result<std::unique_ptr<Module>> Module::open(BuildFilePtr buildFile, Environment& environment,
                                             CodeStore& codeStore) {
    const std::string origin = utf8Of(buildFile->origin);
    auto module = std::make_unique<Module>(std::move(buildFile), environment);
    module->build_.setName(origin);
    const Result<LoadedCode*> code = codeStore.open(module->file_, module->build_);
    if (!code) {
        return within(code.error(), origin, " cannot be loaded: ");
    }
    module->codeStore_ = &codeStore;
    module->code_ = *code;
    const GraftPluginEntry entry = (*code)->library->entry();
    Result<Description> description =
        entry != nullptr
            ? describePlugin(entry, module->build_)
            : failure(GRAFT_ERROR_NOT_A_PLUGIN, "it does not export " GRAFT_PLUGIN_ENTRY_NAME);
    if (!description) {
        return within(description.error(), origin, ": ");
    }
    module->adopt(std::move(*description));
    return module;
}

Result<std::unique_ptr<Module>> Module::link(const GraftPlugin& plugin, Environment& environment) {
    auto module = std::make_unique<Module>(nullptr, environment);
    module->build_.setLinked();
    Result<Description> description = describePlugin(&plugin, module->build_);
    if (!description) {
        return within(description.error(), view(plugin.name), ": ");
    }
    module->adoptLinked(std::move(*description));
    return module;
}

std::unique_ptr<Module> Module::borrow(const Module& lender, Environment& environment) {
    auto module = std::make_unique<Module>(nullptr, environment);
    module->build_.setLinked();
    module->adoptLinked(lender.description_);
    return module;
}

void Module::adoptLinked(Description description) {
    description.linked = true;
    for (const ServiceDescription& service : description.services) {
        build_.addServiceTable(service.table);
    }
    adopt(std::move(description));
}

void Module::adopt(Description description) {
    description_ = std::move(description);
    if (code_ != nullptr) {
        code_->isPinned = description_.staysMapped;
        code_->name = description_.name;
        if (code_->isPinned) {
            keepHostLoaded();
        }
    }
    build_.setName(description_.name);
    build_.logger = build_.logger.named(description_.name);
}

void Module::release() noexcept {
    description_.callbacks.clear();
    description_.systems.clear();
}

void Module::abandon() noexcept {
    for (const std::unique_ptr<Context>& context : build_.contexts) {
        context->world = nullptr;
        context->lookup.close();
    }
}

}  // namespace graft::host
