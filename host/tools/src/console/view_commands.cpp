#include "console/view_commands.hpp"

#include "console/references.hpp"
#include "view/wireframes.hpp"

#include <graft/host/paths.hpp>
#include <graft/tools/members.hpp>

#include <algorithm>
#include <array>
#include <set>

namespace graft::tools {
namespace {

using host::Value;

float lengthIn(const Value& request, std::string_view name, float otherwise = 0) {
    constexpr double largest = 1e30;
    const double number = asNumber(memberOrNull(request, name)).value_or(otherwise);
    return static_cast<float>(std::clamp(number, -largest, largest));
}

Value valueOfVector(Vec3 vector) {
    return Value::Object{{"x", vector.x}, {"y", vector.y}, {"z", vector.z}};
}

Reply takePicture(Game& game, const Invocation& arguments) {
    constexpr float pixelsOfRing = 4;
    const auto start = std::chrono::steady_clock::now();
    const Value& request = *arguments.json;
    Scenery scenery(game.world(), game.isHeld(), game.services().samples);
    const CameraView camera = scenery.camera();
    const float height = lengthIn(request, "height", 1);
    const float pixel = camera.height / lengthIn(request, "zoom", 1) / height;
    // A pixel wider, so that rounding loses nothing at an edge.
    const ViewArea area{camera.centre + Vec3{lengthIn(request, "x"), lengthIn(request, "y"), 0},
                        Vec3{lengthIn(request, "width", 1) + 1, height + 1, 0} * (pixel / 2)};
    Picture picture = scenery.pictureOf(area, actorOrNone(game, memberOrNull(request, "selected")));
    picture.camera = camera;
    if (isTrue(request, "colliders")) {
        picture.wires = wiresOf(scenery, area, pixelsOfRing * pixel);
    }
    Value value = valueOfPicture(std::move(picture));
    value.set("seconds",
              std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    return value;
}

/// A part of a prefab's instance stands for the instance, unless it has been selected. A child also
/// stands for a selected ancestor.
GraftActor actorToDrag(const host::Survey& survey, GraftActor hit, GraftActor selected) {
    GraftActor instance = 0;
    GraftActor each = hit;
    for (int level = 0; level < core::mostAncestors && survey.describe(each); ++level) {
        if (each == selected) {
            return each;
        }
        instance = instance == 0 && !survey.asPrefabChild(each) ? each : instance;
        each = survey.describe(each)->parent;
    }
    return instance;
}

Reply pickActor(Game& game, const Invocation& arguments) {
    const Value& request = *arguments.json;
    const host::Survey survey(game.world());
    Scenery scenery(game.world(), game.isHeld(), game.services().samples);
    const GraftActor hit = scenery.actorAt({lengthIn(request, "x"), lengthIn(request, "y"), 0},
                                           lengthIn(request, "reach"));
    Value value = Value::Object{{"actor", Value::Handle{hit}}};
    const GraftActor dragged =
        actorToDrag(survey, hit, actorOrNone(game, memberOrNull(request, "selected")));
    if (const std::optional<core::Transform> pose = scenery.poseOf(dragged);
        pose && core::isFinite(pose->position)) {
        const core::Transform space =
            scenery.poseOf(survey.describe(dragged)->parent).value_or(core::Transform{});
        value.set("drags", Value::Handle{dragged});
        value.set("position", valueOfVector(pose->position));
        value.set("space", Value::Object{{"position", valueOfVector(space.position)},
                                         {"rotation", valueOfVector(space.rotation)},
                                         {"scale", valueOfVector(space.scale)}});
    }
    return value;
}

/// The file then counts as an input, so that no output replaces it.
Reply findAssetFile(Game& game, const Invocation& arguments) {
    const host::Result<std::filesystem::path> file = game.runtime().findAsset(arguments.words[0]);
    if (!file) {
        return file.error();
    }
    const host::Status reserved = game.world().reserveFile(*file, host::FileUse::input);
    std::error_code ignored;
    return reserved ? Reply(host::utf8Of(std::filesystem::absolute(*file, ignored)))
                    : reserved.error();
}

Reply checkScreenshot(Game& game, const Invocation& arguments) {
    host::World& world = game.world();
    std::set<std::string> images;
    // Also those of the sprites that have not been drawn.
    for (const GraftActor actor : host::Survey(world).changedSince(typeName<core::Sprite>(), {})) {
        const host::Result<Value> image = world.get(actor, typeName<core::Sprite>(), "image");
        images.insert(image ? textOf(*image) : "");
    }
    for (const std::string& name : images) {
        if (const host::Result<std::filesystem::path> file = game.runtime().findAsset(name)) {
            (void)world.reserveFile(*file, host::FileUse::input);
        }
    }
    return reply(
        world.checkOutput(host::pathFromUtf8(arguments.words[0]), host::FileUse::screenshot));
}

constexpr auto viewTable = std::to_array<BuiltInCommand>({
    {"view JSON", takePicture, asQuery},
    {"pick JSON", pickActor, asQuery},
    {"asset NAME", findAssetFile, asQuery},
    {"checkshot FILE", checkScreenshot, asQuery},
});

}  // namespace

std::span<const BuiltInCommand> viewCommands() {
    return viewTable;
}

}  // namespace graft::tools
