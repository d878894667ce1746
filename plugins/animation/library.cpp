#include "library.hpp"

namespace graft::animation {

const CachedClip& Library::request(World world, const std::string& name) {
    CachedClip& entry = entries()[name];
    load(world, name, entry);
    return entry;
}

CachedClip Library::make(World world, const std::string& name, std::string_view source) {
    CachedClip entry;
    entry.source = source;
    if (const Result decoded = world.asset(name).decode(entry.clip); !decoded) {
        entry.problem = decoded.message();
    } else if (const std::string problem = entry.clip.finish(); !problem.empty()) {
        entry.problem = name + ": " + problem;
    } else {
        entry.digest = idOf(source);
    }
    return entry;
}

}  // namespace graft::animation
