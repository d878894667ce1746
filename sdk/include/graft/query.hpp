#pragma once
#include <graft/hide_macros.h>

#include <graft/actor.hpp>
#include <graft/detail/boundary.hpp>
#include <graft/detail/call.hpp>
#include <graft/detail/row_loop.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace graft {

/// A point in one World's history of writes. No field can hold it, since it means nothing in a
/// save; keep it in a Transient. The default lies before everything, and so does a moment from
/// before a reload or a restore.
struct Moment {
    GraftMoment value = 0;
};

namespace detail {

template <class T, GraftNeed wanted>
struct Filter {
    using Component = T;
    static constexpr GraftNeed need = wanted;
};

template <class... Parameters>
struct ParameterList {};

// Only their result types are used.
template <class Returned, class Owner, class Self, class... Parameters>
ParameterList<Parameters...> afterActor(Returned (Owner::*)(Self, Parameters...));
template <class Returned, class Owner, class Self, class... Parameters>
ParameterList<Parameters...> afterActor(Returned (Owner::*)(Self, Parameters...) const);

}  // namespace detail

/// Visits actors by their components:
///
///     world.query().without<Frozen>().each([](Actor, Health& health, const Armour* armour) {…});
///
/// The visitor's parameters say what it needs: `T&` or `const T&` if required, `T*` if optional. It
/// is a callback, so structural changes are deferred. The first required component drives the
/// search, counting those of `with` first, so name the rarest first. On another thread than the
/// game's, every parameter must be `const`.
template <class... Filters>
class Query {
public:
    explicit Query(GraftWorld* world, bool inactive = false, Moment since = {})
        : world_(world), inactive_(inactive), since_(since) {}

    /// Requires a component that the visitor does not take.
    template <class T>
    Query<Filters..., detail::Filter<T, GRAFT_NEED_REQUIRED>> with() const {
        return Query<Filters..., detail::Filter<T, GRAFT_NEED_REQUIRED>>(world_, inactive_, since_);
    }

    /// Leaves out the actors that have it.
    template <class T>
    Query<Filters..., detail::Filter<T, GRAFT_NEED_ABSENT>> without() const {
        return Query<Filters..., detail::Filter<T, GRAFT_NEED_ABSENT>>(world_, inactive_, since_);
    }

    /// Otherwise it visits only live actors whose required components are all switched on.
    Query includeInactive() const { return Query(world_, true, since_); }

    /// Leaves out the actors that have certainly not changed since the moment. It never misses a
    /// change, but also visits the neighbours of a changed actor. Take `const` parameters: any
    /// other counts as a change again.
    Query changedSince(Moment moment) const { return Query(world_, inactive_, moment); }

    /// Runs the query.
    template <class Visitor>
    Result each(Visitor visit) const {
        return run(visit, decltype(detail::afterActor(&Visitor::operator())){});
    }

private:
    template <class Term>
    static GraftTerm describe() {
        return {sizeof(GraftTerm), Term::need, typeId<typename Term::Component>()};
    }

    /// A bit for each term whose parameter is not `const`. Terms beyond the limit fail the query.
    template <class... Parameters>
    static constexpr std::uint32_t writtenTerms() {
        std::uint32_t writes = 0;
        [[maybe_unused]] std::uint32_t term = sizeof...(Filters);
        ((writes |= (detail::Column<Parameters>::isReadOnly ? 0U : 1U) << term++ % GRAFT_MAX_TERMS),
         ...);
        return writes;
    }

    template <class Visitor, class... Parameters>
    static GraftStatus visitBatch(GraftWorld* world, void* visitor,
                                  const GraftBatch* batch) noexcept {
        const auto body = [visitor](std::size_t /*row*/, const float* /*dts*/, Actor actor,
                                    Parameters... values) {
            (*static_cast<Visitor*>(visitor))(actor, values...);
        };
        GRAFT_DETAIL_RUN_IN(world, detail::visitRows<Parameters...>(
                                       world, *batch, sizeof...(Filters), [body] { return body; }))
    }

    template <class Visitor, class... Parameters>
    Result run(Visitor& visit, detail::ParameterList<Parameters...> /*parameters*/) const {
        static_assert((detail::Indirect<Parameters> && ...),
                      "graft: a query's visitor takes the actor, and then each component as a T&, "
                      "const T& or T*");
        const GraftTerm terms[] = {
            describe<Filters>()..., describe<detail::Column<Parameters>>()..., {}};
        const GraftQuery query{.structSize = sizeof(GraftQuery),
                               .includeInactive = inactive_ ? 1U : 0U,
                               .terms = terms,
                               .termCount = sizeof...(Filters) + sizeof...(Parameters),
                               .termStride = sizeof(GraftTerm),
                               .visit = &visitBatch<Visitor, Parameters...>,
                               .userData = &visit,
                               .changedSince = since_.value};
        return detail::call<&GraftQueriesApi::runWithAccess>(world_, &query,
                                                             writtenTerms<Parameters...>());
    }

    GraftWorld* world_;
    bool inactive_;
    Moment since_;
};

}  // namespace graft

#include <graft/restore_macros.h>
