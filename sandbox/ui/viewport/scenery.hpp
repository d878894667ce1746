// What there is to see in a World. It is read by name: if the sandbox joined as a plugin, history
// could not replay old builds, and core could not change its layout.
#pragma once

#include "ui/viewport/canvas.hpp"

#include <graft/host/survey.hpp>

#include <deque>
#include <optional>
#include <vector>

namespace graft::sandbox {

/// A flat form in the World.
struct Figure {
    /// Its corners, or enough points of its curve for that magnification.
    std::span<const Vec3> outline(float magnification, std::vector<Vec3>& points) const;
    bool contains(Vec3 point) const;
    float radius() const {
        return std::abs(right.x) + std::abs(right.y) + std::abs(up.x) + std::abs(up.y);
    }

    GraftActor actor = 0;
    core::Form form = core::Form::box;
    Vec3 centre;
    /// From the centre to its edges.
    Vec3 right;
    Vec3 up;
    core::Color colour;
    float order = 0;
    /// Null unless it shows an image.
    const core::Sprite* sprite = nullptr;
};

struct PosedActor {
    GraftActor actor = 0;
    core::Transform pose;
};

struct Lamp {
    core::Light light;
    core::Transform pose;
};

struct Caption {
    core::Text text;
    Vec3 position;
};

struct CameraView {
    Vec3 centre;
    float height = 20;
};

/// Each list holds only what the canvas shows, and lasts until the next call.
class Scenery {
public:
    /// Core computes children's poses only during frames. With `isStill`, the Scenery does.
    void beginReading(const host::World& world, bool isStill);

    /// The view of the camera in use.
    CameraView camera();
    core::Look look() const;

    /// With the sprites, in the order of drawing.
    const std::vector<Figure>& shapes(const Canvas& canvas);
    /// The rows of every swarm that has a `position`, and maybe a `size` and a `color`.
    const std::vector<Figure>& particles(const Canvas& canvas);
    /// Those nearest to the middle, if there are very many.
    std::vector<PosedActor> bodies(const Canvas& canvas);
    std::vector<Lamp> lamps(const Canvas& canvas);
    std::vector<Caption> captions(const Canvas& canvas);

    /// The uppermost shape or sprite there, or else an actor close by.
    GraftActor actorAt(const Canvas& canvas, Vec3 point);
    /// The actor's current pose. Nothing for an actor with no Transform.
    std::optional<core::Transform> poseOf(GraftActor actor, int levels = core::mostAncestors) const;

private:
    /// Calls `visit(actor, pose, numbers)` for each actor on which `type` runs. `numbers` are its
    /// fields at `paths`.
    template <class Visitor>
    void forEachPosed(std::string_view type, std::initializer_list<std::string_view> paths,
                      Visitor visit);
    void addSprites(const Canvas& canvas);

    const host::World* world_ = nullptr;
    bool isStill_ = false;
    host::Survey::Samples samples_;
    std::vector<Figure> figures_;
    std::deque<core::Sprite> sprites_;
};

}  // namespace graft::sandbox
