#pragma once

#include "dispatch/creation.hpp"
#include "dispatch/teardown.hpp"

#include <boost/container/small_vector.hpp>

namespace graft::host {

/// Actors that are being given their initial values. Unless they are committed, they vanish with
/// this object, and no hook or observer hears of them.
class Draft {
public:
    Draft(Creation& creation, Teardown& teardown) : creation_(&creation), teardown_(&teardown) {}
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() {
        for (auto actor = actors_.rbegin(); actor != actors_.rend(); ++actor) {
            if (*actor != 0) {
                teardown_->undo(*actor);
            }
        }
    }

    GraftStatus add(const Spawn& spawn) { return creation_->begin(spawn, actors_.emplace_back()); }

    /// The actor that the `index`th call of `add` made.
    GraftActor operator[](std::size_t index) const { return actors_[index]; }

    /// Only if every `add` has succeeded.
    GraftStatus commit() {
        Actors actors;
        actors.swap(actors_);
        return creation_->commit({actors.data(), actors.size()});
    }

private:
    using Actors = boost::container::small_vector<GraftActor, 1>;

    Creation* creation_;
    Teardown* teardown_;
    Actors actors_;
};

}  // namespace graft::host
