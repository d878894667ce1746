#include "ui/viewport/scenery.hpp"

#include "ui/viewport/members.hpp"

#include <algorithm>
#include <array>

namespace graft::sandbox {
namespace {

using core::Transform;
using host::Value;

core::Color colourIn(const Value& object, std::string_view name) {
    const Value* colour = object.find(name);
    return {numberIn(colour, "r"), numberIn(colour, "g"), numberIn(colour, "b"),
            numberIn(colour, "a")};
}

/// The enum's member with this number, or the first member if there is none.
template <class Enum>
Enum memberAt(float number, Enum last) {
    return number >= 0 && number <= static_cast<float>(last)
               ? static_cast<Enum>(static_cast<int>(number))
               : Enum{};
}

Figure figureAt(GraftActor actor, const Transform& pose, core::Form form, float width,
                float height) {
    return {actor,
            form,
            pose.position,
            core::rotated({pose.scale.x * width / 2, 0, 0}, pose.rotation),
            core::rotated({0, pose.scale.y * height / 2, 0}, pose.rotation),
            {}};
}

}  // namespace

std::span<const Vec3> Figure::outline(float magnification, std::vector<Vec3>& points) const {
    if (form == core::Form::box) {
        points.assign(
            {centre + right + up, centre + right - up, centre - right - up, centre - right + up});
    } else if (form == core::Form::wedge) {
        points.assign({centre + right, centre - right - up, centre - right + up});
    } else {
        points.resize(static_cast<std::size_t>(
            std::clamp(4 * std::sqrt(radius() * magnification), 6.0F, 96.0F)));
        for (std::size_t i = 0; i < points.size(); ++i) {
            const float angle = 360 * core::radiansPerDegree * static_cast<float>(i) /
                                static_cast<float>(points.size());
            points[i] = centre + right * std::cos(angle) - up * std::sin(angle);
        }
    }
    return points;
}

bool Figure::contains(Vec3 point) const {
    const Vec3 way = point - centre;
    const float area = right.x * up.y - right.y * up.x;
    const float x = (way.x * up.y - way.y * up.x) / area;
    const float y = (right.x * way.y - right.y * way.x) / area;
    return form == core::Form::ball ? x * x + y * y <= 1 : std::abs(x) <= 1 && std::abs(y) <= 1;
}

void Scenery::beginReading(const host::World& world, bool isStill) {
    world_ = &world;
    isStill_ = isStill;
}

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
    host::Survey(*world_).sample(type, quantities, samples_);
    const float* row = samples_.numbers.data();
    for (const GraftActor actor : samples_.actors) {
        const bool isChild = !std::isnan(row[placed.size()]);
        const float* n = isChild ? row + placed.size() : row;
        const Transform stored{{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, {n[6], n[7], n[8]}};
        visit(actor, isChild && isStill_ ? poseOf(actor).value_or(stored) : stored,
              row + 2 * placed.size());
        row += quantities.size();
    }
}

std::optional<Transform> Scenery::poseOf(GraftActor actor, int levels) const {
    const host::Result<Value> value = world_->get(actor, typeName<Transform>());
    if (!value || levels == 0) {
        return std::nullopt;
    }
    const Transform local{vectorIn(*value, "position"), vectorIn(*value, "rotation"),
                          vectorIn(*value, "scale")};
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
                    numberIn(look, "lights")};
        }
    }
    return {};
}

void Scenery::addSprites(const Canvas& canvas) {
    const auto whole = [](float number, float least) {
        constexpr float most = 1e9F;
        return static_cast<std::uint32_t>(number > least ? std::min(number, most) : least);
    };
    sprites_.clear();
    forEachPosed(
        typeName<core::Sprite>(),
        {"size.x", "size.y", "color.r", "color.g", "color.b", "color.a", "order", "columns", "rows",
         "frame", "flipX", "flipY", "tiled", "smooth"},
        [&](GraftActor actor, const Transform& pose, const float* n) {
            if (!canvas.shows(pose.position,
                              std::abs(n[0] * pose.scale.x) + std::abs(n[1] * pose.scale.y))) {
                return;
            }
            Figure figure = figureAt(actor, pose, core::Form::box, n[0], n[1]);
            figure.colour = {n[2], n[3], n[4], n[5]};
            figure.order = n[6];
            host::Result<Value> image = world_->get(actor, typeName<core::Sprite>(), "image");
            std::string* name = image ? image->as<std::string>() : nullptr;
            if (name != nullptr && core::isFinite(figure.centre) &&
                std::isfinite(figure.radius() + figure.order)) {
                figure.sprite = &sprites_.emplace_back(core::Sprite{.image = std::move(*name),
                                                                    .columns = whole(n[7], 1),
                                                                    .rows = whole(n[8], 1),
                                                                    .frame = whole(n[9], 0),
                                                                    .flipX = n[10] > 0,
                                                                    .flipY = n[11] > 0,
                                                                    .tiled = n[12] > 0,
                                                                    .smooth = n[13] > 0});
                figures_.push_back(figure);
            }
        });
}

