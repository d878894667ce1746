#include "runtime/understudy.hpp"

#include "runtime/world_inputs.hpp"

#include <graft/host/paths.hpp>

namespace graft::host {

std::unique_ptr<Understudy> Understudy::make(const WorldHome::Host& host, const Episode& episode,
                                             std::size_t done) {
    const std::shared_ptr<const Cast>& cast = episode.start->cast;
    if (!cast || !cast->canBeDoubled) {
        return nullptr;
    }
    RuntimeOptions options = host.options;
    options.log = [](const LogEntry& /*entry*/) {};
    options.workers = 1;
    options.probeLimit = 0;
    auto made = std::make_unique<Understudy>(std::move(options), cast);
    made->world_ = &made->runtime_.createWorld();
    WorldHome& home = WorldHome::of(*made->world_);
    home.world().environment().assets.imitate(host.installation->assets(), *cast->assets);
    for (const Cast::Member& member : cast->members) {
        if (!made->runtime_.load(utf8Of(member.file->library()))) {
            return nullptr;
        }
    }

    if (!home.restore(*episode.start, Loss::refuse)) {
        return nullptr;
    }
    for (const Context* context : home.world().invoker().contexts()) {
        context->build->setSuspended(cast->isSuspended(context->build->name()));
    }
    for (const Happening& happening : std::span(episode.happenings).first(done)) {
        made->play(happening);
    }
    return made;
}

void Understudy::play(const Happening& happening) {
    // What fails now failed then.
    (void)(happening.isFrame() ? world_->step(happening.dt)
                               : repeatInput(*world_, happening.input));
}

}  // namespace graft::host
