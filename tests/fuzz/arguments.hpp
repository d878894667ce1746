// The arguments of the C tables' entries, by their types. They are often wrong, but a pointer that
// is not null always has what it claims.
#pragma once

#include "forge.hpp"

#include <graft/abi/plugin.h>

#include <type_traits>

namespace graft::fuzz {

class Arguments {
public:
    /// `numbers` has the handles, timers, slots and subscriptions that calls have given so far.
    Arguments(Tape& tape, std::deque<std::uint64_t>& numbers)
        : tape_(&tape), numbers_(&numbers), forge_(tape) {}

    template <class T>
    T next() {
        return make(std::type_identity<T>());
    }

    GraftId type();
    GraftActor actor();
    Forge& forge() { return forge_; }

private:
    template <class T>
    using As = std::type_identity<T>;

    std::uint32_t make(As<std::uint32_t>) { return tape_->number(4); }
    double make(As<double>) { return tape_->real(); }
    /// C has one type for a handle, an id and a count.
    std::uint64_t make(As<std::uint64_t>);
    /// Of the type whose id came last.
    const void* make(As<const void*>);
    GraftText make(As<GraftText>);
    GraftVec3 make(As<GraftVec3>);
    const GraftSpawn* make(As<const GraftSpawn*>);
    const GraftPoolDesc* make(As<const GraftPoolDesc*>);
    const GraftMessage* make(As<const GraftMessage*>);
    const GraftContact* make(As<const GraftContact*>);
    const GraftDatum* make(As<const GraftDatum*>) { return forge_.keep(datum(0)); }
    static const GraftSceneEntry* make(As<const GraftSceneEntry*>) { return nullptr; }
    static const GraftContent* make(As<const GraftContent*>) { return nullptr; }

    /// The rest are places for results.
    std::uint64_t* make(As<std::uint64_t*>);
    template <class Result>
    Result* make(As<Result*>) {
        if constexpr (std::is_same_v<Result, GraftDatum>) {
            GraftDatum wanted{};
            wanted.kind = tape_->number(9);
            return forge_.keep(wanted);
        } else if constexpr (requires(Result result) { result.structSize; }) {
            return forge_.keep(Result{});
        } else {
            static Result result{};
            return tape_->rarely() ? nullptr : &result;
        }
    }

    GraftDatum datum(unsigned depth);
    template <class Desc>
    void addValues(Desc& desc);

    Tape* tape_;
    std::deque<std::uint64_t>* numbers_;
    Forge forge_;
    std::uint64_t latest_ = 0;
};

}  // namespace graft::fuzz
