#include "history/change_tracer.hpp"

#include "history/field_relations.hpp"
#include "invoke/queries.hpp"
#include "os/this_process.hpp"
#include "types/field_path.hpp"

#include <cstring>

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

Value ChangeTracer::read() {
    FieldReader::Reading reading = field_->find(*storage_);
    const Cell cell = reading.component;
    const FieldPlace place = cell ? findPlace(cell.schema(), reading.path) : FieldPlace();
    bytes_ = {};
    const Cell byType = cell ? storage_->find(reading.actor, cell.type()) : Cell();
    // A slot is not found by its type.
    if (place.type != nullptr && place.type->plain && byType && byType.value() == cell.value()) {
        bytes_ = {
            reading.actor,
            cell.type(),
            place.offset,
            {static_cast<const char*>(offsetBy(cell.value(), place.offset)), place.type->size}};
    }
    return std::move(reading.value);
}

bool ChangeTracer::hasSameBytes() const {
    const Cell cell = storage_->actors().isAlive(bytes_.actor)
                          ? storage_->find(bytes_.actor, bytes_.component)
                          : Cell();
    return cell && std::memcmp(offsetBy(cell.value(), bytes_.offset), bytes_.content.data(),
                               bytes_.content.size()) == 0;
}

void ChangeTracer::look() {
    if (hasSameBytes()) {
        return;
    }
    Value now = read();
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
