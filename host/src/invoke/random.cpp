#include "invoke/random.hpp"

#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

namespace graft::host {

void Random::copyState(StateCopier& copier) {
    copier.copy(state_);
}

void Random::save(StateWriter& writer) const {
    writer.putAlways("random", state_);
}

void Random::restore(StateReader& /*reader*/, Node root) {
    state_ = root["random"].count();
}

}  // namespace graft::host
