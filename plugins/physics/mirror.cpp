#include "mirror.hpp"

#include "common/same_bits.hpp"
#include "limits.hpp"
#include "tracks.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace graft::physics {
namespace {

using common::haveSameBits;

/// A leaf is this much larger than it must be, so that a body seldom moves in the tree.
constexpr float leafMargin = 0.1F;

GraftActor handleOf(const core::Parent* parent) {
    return parent != nullptr ? parent->actor.handle() : 0;
}

/// Much faster than comparing floats one by one, which matters to each ray.
template <std::size_t size>
inline bool haveSameBytes(const void* one, const void* other) {
    return std::memcmp(one, other, size) == 0;
}

/// The padding may differ too, which only costs a needless build.
inline bool haveSameColliders(const Body& one, const Body& other) {
    return std::ranges::equal(one.colliders, other.colliders,
                              [](const Collider& a, const Collider& b) {
                                  return haveSameBytes<sizeof(Collider)>(&a, &b);
                              });
}

/// All but the colliders.
inline bool haveSameNumbers(const Body& one, const Body& other) {
    constexpr std::size_t size = sizeof(Vec3) + 5 * sizeof(float) + 2 * sizeof(bool);
    static_assert(offsetof(Body, velocity) + size == offsetof(Body, fast) + sizeof(bool));
    return one.motion == other.motion && haveSameBytes<size>(&one.velocity, &other.velocity);
}

bool haveSameBuild(const Body& one, const Body& other) {
    return one.motion == other.motion && one.mass == other.mass &&
           one.keepsAngle == other.keepsAngle && one.fast == other.fast &&
           haveSameColliders(one, other);
}

Vec3 placeOf(const core::Transform& pose) {
    return {pose.position.x, pose.position.y, pose.rotation.z};
}

}  // namespace

inline Proxy* Mirror::findNext(GraftActor actor) {
    if (next_ < proxies_.size() && proxies_[next_].actor == actor) [[likely]] {
        return &proxies_[next_++];
    }
    Proxy* const proxy = find(actor);
    next_ = proxy != nullptr ? static_cast<std::size_t>(proxy - proxies_.data()) + 1 : next_;
    return proxy;
}

void Mirror::refresh(World world) {
    for (const ActorRef gone : roster_.update(world).removed) {
        drop(gone.handle());
    }
    // A ray may have read a body that was gone again before the roster saw it.
    for (std::size_t i = changed_.size(); i-- > 0;) {
        if (!isRunning({world.context(), changed_[i]})) {
            drop(changed_[i]);
        }
    }
    if (const std::optional<std::size_t> running = scan(world, refreshed_)) {
        hasSeenExtras_ ? dropStopped<Shapes, OneWay, ConstantForce, Joints>(world, *running)
                       : dropStopped<>(world, *running);
        refreshed_ = scanned_;
    }
    sizeAtRefresh_ = slots_.size();
}

void Mirror::refreshRunning(World world) {
    // While no step runs, the bodies that are gone must not pile up.
    if (slots_.size() > 2 * sizeAtRefresh_) {
        refresh(world);
    } else {
        scan(world, scanned_);
    }
}

void Mirror::refreshOne(Actor actor) {
    if (isRunning(actor)) {
        Proxy* const known = find(actor.handle());
        Proxy& proxy = known != nullptr ? *known : add(actor.handle());
        readExtras(actor, proxy, Extras::Source::of(actor));
        read(actor, proxy);
    }
}

// A body that gains a component is visited, so a scan without visits has missed no extras.
std::optional<std::size_t> Mirror::scan(World world, Moment since) {
    refreshChildren(world, [](Proxy&, const Waypoint&) {});
    if (!hasSeenExtras_) {
        const std::optional<std::size_t> visits = scanWith<>(world, since);
        if (visits.value_or(0) == 0 || !hasGainedExtras(world)) {
            return visits;
        }
        hasSeenExtras_ = true;
    }
    return scanWith<Shapes, OneWay, ConstantForce, Joints>(world, since);
}

bool Mirror::hasGainedExtras(World world) {
    return std::apply([&](auto&... each) { return (... || (each.update(world).added.size() > 0)); },
                      withExtras_);
}

template <class... Further>
std::optional<std::size_t> Mirror::scanWith(World world, Moment since) {
    ++scans_;
    std::size_t visits = 0;
    const auto visit = [&](Actor actor, const Body& body, const core::Transform* local,
                           const core::Parent* parent, const Further*... further) {
        if (local == nullptr) {
            return;
        }
        ++visits;
        Proxy* proxy = findNext(actor.handle());
        bool isNews = proxy == nullptr;
        if (isNews) [[unlikely]] {
            proxy = &add(actor.handle());
        }
        if constexpr (sizeof...(Further) > 0) {
            if (const Extras::Source extras{further...}; !extras.isEmpty() || proxy->extras) {
                isNews = readExtras(actor, *proxy, extras) || isNews;
            }
        }
        if (isNews || proxy->parent != handleOf(parent) ||
            !haveSameBytes<sizeof(core::Transform)>(local, &proxy->local) ||
            !haveSameNumbers(body, proxy->body) || !haveSameColliders(body, proxy->body))
            [[unlikely]] {
            read(actor, *proxy, body, *local, parent);
        }
        proxy->scan = scans_;
    };
    if (!world.query().changedSince(since).each(visit)) {
        return std::nullopt;
    }
    scanned_ = world.now();
    return visits;
}

