#pragma once

#include "invoke/batch.hpp"
#include "invoke/subsystem.hpp"

#include <graft/abi/queries.h>

#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace graft::host {

/// Names the call of a visitor in a fault or a zone.
inline constexpr std::string_view queryZone = "a query";

/// Runs queries, and keeps running queries up to date as their visitors change the World.
class Queries : Subsystem {
public:
    /// Is called before and after each actor. The visitor then gets batches of one row.
    class Watcher {
    public:
        virtual void beforeRow(GraftActor actor) = 0;
        virtual void afterRow() = 0;

    protected:
        Watcher() = default;
        Watcher(const Watcher&) = default;
        Watcher& operator=(const Watcher&) = default;
        ~Watcher() = default;
    };

    struct Request {
        /// At least one is required.
        std::span<const Term> terms;
        bool includeInactive;
        decltype(GraftQuery::visit) visit;
        void* userData;
        /// A bit for each term that the visitor may write.
        std::uint32_t writes;
        GraftMoment changedSince;
    };

    explicit Queries(const Subsystem& base);
    Queries(const Queries&) = delete;
    Queries& operator=(const Queries&) = delete;
    ~Queries();

    GraftStatus run(Context& caller, const Request& request, Watcher* watcher = nullptr);

    /// For a replay: runs `action` as if it were the visitor of a query.
    void runAsVisitor(const std::function<void()>& action);

    /// For another thread, between frames. It changes nothing, here or in the World.
    GraftStatus read(Context& caller, const Request& request) const;

    bool areRunning() const { return depth_ != 0; }
    /// The actor's switches have changed, or it has died.
    void recheck(GraftActor actor) {
        if (depth_ != 0) {
            recheckRunning(actor);
        }
    }

    /// Keeps a new actor from the queries in progress.
    void hide(GraftActor actor) {
        if (hiding_ != 0) {
            hideFromRunning(actor);
        }
    }

private:
    class Search;

    GraftStatus visit(Context& caller, const Request& request, const GraftBatch& batch);
    GraftStatus visitRowByRow(Context& caller, const Request& request, const GraftBatch& batch,
                              Watcher& watcher);
    void revealIfOutermost();
    void recheckRunning(GraftActor actor);
    void hideFromRunning(GraftActor actor);

    /// One for each level of nesting that has been reached. The first `depth_` are in progress.
    std::vector<std::unique_ptr<Search>> searches_;
    std::size_t depth_ = 0;
    /// How many queries and calls of `runAsVisitor` are in progress.
    std::size_t hiding_ = 0;
    std::vector<GraftActor> hidden_;
};

}  // namespace graft::host
