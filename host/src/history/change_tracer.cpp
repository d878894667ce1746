#include "history/change_tracer.hpp"

#include "invoke/queries.hpp"
#include "os/this_process.hpp"

namespace graft::host {

void ChangeTracer::begin(const Zone& zone) {
    look();
    ++zones_;
    // A query's visitor is a part of whatever began the query.
    if (zone.name == queryZone) {
        open_.push_back(open_.empty() ? OpenZone() : OpenZone(open_.back()));
        return;
    }
    open_.push_back({{.plugin = std::string(zone.plugin),
                      .type = std::string(zone.type),
                      .hook = std::string(zone.name),
                      .actor = zone.actor,
                      .actorName = std::string(zone.actorName)},
                     zones_});
    if (zones_ == breakAt_) {
        // The next call into the plugin is the one that writes the field. Set a breakpoint in that
        // hook, and continue.
        stopInDebugger();
    }
}

void ChangeTracer::end() {
    look();
    open_.pop_back();
}

void ChangeTracer::look() {
    Value now = field_->read(*storage_);
    if (areAlike(now, value_)) {
        return;
    }
    change_ = open_.empty() ? PastChange() : open_.back().writer;
    change_->before = std::exchange(value_, now);
    change_->after = std::move(now);
    zoneOfChange_ = open_.empty() ? 0 : open_.back().number;
}

std::optional<PastChange> ChangeTracer::takeChange() {
    look();
    return std::exchange(change_, std::nullopt);
}

}  // namespace graft::host
