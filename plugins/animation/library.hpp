#pragma once

#include "clip.hpp"
#include "common/asset_cache.hpp"

#include <string>

namespace graft::animation {

struct CachedClip : common::CachedAsset {
    Clip clip;
};

class Library : public common::AssetCache<Library, CachedClip> {
public:
    /// The entry lasts as long as the Library. Unless it has a problem, it changes only in
    /// `refresh`.
    const CachedClip& find(World world, const std::string& name) {
        const CachedClip* const known = findEntry(name);
        return known != nullptr && known->problem.empty() ? *known : request(world, name);
    }

private:
    friend AssetCache;

    static constexpr auto read = &Asset::read;
    static constexpr const char* afterRefusal = "The old clip plays on";

    static CachedClip make(World world, const std::string& name, std::string_view source);
    static void release(CachedClip& /*entry*/) {}

    const CachedClip& request(World world, const std::string& name);
};

}  // namespace graft::animation
