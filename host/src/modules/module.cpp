#include "modules/module.hpp"

#include "bridge/registrar_api.hpp"
#include "platform/text.hpp"

#include <graft/host/paths.hpp>

#include <mutex>

namespace graft::host {
namespace {

/// The statics of a library that stays in memory last until the process ends, and their destructors
/// may then call through its contexts. So those last as long, and refuse every call.
void keepForGood(std::vector<std::unique_ptr<Context>>& contexts) noexcept {
    struct Kept {
        std::mutex mutex;
        std::vector<std::unique_ptr<Context>> contexts;
    };
    try {
        static auto* const kept = new Kept();
        const std::scoped_lock lock(kept->mutex);
        for (std::unique_ptr<Context>& context : contexts) {
            kept->contexts.push_back(std::move(context));
        }
    } catch (const std::bad_alloc&) {
        for (std::unique_ptr<Context>& context : contexts) {
            [[maybe_unused]] const Context* leaked = context.release();
        }
    }
}

}  // namespace

Module::Module(CandidatePtr candidate, Environment& environment)
    : candidate_(std::move(candidate)),
      build_(environment.faults.guard(), description_, environment.logger) {}

Module::~Module() {
    release();
    if (!close() && candidate_) {
        abandon();
        keepForGood(build_.contexts);
    }
}

Result<std::unique_ptr<Module>> Module::open(CandidatePtr candidate, Environment& environment) {
    const std::string origin = utf8Of(candidate->origin);
    auto module = std::make_unique<Module>(std::move(candidate), environment);
    Result<Library> library = Library::open(module->file()->library());
    if (!library) {
        return within(library.error(), origin, " cannot be loaded: ");
    }
    module->build_.setCode(module->library_.emplace(std::move(*library)).code());
    module->build_.setName(origin);
    Result<Description> description = describePlugin(module->library_->entry(), module->build_);
    if (!description) {
        return within(description.error(), origin, ": ");
    }
    module->adopt(std::move(*description));
    return module;
}

Result<std::unique_ptr<Module>> Module::link(const GraftPlugin& plugin, Environment& environment) {
    auto module = std::make_unique<Module>(nullptr, environment);
    Result<Description> description = describePlugin(&plugin, module->build_);
    if (!description) {
        return within(description.error(), view(plugin.name), ": ");
    }
    description->linked = true;
    module->adopt(std::move(*description));
    return module;
}

void Module::adopt(Description description) {
    description_ = std::move(description);
    if (description_.staysMapped && library_) {
        library_->pin();
    }
    build_.setName(description_.name);
    build_.logger = build_.logger.named(description_.name);
}

void Module::release() noexcept {
    description_.callbacks.clear();
    description_.systems.clear();
    // Closing the library would run these too, but no jump may leave the system's loader. One that
    // crashes is not run again.
    constexpr int mostCrashes = 1000;
    const bool early =
        library_ && candidate_->leavesMemory && !description_.staysMapped && !abandoned_;
    for (int crashes = 0; early && crashes < mostCrashes; ++crashes) {
        if (build_.attempt("a static destructor", {}, [&] { library_->destroyStatics(); })) {
            break;
        }
    }
}

bool Module::close() noexcept {
    library_.reset();
    return candidate_ && !isMapped(candidate_->library());
}

void Module::abandon() noexcept {
    abandoned_ = true;
    if (library_) {
        library_->pin();
    }
    for (const std::unique_ptr<Context>& context : build_.contexts) {
        context->dispatcher = nullptr;
    }
}

}  // namespace graft::host
