#pragma once

#include "catalog/refusal.hpp"
#include "reload/module.hpp"
#include "reload/running_plugins.hpp"
#include "storage/component_moves.hpp"
#include "storage/storage_migration.hpp"

#include <graft/host/report.hpp>

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

namespace graft::host {

/// A build that is to be loaded, or to replace a running one.
struct NewBuild {
    /// What its refusal means for the other builds of its request.
    enum class Need {
        required,  ///< They are refused too.
        optional,  ///< They go on without it.
        retried    ///< The same. It was refused before, so its refusal alone is not reported.
    };

    /// Null for a linked plugin.
    BuildFilePtr file;
    Need need = Need::required;
    /// Set once it is staged, and kept for a next attempt.
    std::unique_ptr<Module> module{};
};

/// One attempt to load, replace and unload a set of plugins, in every World. Up to `commit` nothing
/// that runs is altered, so a refusal has nothing to undo.
class Transaction {
public:
    /// A new build replaces the running build that has its name or came from its file.
    Transaction(RunningPlugins& plugins, std::span<NewBuild> newBuilds,
                std::vector<Module*> leaving, Loss loss);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();

    /// Call it once. A refusal names a build by its file if the build has not been staged.
    std::optional<Refusal> run();

    /// After `run`. For a refusal only its steps count.
    Report takeReport() { return std::move(report_); }

private:
    struct WorldChange {
        WorldState* world;
        StorageMigration storage;
        std::vector<Context*> contexts{};
    };

    std::optional<Refusal> stage();
    std::optional<Refusal> plan();
    std::optional<Refusal> migrate();
    void commit() noexcept;
    void retire() noexcept;
    void activate() noexcept;

    std::optional<Refusal> checkLibraries() const;
    void planCode();
    std::optional<Refusal> findReplaced(const NewBuild& newBuild);
    bool isLeaving(const Module* module) const { return std::ranges::count(leaving_, module) != 0; }
    std::optional<Refusal> link();
    void dropNewCatalog() noexcept;
    void recordPlugins();
    std::optional<Refusal> refuseIfCrashed(std::optional<Refusal> refusal);
    bool unloadOldBuilds() noexcept;
    void reclaim();

    /// Runs a step, and notes its time in the report.
    template <class Step>
    std::optional<Refusal> timed(const char* name, Step step);

    RunningPlugins* plugins_;
    Faults* faults_;
    ScopedCount<std::atomic<unsigned>> busy_;
    std::span<NewBuild> newBuilds_;
    std::vector<Module*> leaving_;
    Loss loss_;
    Report report_;
    Findings findings_;
    /// Only if there may be something to reclaim.
    std::optional<EarlierTypes> earlier_;

    /// The plugins as they will be, in load order.
    std::vector<Module*> next_;
    std::unordered_map<const Description*, std::size_t> ranks_;
    /// Of the new builds.
    std::map<std::string, PluginStatus> statuses_;
    std::vector<const LoadedCode*> retiring_;
    // Until `commit` these hold what is new, and afterwards what is old. The order matters: values
    // are destroyed before their catalog, and both before the code.
    std::vector<std::unique_ptr<Module>> modules_;
    std::unique_ptr<Catalog> catalog_;
    std::vector<WorldChange> worlds_;
};

}  // namespace graft::host