// Comparing two queries is much cheaper than asking each actor whether it runs.
template <class... Further>
void Mirror::dropStopped(World world, std::size_t running) {
    // It takes the components that the scan takes, and so visits the same tiles.
    const auto forEachBody = [&](auto visit) {
        world.query()
            .includeInactive()
            .changedSince(refreshed_)
            .each([&](Actor actor, const Body&, const core::Transform*, const core::Parent*,
                      const Further*...) { visit(actor); });
    };
    std::size_t visits = 0;
    forEachBody([&](Actor) { ++visits; });
    if (visits != running) {
        forEachBody([&](Actor actor) {
            if (const Proxy* proxy = findNext(actor.handle());
                proxy != nullptr && proxy->scan != scans_) {
                drop(actor.handle());
            }
        });
    }
}

const std::vector<GraftActor>& Mirror::takeChildren(World world) {
    children_.swap(writtenChildren_);
    writtenChildren_.clear();
    ancestors_.findChanged(world, children_);
    std::ranges::sort(children_);
    children_.erase(std::unique(children_.begin(), children_.end()), children_.end());
    return children_;
}

void Mirror::noteWritten(Actor actor, Proxy& proxy) {
    if (proxy.parent != 0) {
        writtenChildren_.push_back(proxy.actor);
    } else {
        read(actor, proxy, *actor.get<const Body>(), *actor.get<const core::Transform>(), nullptr);
    }
}

void Mirror::noteJointsWritten(Actor actor, Proxy& proxy) {
    if (proxy.extras->takeJoints(actor.get<const Joints>())) {
        listAsChanged(proxy);
    }
}

void Mirror::takeChanged(std::vector<GraftActor>& actors) {
    for (const GraftActor actor : changed_) {
        if (Proxy* proxy = findNext(actor)) {
            proxy->isListedAsChanged = false;
        }
        actors.push_back(actor);
    }
    changed_.clear();
}

bool Mirror::hasBacklog() const {
    constexpr std::size_t allowance = 4096;
    return changed_.size() > allowance + 2 * slots_.size();
}

Proxy* Mirror::find(GraftActor actor) {
    const auto found = slots_.find(actor);
    return found != slots_.end() ? &proxies_[found->second] : nullptr;
}

Proxy& Mirror::add(GraftActor actor) {
    if (freeSlots_.empty()) {
        freeSlots_.push_back(static_cast<std::uint32_t>(proxies_.size()));
        proxies_.emplace_back();
    }
    Proxy& proxy = proxies_[freeSlots_.back()];
    slots_.emplace(actor, freeSlots_.back());
    freeSlots_.pop_back();
    proxy.actor = actor;
    return proxy;
}

void Mirror::drop(GraftActor actor) {
    if (const auto slot = slots_.extract(actor)) {
        Proxy& proxy = proxies_[slot.mapped()];
        eraseParts(proxy);
        listAsChanged(proxy);
        ancestors_.forget(actor);
        if (proxy.hasJoints()) {
            indexJoints(proxy, {});
        }
        proxy = {};
        freeSlots_.push_back(slot.mapped());
    }
}

bool Mirror::read(Actor actor, Proxy& proxy) {
    const auto* body = actor.get<const Body>();
    const auto* local = actor.get<const core::Transform>();
    if (body == nullptr || local == nullptr) {
        drop(actor.handle());
        return false;
    }
    return read(actor, proxy, *body, *local, actor.get<const core::Parent>());
}

bool Mirror::read(Actor actor, Proxy& proxy, const Body& body, const core::Transform& local,
                  const core::Parent* parent) {
    const bool isChild = handleOf(parent) != 0;
    if (isChild || proxy.parent != 0) {
        ancestors_.watch(actor);
    }
    const core::Transform pose = isChild ? core::worldTransform(actor) : local;
    const GraftActor owner = isChild ? ownerOf(actor) : actor.handle();
    const bool isBuilt = proxy.isValid && owner == proxy.owner &&
                         haveSameBits(pose.scale, proxy.pose.scale) &&
                         haveSameBuild(body, proxy.body);
    const bool hasMoved = !haveSameBits(placeOf(pose), placeOf(proxy.pose));
    if (!isBuilt || hasMoved || !haveSameNumbers(body, proxy.body)) {
        listAsChanged(proxy);
    }
    proxy.parent = handleOf(parent);
    proxy.local = local;
    proxy.body = body;
    proxy.pose = pose;
    proxy.owner = owner;
    proxy.isValid =
        (isBuilt && isInRange(body, pose.position, pose.rotation.z)) || check(actor, proxy);
    if (!proxy.isValid) {
        eraseParts(proxy);
        return false;
    }
    if (!isBuilt) {
        eraseParts(proxy);
        insertParts(proxy);
    } else if (hasMoved) {
        moveParts(proxy);
    }
    return hasMoved;
}

