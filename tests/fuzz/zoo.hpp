// A plugin with one of everything that a World can hold. No value and no call makes it misbehave.
#pragma once

#include <graft/graft.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace graft::fuzz {

struct Plain {
    std::uint32_t count = 1;
    bool flag = false;
    ActorRef other;
};
GRAFT_TYPE(Plain, "z.Plain", count, flag, other);

struct Note {
    std::string text = "too long for a small string";
    std::vector<float> numbers;
};
GRAFT_TYPE(Note, "z.Note", text, numbers);

/// The zoo calls this in each of its hooks and observers, and in its system.
using Interjection = std::function<void(World)>;

GraftPlugin zooPlugin();
/// It lasts until the next. Empty for none.
void setInterjection(Interjection interjection);

/// A value of the zoo's type with this id, or of no type if it has none.
const void* sampleOf(GraftId type);

/// It has all the keys of a scene, and needs the zoo, `kinds` and `core`.
std::string zooScene();

}  // namespace graft::fuzz
