#include "library.hpp"

namespace graft::animation {

const Library::Entry& Library::find(World world, const std::string& name) {
    const auto [place, isNew] = entries_.try_emplace(name);
    if (isNew || !place->second.problem.empty()) {
        load(world, name, place->second);
    }
    return place->second;
}

bool Library::refresh(World world) {
    if (revision_ == world.assetRevision()) {
        return false;
    }
    bool changed = false;
    for (auto& [name, entry] : entries_) {
        const std::string before = entry.source;
        load(world, name, entry);
        if (entry.source != before && entry.problem.empty()) {
            world.log("reloaded " + name);
            changed = true;
        }
    }
    revision_ = world.assetRevision();
    return changed;
}

void Library::load(World world, const std::string& name, Entry& entry) {
    const Asset asset = world.asset(name);
    std::string_view source;
    if (const Result read = asset.read(source); !read) {
        entry.problem = read.message();
        return;
    }
    if (source == entry.source && !source.empty()) {
        if (!entry.problem.empty()) {
            asset.refuse();
        }
        return;
    }
    entry.source = source;
    entry.clip = {};
    if (const Result decoded = asset.decode(entry.clip); !decoded) {
        entry.problem = decoded.message();
    } else {
        const std::string problem = entry.clip.finish();
        entry.problem = problem.empty() ? problem : name + ": " + problem;
    }
    if (!entry.problem.empty() && asset.refuse()) {
        world.log("refused: " + entry.problem + ". The old clip plays on", LogLevel::error);
        load(world, name, entry);
    }
}

}  // namespace graft::animation
