#include "cli/trace.hpp"

#include <graft/host/json.hpp>

#include <ostream>
#include <string>

namespace graft::sandbox {

void Trace::begin(const host::Zone& zone) {
    const std::size_t depth = depths_.back();
    depths_.push_back(zone.plugin.empty() ? depth : depth + 1);
    if (zone.plugin.empty()) {
        return;
    }
    std::string line = "trace " + std::to_string(zone.frame) + std::string(1 + 2 * depth, ' ');
    line += zone.actor != 0 ? host::formatHandle(zone.actor) : "-";
    if (!zone.actorName.empty()) {
        line += " " + host::toJson(std::string(zone.actorName));
    }
    line.append(" ")
        .append(zone.type.empty() ? zone.plugin : zone.type)
        .append(" ")
        .append(zone.name);
    status_->clear();
    *output_ << line + "\n";
}

void Trace::end() {
    depths_.pop_back();
}

}  // namespace graft::sandbox
