#include "focus.hpp"

#include "common/checks.hpp"

#include <algorithm>
#include <optional>
#include <vector>

namespace graft::core {
namespace {

template <class Mark>
void addPoints(World world, std::vector<Vec3>& points) {
    world.query().with<Mark>().each([&](Actor, const Transform& local, const Parent* parent) {
        points.push_back(worldTransform(local, parent).position);
    });
}

std::uint32_t levelAt(Vec3 position, const DetailByDistance& rule, const std::vector<Vec3>& foci) {
    float nearest = foci.empty() ? 0 : common::largest;
    for (const Vec3 focus : foci) {
        nearest = std::min(nearest, dot(position - focus, position - focus));
    }
    const std::uint32_t highest =
        std::min<std::uint32_t>(rule.highestLevel, GRAFT_MAX_LEVEL_OF_DETAIL);
    std::uint32_t level = 0;
    for (float reach = rule.distance * rule.distance; level < highest && nearest > reach; ++level) {
        reach *= 4;
    }
    return level;
}

void setLevels(World world, const Tick& /*tick*/) {
    std::optional<std::vector<Vec3>> foci;
    world.each([&](Actor actor, const DetailByDistance& rule, const Transform& local,
                   const Parent* parent) {
        if (!foci) {
            addPoints<Focus>(world, foci.emplace());
            foci->empty() ? addPoints<Camera>(world, *foci) : void();
        }
        if (const std::uint32_t level =
                levelAt(worldTransform(local, parent).position, rule, *foci);
            level != actor.levelOfDetail()) {
            actor.setLevelOfDetail(level);
        }
    });
}

}  // namespace

bool DetailByDistance::validate(Actor self) const {
    return common::Check()
        .positive("distance", distance)
        .between("highestLevel", static_cast<float>(highestLevel), 0, GRAFT_MAX_LEVEL_OF_DETAIL)
        .acceptOrRefuse(self);
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it is a hook
void DetailByDistance::onDisable(Actor self) const {
    self.setLevelOfDetail(0);
}

void describeFocus(Plugin& plugin) {
    plugin.component<DetailByDistance>().needs<Transform>();
    plugin.component<Focus>().needs<Transform>();
    plugin.system("core.detail", {.phase = Phase::frameStart}, setLevels)
        .after("core.transforms.atStart");
}

}  // namespace graft::core
