#pragma once
#include <graft/hide_macros.h>

#include <graft/host/render_frame.hpp>
#include <graft/host/result.hpp>

#include <chrono>
#include <string>
#include <type_traits>

namespace graft::host {

class World;

/// What one list of each frame holds. Names may be former names.
struct RenderSelection {
    struct Field {
        std::string type;
        /// Empty for the whole value.
        std::string path{};
    };

    struct Struct {
        std::string type;
        std::size_t size = 0;
    };

    /// For a type that a linked plugin of the engine declares or uses, so that no reload can change
    /// its layout.
    template <class T>
    static Struct structOf() {
        static_assert(std::is_trivially_copyable_v<T>,
                      "graft: a frame copies a struct as bytes; select the fields of this type as "
                      "numbers and values");
        return {std::string(typeName<T>()), sizeof(T)};
    }

    /// A component gives a row for each live actor on which it is switched on. The fields may be of
    /// any of the actor's components. A swarm gives its rows, and a resource one row. Their fields
    /// have to be their own.
    std::string type;
    /// Numbers, booleans and enums that lie in a type, or in the structs in it.
    std::vector<Field> numbers{};
    /// Whatever `World::get` can read, such as an image's name. These cost more.
    std::vector<Field> values{};
    std::vector<Struct> structs{};
};

/// Hands frames from the game thread to any number of other threads. It keeps no pointer to a
/// World, so either may end first.
class RenderFeed {
public:
    explicit RenderFeed(std::vector<RenderSelection> selections);
    RenderFeed(const RenderFeed&) = delete;
    RenderFeed& operator=(const RenderFeed&) = delete;
    /// No thread may be in a call of the feed. Its frames stay good.
    ~RenderFeed();

    /// Makes the World as it is the latest frame. It reads only what may have changed since the
    /// last call, and never waits for a renderer. It may be given another World each time.
    ///
    /// Call it on the game thread, between frames. Otherwise, or if memory runs out, it fails and
    /// publishes nothing. If a type or a field cannot be read, as after a reload that has removed
    /// it, the frame is published without it, and the first such problem is the result.
    Status publish(const World& world);

    /// Any thread.
    RenderFrame latest() const;
    /// The same, but first waits for up to `patience` until there is a later frame than `drawn`.
    RenderFrame latestAfter(const RenderFrame& drawn, std::chrono::milliseconds patience) const;

private:
    struct State;

    std::unique_ptr<State> state_;
};

}  // namespace graft::host

#include <graft/restore_macros.h>
