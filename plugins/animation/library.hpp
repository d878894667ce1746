#pragma once

#include "clip.hpp"

#include <cstdint>
#include <map>
#include <string>

namespace graft::animation {

/// The clips that have been asked for, as their files now have them.
class Library {
public:
    struct Entry {
        /// Empty unless there is no clip to play.
        std::string problem;
        Clip clip;
        std::string source;
    };

    /// The entry lasts as long as the Library, and changes only in `refresh`.
    const Entry& find(World world, const std::string& name);

    /// Takes the files that have changed. One with a mistake is logged, and its old clip stays.
    /// True if there may have been any.
    bool refresh(World world);

private:
    static void load(World world, const std::string& name, Entry& entry);

    std::map<std::string, Entry> entries_;
    std::uint64_t revision_ = 0;
};

}  // namespace graft::animation