const std::vector<Figure>& Scenery::shapes(const Canvas& canvas) {
    figures_.clear();
    forEachPosed(typeName<core::Shape>(),
                 {"form", "size.x", "size.y", "color.r", "color.g", "color.b", "color.a", "order"},
                 [&](GraftActor actor, const Transform& pose, const float* n) {
                     if (canvas.shows(pose.position, std::abs(n[1] * pose.scale.x) +
                                                         std::abs(n[2] * pose.scale.y))) {
                         Figure figure =
                             figureAt(actor, pose, memberAt(n[0], core::Form::wedge), n[1], n[2]);
                         figure.colour = {n[3], n[4], n[5], n[6]};
                         figure.order = n[7];
                         if (core::isFinite(figure.centre) &&
                             std::isfinite(figure.radius() + figure.order)) {
                             figures_.push_back(figure);
                         }
                     }
                 });
    addSprites(canvas);
    const auto isBelow = [](const Figure& one, const Figure& other) {
        return std::pair(one.centre.z, one.order) < std::pair(other.centre.z, other.order);
    };
    if (!std::is_sorted(figures_.begin(), figures_.end(), isBelow)) {
        std::stable_sort(figures_.begin(), figures_.end(), isBelow);
    }
    return figures_;
}

const std::vector<Figure>& Scenery::particles(const Canvas& canvas) {
    constexpr float usualSize = 0.1F;
    figures_.clear();
    const host::Survey survey(*world_);
    for (const std::string& type : survey.names().swarms) {
        const std::array<host::Survey::Quantity, 7> quantities{{{type, "position.x"},
                                                                {type, "position.y"},
                                                                {type, "size"},
                                                                {type, "color.r"},
                                                                {type, "color.g"},
                                                                {type, "color.b"},
                                                                {type, "color.a"}}};
        survey.sample(type, quantities, samples_);
        for (std::size_t first = 0; first < samples_.numbers.size(); first += quantities.size()) {
            const float* n = &samples_.numbers[first];
            const float half = (std::isfinite(n[2]) ? n[2] : usualSize) / 2;
            if (canvas.shows({n[0], n[1], 0}, half)) {
                figures_.push_back({0,
                                    core::Form::box,
                                    {n[0], n[1], 0},
                                    {half, 0, 0},
                                    {0, half, 0},
                                    {n[3], n[4], n[5], n[6]}});
            }
        }
    }
    return figures_;
}

std::vector<PosedActor> Scenery::bodies(const Canvas& canvas) {
    constexpr std::size_t mostBodies = 2000;
    std::vector<PosedActor> bodies;
    forEachPosed("physics.Body", {}, [&](GraftActor actor, const Transform& pose, const float*) {
        if (core::isFinite(pose.position)) {
            bodies.push_back({actor, pose});
        }
    });
    // A body's extent is known only once its colliders are read, so the nearest are taken.
    const Vec3 middle = canvas.inWorld(
        {canvas.corner().x + canvas.size().x / 2, canvas.corner().y + canvas.size().y / 2});
    if (bodies.size() > mostBodies) {
        std::nth_element(bodies.begin(), bodies.begin() + mostBodies, bodies.end(),
                         [&](const auto& one, const auto& other) {
                             return core::length(one.pose.position - middle) <
                                    core::length(other.pose.position - middle);
                         });
        bodies.resize(mostBodies);
    }
    return bodies;
}

std::vector<Lamp> Scenery::lamps(const Canvas& canvas) {
    constexpr std::size_t most = 64;
    std::vector<Lamp> found;
    forEachPosed(
        typeName<core::Light>(),
        {"kind", "color.r", "color.g", "color.b", "intensity", "range", "cone"},
        [&](GraftActor, const Transform& pose, const float* n) {
            const core::Light light{
                memberAt(n[0], core::LightKind::sun), {n[1], n[2], n[3]}, n[4], n[5], n[6]};
            if (found.size() < most &&
                (light.kind == core::LightKind::sun || canvas.shows(pose.position, light.range))) {
                found.push_back({light, pose});
            }
        });
    return found;
}

std::vector<Caption> Scenery::captions(const Canvas& canvas) {
    constexpr std::size_t most = 2000;
    constexpr float usualLetters = 40;
    std::vector<Caption> found;
    forEachPosed(
        typeName<core::Text>(), {"height", "color.r", "color.g", "color.b", "color.a", "align"},
        [&](GraftActor actor, const Transform& pose, const float* n) {
            const float height = n[0] * std::abs(pose.scale.y);
            if (found.size() < most && canvas.shows(pose.position, usualLetters * height)) {
                const host::Result<Value> text = world_->get(actor, typeName<core::Text>(), "text");
                const std::string* words = text ? text->as<std::string>() : nullptr;
                found.push_back({{words != nullptr ? *words : "",
                                  height,
                                  {n[1], n[2], n[3], n[4]},
                                  memberAt(n[5], core::Align::right)},
                                 pose.position});
            }
        });
    return found;
}

GraftActor Scenery::actorAt(const Canvas& canvas, Vec3 point) {
    const std::vector<Figure>& all = shapes(canvas);
    const auto hit = std::find_if(all.rbegin(), all.rend(),
                                  [&](const Figure& figure) { return figure.contains(point); });
    if (hit != all.rend()) {
        return hit->actor;
    }
    GraftActor nearest = 0;
    float reach = ImGui::GetFontSize() / canvas.magnification();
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

}  // namespace graft::sandbox
