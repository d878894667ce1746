#include "abi/call_entry.hpp"
#include "abi/visit_journal.hpp"

namespace graft::host {
namespace {

GraftStatus readTerm(Call call, const GraftTerm& desc, Term& term) {
    term.need = desc.need;
    if (desc.need == GRAFT_NEED_RESOURCE || desc.need > GRAFT_NEED_ABSENT) {
        return call.errors().fail(GRAFT_ERROR_INVALID_ARGUMENT,
                                  "a query's term is required, optional or absent");
    }
    if (desc.need == GRAFT_NEED_ABSENT) {
        term.type = call.storage().catalog().findType(desc.type).value_or(noType);
        return GRAFT_OK;
    }
    // No actor has a component whose plugin is not loaded, and that is no error.
    const GraftStatus status = call.declaredType(desc.type, term.type);
    const bool parked =
        status == GRAFT_OK && call.storage().catalog().type(term.type).owner == noPlugin;
    return status == GRAFT_OK && !parked ? call.usableType(desc.type, Role::component, term.type)
                                         : status;
}

/// For a query from outside callbacks on a World that keeps its history.
[[gnu::noinline]] GraftStatus runJournaled(Call call, Queries& queries, ActiveJournal& place,
                                           const Queries::Request& search, std::uint32_t writes) {
    std::vector<TypeIndex> written;
    for (std::size_t i = 0; i < search.terms.size(); ++i) {
        if ((writes >> i & 1U) != 0 && search.terms[i].need != GRAFT_NEED_ABSENT) {
            written.push_back(search.terms[i].type);
        }
    }
    VisitJournal journal(place, call.storage(), 1, written);
    const GraftStatus status =
        queries.run(call.context(), search, written.empty() ? nullptr : &journal);
    journal.finish();
    return status;
}

/// `writes` has a bit for each term that the visitor may write.
GraftStatus runQuery(Call call, Queries& queries, ActiveJournal& place, const GraftQuery* request,
                     std::uint32_t writes) {
    if (writes != 0 && !call.gate().onGameThread()) {
        return refuseThread(call);
    }
    const GraftQuery query = readStruct(request);
    const AbiArray described(query.terms, query.termCount, query.termStride);
    if (described.size() > GRAFT_MAX_TERMS) {
        return call.errors().fail(GRAFT_ERROR_OVER_LIMIT, "a query has at most ", GRAFT_MAX_TERMS,
                                  " terms");
    }
    if (query.visit == nullptr || !described.valid()) {
        return call.isNull(query.visit == nullptr ? "query.visit" : "query.terms");
    }
    std::array<Term, GRAFT_MAX_TERMS> terms;
    bool hasRequired = false;
    for (std::size_t i = 0; i < described.size(); ++i) {
        if (const GraftStatus status = readTerm(call, described[i], terms[i]); status != GRAFT_OK) {
            return status;
        }
        hasRequired = hasRequired || terms[i].need == GRAFT_NEED_REQUIRED;
    }
    if (!hasRequired) {
        return call.logMistake(call.errors().fail(GRAFT_ERROR_INVALID_ARGUMENT,
                                                  "a query needs at least one required component"));
    }
    const Queries::Request search{{terms.data(), described.size()},
                                  query.includeInactive != 0,
                                  query.visit,
                                  query.userData,
                                  writes,
                                  query.changedSince};
    if (!call.gate().onGameThread()) {
        return queries.read(call.context(), search);
    }
    return call.journal() != nullptr ? runJournaled(call, queries, place, search, writes)
                                     : queries.run(call.context(), search);
}

/// The visitor may write every term, but only on the game thread.
GraftStatus runWithAnyAccess(Call call, Queries& queries, ActiveJournal& place,
                             const GraftQuery* request) {
    return runQuery(call, queries, place, request, call.gate().onGameThread() ? UINT32_MAX : 0);
}

GraftStatus presentMoment(Call call, GraftMoment* moment) {
    return call.answer("moment", moment, call.storage().versions().now());
}

GraftStatus updateRoster(Call call, GraftId id, GraftRoster* roster, GraftRosterChanges* changes) {
    if (roster == nullptr || changes == nullptr) {
        return call.isNull(roster == nullptr ? "roster" : "changes");
    }
    Context& context = call.context();
    if (*roster == 0) {
        context.rosters.try_emplace(context.newestRoster + 1);
        *roster = ++context.newestRoster;
    }
    const auto found = context.rosters.find(*roster);
    if (found == context.rosters.end()) {
        return call.errors().fail(GRAFT_ERROR_INVALID_ARGUMENT, "there is no open roster ",
                                  *roster);
    }
    // No actor has a component whose plugin is not loaded, and that is no error.
    const Catalog& catalog = call.storage().catalog();
    const TypeIndex type = catalog.findType(id).value_or(noType);
    if (type != noType && catalog.type(type).owner != noPlugin &&
        !catalog.type(type).is(Role::component)) {
        return call.errors().fail(GRAFT_ERROR_UNKNOWN_TYPE, catalog.type(type).name,
                                  " is not a component");
    }
    ActorRoster& kept = found->second;
    kept.update(call.storage(), type);
    return call.answer("changes", changes,
                       {0, kept.added().data(), kept.added().size(), kept.removed().data(),
                        kept.removed().size()});
}

/// It has an entry of its own, since a Transient closes its roster when the build has left.
GraftStatus closeRoster(GraftWorld* world, GraftRoster roster) noexcept {
    if (world == nullptr) {
        return GRAFT_ERROR_INVALID_ARGUMENT;
    }
    const HostSide hostSide([=] { touchByte(world); });
    auto& context = *static_cast<Context*>(world);
    if (context.world != nullptr && !Call(context).gate().onGameThread()) {
        return GRAFT_ERROR_WRONG_THREAD;
    }
    context.rosters.erase(roster);
    return GRAFT_OK;
}

}  // namespace

constexpr CallTable<GraftQueriesApi> queriesTable({
    {"queries.run", entry<&GraftQueriesApi::run, runWithAnyAccess, Access::read, Recorded::no>},
    {"queries.runWithAccess",
     entry<&GraftQueriesApi::runWithAccess, runQuery, Access::read, Recorded::no>},
    {"queries.now", entry<&GraftQueriesApi::now, presentMoment, Access::read, Recorded::no>},
    {"queries.updateRoster",
     entry<&GraftQueriesApi::updateRoster, updateRoster, Access::gameThread, Recorded::no>},
    {"queries.closeRoster", {[](GraftQueriesApi& api) { api.closeRoster = closeRoster; }, {}}},
});

}  // namespace graft::host
