#pragma once

#include "catalog/catalog.hpp"
#include "catalog/name_index.hpp"
#include "history/replay_target.hpp"
#include "reload/module.hpp"
#include "reload/plugin_reader.hpp"

#include <graft/host/plugin_info.hpp>
#include <graft/host/report.hpp>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace graft::host {

/// The plugins that are running, their catalog, and the Worlds that they run in. Only a Transaction
/// changes the plugins.
class RunningPlugins final : public ReplayPlugins {
public:
    RunningPlugins(Environment& environment, PluginReader& reader, CodeStore& codeStore);
    RunningPlugins(const RunningPlugins&) = delete;
    RunningPlugins& operator=(const RunningPlugins&) = delete;
    ~RunningPlugins() override;

    const Logger& logger() const { return environment_->logger; }
    void announce(const Report& report) const { environment_->onReport(report); }

    /// In load order.
    const std::vector<std::unique_ptr<Module>>& modules() const { return modules_; }
    /// Each gives null if there is none.
    Module* find(std::string_view name) const;
    Module* findByFile(const std::filesystem::path& path) const;

    /// Running plugins in load order, then unloaded ones.
    std::vector<PluginStatus> statuses() const;
    /// The file of a plugin that has run. It is empty for a linked plugin.
    const std::filesystem::path& fileOf(const std::string& name) const {
        return statuses_.at(name).file;
    }
    /// Whether a plugin of that name is running or has been unloaded.
    bool hasEverRun(const std::string& name) const { return statuses_.contains(name); }
    /// Whether the file's plugin has run, and has been unloaded.
    bool wasUnloaded(const std::filesystem::path& path) const;
    /// The files of the running plugins, but for the linked ones.
    std::vector<const BuildFile*> files() const;
    /// How many builds have ever been loaded.
    std::uint64_t countBuilds() const { return buildCount_; }

    /// A save or a scene may add parked types and archetypes to it.
    Catalog& catalog() { return *catalog_; }

    /// Makes a World. The plugins in it have yet to be activated.
    WorldState& addWorld();
    /// Puts `restored` in the place of `world`, whose actors get no hook. The plugins leave the old
    /// World, and have yet to be activated in the new. Their views and the engine's stay valid.
    void replaceWorld(WorldState*& world, std::unique_ptr<WorldState> restored);
    void endWorld(WorldState& world);

    BuildSet buildSet() const override;
    bool isRunning(const BuildSet& builds) const override;
    Build* findBuild(std::string_view name) const override;
    /// A plugin that runs from a private copy is reloaded from a fresh copy. Any other plugin
    /// enters its Worlds anew with the statics that it has. So does a plugin whose statics cannot
    /// start a second time.
    Report resume(std::string_view name) override;

    /// Whether a frame, a callback or a transaction is running, so that plugins must stay as they
    /// are.
    bool isBusy() const;

private:
    friend class Transaction;

    Report resumeInPlace(Module& module);

    /// A catalog that is equal to the running one, for a Linker.
    std::unique_ptr<Catalog> takeSpareCatalog();
    /// Takes a catalog that differs from the running one by `changes`, and keeps it for the next
    /// link. Afterwards it points into no build that is not running.
    void keepAsSpare(std::unique_ptr<Catalog> catalog, const Catalog::Changes& changes) noexcept;
    /// The index of the running catalog.
    const NameIndex& nameIndex();
    /// Call it as the running catalog takes the place of `before`.
    void updateNameIndex(const Catalog& before) noexcept;

    Environment* environment_;
    PluginReader* reader_;
    CodeStore* codeStore_;
    /// These stand for the engine where it is not a plugin.
    Description engine_{.name = "graft"};
    FaultGuard noGuard_{{.guard = false}};
    Build engineBuild_{noGuard_, engine_, logger()};
    PluginEntry engineEntry_{&engine_, {}};
    /// Memory ran out as these builds were unloaded, so the Worlds may still point into them.
    std::vector<std::unique_ptr<Module>> abandoned_;
    std::vector<std::unique_ptr<Module>> modules_;
    std::unique_ptr<Catalog> catalog_ = std::make_unique<Catalog>();
    /// It spares a reload the copying of what has not changed. It may be null.
    std::unique_ptr<Catalog> spareCatalog_;
    /// Empty until it is needed, and after memory has run out.
    std::optional<NameIndex> nameIndex_;
    std::vector<std::unique_ptr<WorldState>> worlds_;
    /// Every plugin that has run, as it last was.
    std::map<std::string, PluginStatus> statuses_;
    std::uint64_t buildCount_ = 0;
};

}  // namespace graft::host
