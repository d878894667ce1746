// What there is to see in a World. It is read by name: if the tools joined as a plugin, history
// could not replay old builds, and core could not change its layout.
#pragma once

#include <graft/host/survey.hpp>
#include <graft/tools/picture.hpp>

namespace graft::tools {

/// A rectangle of the World's XY plane.
struct ViewArea {
    /// Whether any of the circle may lie in it. False for a NaN.
    bool shows(Vec3 point, float radius) const {
        return std::abs(point.x - centre.x) - radius <= half.x &&
               std::abs(point.y - centre.y) - radius <= half.y;
    }

    Vec3 centre;
    Vec3 half{};
};

struct PosedActor {
    GraftActor actor = 0;
    core::Transform pose;
};

class Scenery {
public:
    /// Core computes children's poses only during frames. With `isStill`, the Scenery does.
    /// `samples` is memory that it may use.
    Scenery(const host::World& world, bool isStill, host::Survey::Samples& samples)
        : world_(&world), isStill_(isStill), samples_(&samples) {}

    const host::World& world() const { return *world_; }

    /// The view of the camera in use.
    CameraView camera();

    /// All but the camera and the wires.
    Picture pictureOf(const ViewArea& area, GraftActor selected);

    /// Those nearest to the middle, if there are very many.
    std::vector<PosedActor> bodies(const ViewArea& area);

    /// The uppermost shape or sprite there, or else an actor within `reach`.
    GraftActor actorAt(Vec3 point, float reach);

    /// The actor's current pose. Nothing for an actor with no Transform.
    std::optional<core::Transform> poseOf(GraftActor actor, int levels = core::mostAncestors) const;

private:
    struct Placed {
        Figure figure;
        GraftActor actor = 0;
        float order = 0;
    };

    /// Calls `visit(actor, pose, numbers)` for each actor on which `type` runs. `numbers` are its
    /// fields at `paths`.
    template <class Visitor>
    void forEachPosed(std::string_view type, std::initializer_list<std::string_view> paths,
                      Visitor visit);

    /// The same for the first few that are fixed to the screen, with their anchor and offset.
    template <class Visitor>
    void forEachAnchored(std::string_view type, std::initializer_list<std::string_view> paths,
                         Visitor visit);

    std::string textAt(GraftActor actor, std::string_view type, std::string_view path) const;
    core::Look look() const;
    /// With the sprites, in the order of drawing.
    std::vector<Placed> shapes(const ViewArea& area, std::vector<core::Sprite>& sprites);
    void addSprites(const ViewArea& area, std::vector<Placed>& figures,
                    std::vector<core::Sprite>& sprites);
    void addShapes(const ViewArea& area, GraftActor selected, Picture& picture);
    void addParticles(const ViewArea& area, Picture& picture);
    void addHud(Picture& picture);
    std::vector<Lamp> lamps(const ViewArea& area);
    std::vector<Caption> captions(const ViewArea& area);

    const host::World* world_;
    bool isStill_;
    host::Survey::Samples* samples_;
};

}  // namespace graft::tools
