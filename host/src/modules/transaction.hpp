#pragma once

#include "modules/installation.hpp"
#include "modules/module.hpp"
#include "registry/refusal.hpp"
#include "world/storage_migration.hpp"

#include <graft/host/report.hpp>

#include <memory>
#include <span>
#include <vector>

namespace graft::host {

/// A build that wants in.
struct Arrival {
    /// What its refusal means for the others in its set.
    enum class Stake {
        required,  ///< They are refused too.
        wanted,    ///< They go on without it.
        waiting    ///< The same, and it was refused before, so that is no news.
    };

    /// Null for a linked plugin.
    CandidatePtr candidate;
    Stake stake = Stake::required;
    /// Set once it is staged, and kept for a next attempt.
    std::unique_ptr<Module> module{};
};

/// One attempt to load, replace and unload a set of plugins, in every World. Up to `commit` nothing
/// that runs is altered, so a refusal has nothing to undo.
class Transaction {
public:
    /// An arrival replaces the running build that has its name or came from its file.
    Transaction(Installation& installation, std::span<Arrival> arrivals,
                std::vector<Module*> leaving, Loss loss);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction() = default;

    /// Once. On a refusal, the arrivals' plugins are named by their files if they were not staged.
    Objection run();

    /// After `run`. For a refusal only its steps count.
    Report takeReport() { return std::move(report_); }

private:
    struct WorldChange {
        Dispatcher* world;
        StorageMigration storage;
        Residents::Contexts contexts{};
    };

    Objection stage();
    Objection plan();
    Objection migrate();
    void commit() noexcept;
    void retire() noexcept;
    void activate() noexcept;

    Objection findReplaced(const Arrival& arrival);
    bool isLeaving(const Module* module) const;
    void recordPlugins();
    Objection blameCrashes(Objection objection);
    bool seeOffOldBuilds() noexcept;
    void reclaim();

    /// Runs a step, and notes its time in the report.
    template <class Step>
    Objection timed(const char* name, Step step);

    Installation* installation_;
    Raised<std::atomic<unsigned>> busy_;
    std::span<Arrival> arrivals_;
    std::vector<Module*> leaving_;
    Loss loss_;
    Report report_;
    Findings findings_;
    EarlierTypes earlier_;

    /// The plugins as they will be, in load order.
    std::vector<Module*> next_;
    // Until `commit` these hold what is new, and afterwards what is old. Values go before their
    // catalog, and both before the code.
    std::vector<std::unique_ptr<Module>> modules_;
    std::map<std::string, PluginStatus> history_;
    std::unique_ptr<Catalog> catalog_;
    std::vector<WorldChange> worlds_;
};

}  // namespace graft::host