bool Mirror::readExtras(Actor actor, Proxy& proxy, const Extras::Source& present) {
    const Extras::Source source = present.enabledOn(actor);
    const bool hadAny = proxy.extras != nullptr;
    if (!hadAny && source.isEmpty()) {
        return false;
    }
    if (!hadAny) {
        proxy.extras = std::make_unique<Extras>();
        hasSeenExtras_ = true;
    }
    Extras& extras = *proxy.extras;
    const bool hasOtherColliders = extras.takeColliders(source);
    const bool hasOtherForce = extras.takeForce(source.force);
    const bool hasOtherJoints = extras.takeJoints(source.joints);
    if (hasOtherJoints) {
        indexJoints(proxy, extras.joints());
        proxy.needsSearch = true;
    }
    if (!hasOtherColliders && !hasOtherForce && !hasOtherJoints && hadAny != source.isEmpty()) {
        return false;
    }
    // The next read checks and builds a body that is not valid.
    proxy.isValid = proxy.isValid && !hasOtherColliders && extras.problem(proxy.actor).empty();
    listAsChanged(proxy);
    if (source.isEmpty()) {
        proxy.extras.reset();
    }
    return true;
}

// Once the index has changed, nothing else leads to the bodies that the joints have let go.
void Mirror::indexJoints(Proxy& proxy, const Joints& joints) {
    forEachJoined(proxy.actor, [&](Proxy& other) {
        if (other.isDynamic()) {
            listAsChanged(other);
        }
    });
    joints_.set(proxy.actor, joints);
}

bool Mirror::check(Actor actor, const Proxy& proxy) {
    const auto accepts = [&](const char* component, const std::string& problem) {
        if (!problem.empty()) {
            errors_->logOnce(actor, component + problem + "; the body is left out meanwhile");
        }
        return problem.empty();
    };
    return accepts("physics.Body: ", problemOf(proxy.body)) &&
           (!proxy.extras || accepts("", proxy.extras->problem(proxy.actor))) &&
           accepts("core.Transform: ", problemOf(proxy.body, proxy.shapes(), proxy.pose));
}

void Mirror::insertParts(Proxy& proxy) {
    proxy.build();
    proxy.locate();
    proxy.isHidden = true;
    proxy.needsSearch = true;
    const auto slot = static_cast<std::uint32_t>(&proxy - proxies_.data());
    for (std::uint32_t index = 0; index < proxy.parts.size(); ++index) {
        Part& part = proxy.parts[index];
        part.swept = part.bounds;
        part.leaf = tree_.insert(widened(part.bounds, proxy.isFixed() ? 0 : leafMargin),
                                 {proxy.owner, part.groups, part.mask}, {slot, index});
    }
}

void Mirror::moveParts(Proxy& proxy) {
    proxy.locate();
    proxy.needsSearch = true;
    for (Part& part : proxy.parts) {
        part.swept = proxy.track.empty() ? part.bounds : joined(part.swept, part.bounds);
        if (!tree_.boundsOf(part.leaf).contains(part.swept)) {
            tree_.move(part.leaf, widened(part.swept, leafMargin));
        }
    }
}

void Mirror::eraseParts(Proxy& proxy) {
    for (const Part& part : proxy.parts) {
        tree_.erase(part.leaf);
    }
    proxy.parts.clear();
}

void Mirror::listAsChanged(Proxy& proxy) {
    if (!std::exchange(proxy.isListedAsChanged, true)) {
        changed_.push_back(proxy.actor);
    }
}

void Mirror::coverTrack(Proxy& proxy) {
    constexpr float stepsAhead = 4;
    constexpr float farthestAhead = 4;
    const Vec2 most{farthestAhead, farthestAhead};
    const Vec2 ahead = higher(
        -most, lower(stepsAhead * shiftBetween(proxy.track.front(), proxy.track.back()), most));
    for (Part& part : proxy.parts) {
        part.swept = sweptBounds(proxy, part);
        const Bounds roomy = widened(joined(part.swept, shifted(part.swept, ahead)), leafMargin);
        const Bounds& leaf = tree_.boundsOf(part.leaf);
        if (!leaf.contains(part.swept) || leaf.perimeter() > 2 * roomy.perimeter()) {
            tree_.move(part.leaf, roomy);
        }
    }
}

void Mirror::updateKinds(const Proxy& proxy) {
    for (const Part& part : proxy.parts) {
        tree_.setKinds(part.leaf, proxy.kindsOf(part));
    }
}

}  // namespace graft::physics
