#include "rig.hpp"

#include "support/scratch.hpp"
#include "zoo.hpp"

#include <dlfcn.h>

#include <cstdlib>

namespace graft::fuzz {
namespace {

namespace fs = std::filesystem;

/// The library stays open, since libFuzzer keeps pointers to its counters.
void addIfBuilt(std::vector<GraftPlugin>& plugins, const fs::path& file) {
    if (fs::exists(file)) {
        void* const library = ::dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
        require(library != nullptr, file.string() + " opens");
        plugins.push_back(
            *reinterpret_cast<GraftPluginEntry>(::dlsym(library, GRAFT_PLUGIN_ENTRY_NAME))());
    }
}

fs::path standardFile(std::string_view name) {
    return test::inBuild("lib/graft/plugins") / (std::string(name) + GRAFT_SUFFIX);
}

}  // namespace

Rig::Rig(std::initializer_list<std::string_view> standard) : runtime_(options()) {
    std::vector<GraftPlugin> plugins{zooPlugin()};
    addIfBuilt(plugins, test::fixture("kinds_v1"));
    addIfBuilt(plugins, standardFile("core"));
    for (const std::string_view name : standard) {
        addIfBuilt(plugins, standardFile(name));
    }
    must(runtime_.link(plugins));
    world_ = &runtime_.createWorld();
}

Rig::Rig(const GraftPlugin& plugin) : runtime_(options()), world_(&runtime_.createWorld()) {
    wholeOrNothing([&] { return runtime_.link(plugin); });
}

host::RuntimeOptions Rig::options() {
    // With no guard, so that a crash in a plugin is a finding too.
    host::RuntimeOptions options = host::forShipping({.workers = 1, .memory = &heap_});
    // An endless script would make the search crawl too.
    options.scriptLimits = {.instructions = 20'000, .mebibytes = 2, .seconds = 1};
    if (std::getenv("GRAFT_FUZZ_LOG") == nullptr) {
        options.log = [](const host::LogEntry&) {};
    }
    return options;
}

void Rig::requireRefusal(const host::Status& status, std::uint64_t hash) const {
    require(!status.error().message.empty(), "a refusal says why");
    // These two come after hooks have run, and leave the rest of a scene in place.
    const GraftStatus code = status.error().code;
    require(world_->hash() == hash || code == GRAFT_ERROR_AWAKE_FAILED ||
                code == GRAFT_ERROR_OUT_OF_MEMORY,
            "a refusal changes nothing: " + status.error().message);
}

void Rig::requireRefusal(const host::Report& report, std::uint64_t hash) const {
    require(!report.refusals.empty(), "a refusal says why");
    requireRefusal(host::Status(report.refusals.front()), hash);
}

void Rig::requireSound() {
    for (int frame = 0; frame < 2; ++frame) {
        (void)world_->step(1.0 / 60);  // A plugin may have its own reason to fail.
    }
    requireRestorable();
}

void Rig::requireRestorable() {
    for (const host::SaveFormat format : {host::SaveFormat::snapshot, host::SaveFormat::json}) {
        const std::uint64_t hash = world_->hash();
        const std::string bytes = must(world_->saveBytes(format));
        const host::Report report =
            world_->openBytes(bytes, format == host::SaveFormat::json ? "JSON" : "snapshot");
        if (!report && report.refusals.at(0).code == GRAFT_ERROR_OUT_OF_MEMORY) {
            return;
        }
        must(report);
        require(world_->hash() == hash, "a save opens as it was saved");
    }
}

void* Rig::SmallHeap::do_allocate(std::size_t bytes, std::size_t alignment) {
    if (bytes > left_) {
        throw std::bad_alloc();
    }
    left_ -= bytes;
    return std::pmr::new_delete_resource()->allocate(bytes, alignment);
}

void Rig::SmallHeap::do_deallocate(void* block, std::size_t bytes, std::size_t alignment) {
    left_ += bytes;
    std::pmr::new_delete_resource()->deallocate(block, bytes, alignment);
}

const fs::path& emptiedFolder() {
    static const test::Scratch scratch;
    for (const fs::path& entry : fs::directory_iterator(scratch.path())) {
        fs::remove_all(entry);
    }
    return scratch.path();
}

}  // namespace graft::fuzz
