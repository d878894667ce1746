#pragma once

#include "fixtures/herd.hpp"
#include "support/stage.hpp"

namespace graft::test {

/// A stage for many actors with plain components.
class HerdStage : public Stage {
protected:
    HerdStage() { load({"herd_v1"}); }

    World typed() const { return viewOf("herd"); }

    /// Each one's id is its index, and its weight half of that.
    std::vector<Actor> breed(int count, std::string_view archetype = "herd.Cow") const {
        std::vector<Actor> actors;
        actors.reserve(static_cast<std::size_t>(count));
        for (int id = 0; id < count; ++id) {
            actors.push_back(typed().spawn(archetype, herd::Brand{id, static_cast<float>(id) / 2}));
        }
        return actors;
    }
};

}  // namespace graft::test
