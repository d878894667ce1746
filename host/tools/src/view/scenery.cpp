#include "view/scenery.hpp"

#include "view/floats.hpp"

#include <algorithm>
#include <array>

namespace graft::tools {
namespace {

using core::Transform;
using host::Value;

constexpr std::size_t longestText = 4000;
constexpr std::size_t mostFigures = 25'000;

core::Color colourIn(const Value& object, std::string_view name) {
    const Value& colour = memberOrNull(object, name);
    return {floatOf(colour, "r"), floatOf(colour, "g"), floatOf(colour, "b"), floatOf(colour, "a")};
}

/// The enum's member with this number, or the first member if there is none.
template <class Enum>
Enum memberAt(float number, Enum last) {
    return number >= 0 && number <= static_cast<float>(last)
               ? static_cast<Enum>(static_cast<int>(number))
               : Enum{};
}

/// `n` has the width, the height and the colour.
Figure figureAt(const Transform& pose, core::Form form, const float* n) {
    return {form,
            pose.position,
            core::rotated({pose.scale.x * n[0] / 2, 0, 0}, pose.rotation),
            core::rotated({0, pose.scale.y * n[1] / 2, 0}, pose.rotation),
            {n[2], n[3], n[4], n[5]}};
}

bool mayShow(const ViewArea& area, const Transform& pose, const float* size) {
    return area.shows(pose.position,
                      std::abs(size[0] * pose.scale.x) + std::abs(size[1] * pose.scale.y));
}

bool isDrawable(const Figure& figure, float order) {
    return core::isFinite(figure.centre) && std::isfinite(figure.radius() + order);
}

bool covers(const Figure& figure, Vec3 point) {
    const Vec3 way = point - figure.centre;
    const float area = figure.right.x * figure.up.y - figure.right.y * figure.up.x;
    const float x = (way.x * figure.up.y - way.y * figure.up.x) / area;
    const float y = (figure.right.x * way.y - figure.right.y * way.x) / area;
    return figure.form == core::Form::ball ? x * x + y * y <= 1
                                           : std::abs(x) <= 1 && std::abs(y) <= 1;
}

/// Only every n-th of `count` figures is drawn. Returns n.
std::size_t strideFor(std::size_t count, Picture& picture) {
    const std::size_t stride = 1 + (count - std::min<std::size_t>(count, 1)) / mostFigures;
    picture.leftOut += static_cast<std::uint32_t>(count - (count + stride - 1) / stride);
    return stride;
}

}  // namespace

template <class Visitor>
void Scenery::forEachPosed(std::string_view type, std::initializer_list<std::string_view> paths,
                           Visitor visit) {
    // Without "world.", each is the path in a Transform.
    constexpr auto placed =
        std::to_array<std::string_view>({"world.position.x", "world.position.y", "world.position.z",
                                         "world.rotation.x", "world.rotation.y", "world.rotation.z",
                                         "world.scale.x", "world.scale.y", "world.scale.z"});
    std::vector<host::Survey::Quantity> quantities;
    quantities.reserve(2 * placed.size() + paths.size());
    for (const std::string_view path : placed) {
        quantities.push_back({typeName<Transform>(), path.substr(path.find('.') + 1)});
    }
    for (const std::string_view path : placed) {
        quantities.push_back({typeName<core::Parent>(), path});
    }
    for (const std::string_view path : paths) {
        quantities.push_back({type, path});
    }
    host::Survey(*world_).sample(type, quantities, *samples_);
    const float* row = samples_->numbers.data();
    for (const GraftActor actor : samples_->actors) {
        const bool isChild = !std::isnan(row[placed.size()]);
        const float* n = isChild ? row + placed.size() : row;
        const Transform stored{{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, {n[6], n[7], n[8]}};
        visit(actor, isChild && isStill_ ? poseOf(actor).value_or(stored) : stored,
              row + 2 * placed.size());
        row += quantities.size();
    }
}

template <class Visitor>
void Scenery::forEachAnchored(std::string_view type, std::initializer_list<std::string_view> paths,
                              Visitor visit) {
    constexpr std::size_t most = 256;
    std::vector<host::Survey::Quantity> quantities{
        {type, "anchor"}, {type, "offset.x"}, {type, "offset.y"}};
    for (const std::string_view path : paths) {
        quantities.push_back({type, path});
    }
    host::Survey(*world_).sample(type, quantities, *samples_);
    for (std::size_t i = 0; i < std::min(samples_->actors.size(), most); ++i) {
        const float* n = &samples_->numbers[i * quantities.size()];
        visit(samples_->actors[i], memberAt(n[0], core::Anchor::bottomRight), Vec3{n[1], n[2], 0},
              n + 3);
    }
}

std::string Scenery::textAt(GraftActor actor, std::string_view type, std::string_view path) const {
    const host::Result<Value> text = world_->get(actor, type, path);
    return text ? textOf(*text) : "";
}

std::optional<Transform> Scenery::poseOf(GraftActor actor, int levels) const {
    const host::Result<Value> value = world_->get(actor, typeName<Transform>());
    if (!value || levels == 0) {
        return std::nullopt;
    }
    const Transform local{vectorOf(*value, "position"), vectorOf(*value, "rotation"),
                          vectorOf(*value, "scale")};
    const host::Result<Value> parent = world_->get(actor, typeName<core::Parent>(), "actor");
    const auto* above = parent ? parent->as<Value::Handle>() : nullptr;
    return above != nullptr
               ? core::combined(poseOf(above->actor, levels - 1).value_or(Transform()), local)
               : local;
}

CameraView Scenery::camera() {
    CameraView found;
    float highest = -INFINITY;
    forEachPosed(typeName<core::Camera>(), {"height", "fieldOfView", "priority"},
                 [&](GraftActor, const Transform& pose, const float* n) {
                     const float height = n[1] > 0 ? 2 * std::abs(pose.position.z) *
                                                         std::tan(n[1] * core::radiansPerDegree / 2)
                                                   : n[0];
                     if (n[2] > highest && core::isFinite(pose.position) && height > 1e-3F &&
                         height < 1e9F) {
                         found = {pose.position, height};
                         highest = n[2];
                     }
                 });
    return found;
}

core::Look Scenery::look() const {
    const host::Result<Value> environment = world_->getResource(typeName<core::Environment>());
    for (const char* name : {"preview", "authored"}) {
        if (const Value* look = environment ? environment->find(name) : nullptr;
            look != nullptr && !look->isNull()) {
            return {colourIn(*look, "background"), colourIn(*look, "ambient"),
                    floatOf(*look, "lights")};
        }
    }
    return {};
}

void Scenery::addSprites(const ViewArea& area, std::vector<Placed>& figures,
                         std::vector<core::Sprite>& sprites) {
    const auto whole = [](float number, float least) {
        constexpr float most = 1e9F;
        return static_cast<std::uint32_t>(number > least ? std::min(number, most) : least);
    };
    forEachPosed(typeName<core::Sprite>(),
                 {"size.x", "size.y", "color.r", "color.g", "color.b", "color.a", "order",
                  "columns", "rows", "frame", "flipX", "flipY", "tiled", "smooth"},
                 [&](GraftActor actor, const Transform& pose, const float* n) {
                     if (!mayShow(area, pose, n)) {
                         return;
                     }
                     if (Figure figure = figureAt(pose, core::Form::box, n);
                         isDrawable(figure, n[6])) {
                         sprites.push_back({.columns = whole(n[7], 1),
                                            .rows = whole(n[8], 1),
                                            .frame = whole(n[9], 0),
                                            .flipX = n[10] > 0,
                                            .flipY = n[11] > 0,
                                            .tiled = n[12] > 0,
                                            .smooth = n[13] > 0});
                         figure.sprite = static_cast<std::uint32_t>(sprites.size());
                         figures.push_back({figure, actor, n[6]});
                     }
                 });
}

std::vector<Scenery::Placed> Scenery::shapes(const ViewArea& area,
                                             std::vector<core::Sprite>& sprites) {
    std::vector<Placed> figures;
    forEachPosed(typeName<core::Shape>(),
                 {"size.x", "size.y", "color.r", "color.g", "color.b", "color.a", "order", "form"},
                 [&](GraftActor actor, const Transform& pose, const float* n) {
                     if (!mayShow(area, pose, n)) {
                         return;
                     }
                     const Figure figure = figureAt(pose, memberAt(n[7], core::Form::wedge), n);
                     if (isDrawable(figure, n[6])) {
                         figures.reserve(samples_->actors.size());
                         figures.push_back({figure, actor, n[6]});
                     }
                 });
    addSprites(area, figures, sprites);
    const auto isBelow = [](const Placed& one, const Placed& other) {
        return std::pair(one.figure.centre.z, one.order) <
               std::pair(other.figure.centre.z, other.order);
    };
    if (!std::is_sorted(figures.begin(), figures.end(), isBelow)) {
        std::stable_sort(figures.begin(), figures.end(), isBelow);
    }
    return figures;
}

void Scenery::addShapes(const ViewArea& area, GraftActor selected, Picture& picture) {
    std::vector<core::Sprite> sprites;
    const std::vector<Placed> all = shapes(area, sprites);
    picture.shapes.reserve(std::min(all.size(), mostFigures));
    for (std::size_t i = 0, stride = strideFor(all.size(), picture); i < all.size(); i += stride) {
        if (Figure& figure = picture.shapes.emplace_back(all[i].figure); figure.sprite != 0) {
            picture.sprites.emplace_back(sprites[figure.sprite - 1]).image =
                textAt(all[i].actor, typeName<core::Sprite>(), "image");
            figure.sprite = static_cast<std::uint32_t>(picture.sprites.size());
        }
    }
    if (const auto found = std::ranges::find(all, selected, &Placed::actor); found != all.end()) {
        picture.selection = found->figure;
    }
}

void Scenery::addParticles(const ViewArea& area, Picture& picture) {
    constexpr float usualSize = 0.1F;
    std::vector<Figure> all;
    const host::Survey survey(*world_);
    for (const std::string& type : survey.names().swarms) {
        const std::array<host::Survey::Quantity, 7> quantities{{{type, "position.x"},
                                                                {type, "position.y"},
                                                                {type, "size"},
                                                                {type, "color.r"},
                                                                {type, "color.g"},
                                                                {type, "color.b"},
                                                                {type, "color.a"}}};
        survey.sample(type, quantities, *samples_);
        for (std::size_t first = 0; first < samples_->numbers.size(); first += quantities.size()) {
            const float* n = &samples_->numbers[first];
            const float half = (std::isfinite(n[2]) ? n[2] : usualSize) / 2;
            if (area.shows({n[0], n[1], 0}, half)) {
                all.push_back({core::Form::box,
                               {n[0], n[1], 0},
                               {half, 0, 0},
                               {0, half, 0},
                               {n[3], n[4], n[5], n[6]}});
            }
        }
    }
    for (std::size_t i = 0, stride = strideFor(all.size(), picture); i < all.size(); i += stride) {
        picture.particles.push_back(all[i]);
    }
}

void Scenery::addHud(Picture& picture) {
    forEachAnchored(typeName<core::ScreenBar>(),
                    {"value", "size.x", "size.y", "color.r", "color.g", "color.b", "color.a",
                     "background.r", "background.g", "background.b", "background.a", "order"},
                    [&](GraftActor, core::Anchor anchor, Vec3 offset, const float* n) {
                        constexpr float highest = 2e9F;
                        if (std::isfinite(n[11])) {
                            picture.bars.push_back(
                                {n[0],
                                 anchor,
                                 offset,
                                 {n[1], n[2], 0},
                                 {n[3], n[4], n[5], n[6]},
                                 {n[7], n[8], n[9], n[10]},
                                 static_cast<std::int32_t>(std::clamp(n[11], -highest, highest))});
                        }
                    });
    std::ranges::stable_sort(picture.bars, {}, &core::ScreenBar::order);
    constexpr std::string_view type = typeName<core::ScreenText>();
    forEachAnchored(type, {"height", "color.r", "color.g", "color.b", "color.a"},
                    [&](GraftActor actor, core::Anchor anchor, Vec3 offset, const float* n) {
                        picture.texts.push_back({textAt(actor, type, "text").substr(0, longestText),
                                                 anchor,
                                                 offset,
                                                 n[0],
                                                 {n[1], n[2], n[3], n[4]}});
                    });
}

Picture Scenery::pictureOf(const ViewArea& area, GraftActor selected) {
    Picture picture;
    picture.hasShapes = static_cast<bool>(host::Survey(*world_).schemaOf(typeName<core::Shape>()));
    picture.look = look();
    addShapes(area, selected, picture);
    addParticles(area, picture);
    picture.lamps = lamps(area);
    picture.captions = captions(area);
    addHud(picture);
    if (const std::optional<Transform> pose = poseOf(selected);
        pose && core::isFinite(pose->position)) {
        picture.selectedAt = pose->position;
    }
    return picture;
}

std::vector<PosedActor> Scenery::bodies(const ViewArea& area) {
    constexpr std::size_t mostBodies = 2000;
    std::vector<PosedActor> bodies;
    forEachPosed("physics.Body", {}, [&](GraftActor actor, const Transform& pose, const float*) {
        if (core::isFinite(pose.position)) {
            bodies.push_back({actor, pose});
        }
    });
    // A body's extent is known only once its colliders are read, so the nearest are taken.
    if (bodies.size() > mostBodies) {
        std::nth_element(bodies.begin(), bodies.begin() + mostBodies, bodies.end(),
                         [&](const auto& one, const auto& other) {
                             return core::length(one.pose.position - area.centre) <
                                    core::length(other.pose.position - area.centre);
                         });
        bodies.resize(mostBodies);
    }
    return bodies;
}

std::vector<Lamp> Scenery::lamps(const ViewArea& area) {
    constexpr std::size_t most = 64;
    std::vector<Lamp> found;
    forEachPosed(
        typeName<core::Light>(),
        {"kind", "color.r", "color.g", "color.b", "intensity", "range", "cone"},
        [&](GraftActor, const Transform& pose, const float* n) {
            const core::Light light{
                memberAt(n[0], core::LightKind::sun), {n[1], n[2], n[3]}, n[4], n[5], n[6]};
            if (found.size() < most &&
                (light.kind == core::LightKind::sun || area.shows(pose.position, light.range))) {
                found.push_back({light, pose});
            }
        });
    return found;
}

std::vector<Caption> Scenery::captions(const ViewArea& area) {
    constexpr std::size_t most = 2000;
    constexpr float usualLetters = 40;
    std::vector<Caption> found;
    forEachPosed(typeName<core::Text>(),
                 {"height", "color.r", "color.g", "color.b", "color.a", "align"},
                 [&](GraftActor actor, const Transform& pose, const float* n) {
                     const float height = n[0] * std::abs(pose.scale.y);
                     if (found.size() < most && area.shows(pose.position, usualLetters * height)) {
                         found.push_back(
                             {{textAt(actor, typeName<core::Text>(), "text").substr(0, longestText),
                               height,
                               {n[1], n[2], n[3], n[4]},
                               memberAt(n[5], core::Align::right)},
                              pose.position});
                     }
                 });
    return found;
}

GraftActor Scenery::actorAt(Vec3 point, float reach) {
    std::vector<core::Sprite> sprites;
    const std::vector<Placed> all = shapes({point}, sprites);
    const auto hit = std::find_if(all.rbegin(), all.rend(),
                                  [&](const Placed& each) { return covers(each.figure, point); });
    if (hit != all.rend()) {
        return hit->actor;
    }
    GraftActor nearest = 0;
    forEachPosed(typeName<Transform>(), {},
                 [&](GraftActor actor, const Transform& pose, const float*) {
                     if (const float distance =
                             std::hypot(pose.position.x - point.x, pose.position.y - point.y);
                         distance < reach) {
                         nearest = actor;
                         reach = distance;
                     }
                 });
    return nearest;
}

}  // namespace graft::tools
