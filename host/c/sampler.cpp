// The entries for bulk reads.
#include "objects.hpp"
#include "results.hpp"

#include <graft/host/survey.hpp>

#include <deque>

using namespace graft;
using namespace graft::c;

namespace {

class SamplerObject final : public Object {
public:
    using Handle = GraftSampler;
    static constexpr std::string_view noun = "sampler";

    SamplerObject(const WorldObject& world, std::string_view type,
                  std::span<const GraftQuantity> quantities)
        : Object(world.gate()), survey_(world.get()), type_(type) {
        for (const GraftQuantity& each : quantities) {
            quantities_.push_back({names_.emplace_back(textOf(each.type, "a quantity's type")),
                                   names_.emplace_back(textOf(each.path, "a quantity's path"))});
        }
    }

    GraftSamples read(GraftMoment changedSince) {
        const Turn turn(isInUse_);
        survey_.sample(type_, quantities_, samples_, {changedSince});
        // A swarm has no actors, so only its numbers tell how many rows it has.
        const bool hasActors = !samples_.actors.empty();
        return {.structSize = 0,
                .rows = hasActors || quantities_.empty()
                            ? samples_.actors.size()
                            : samples_.numbers.size() / quantities_.size(),
                .actors = hasActors ? samples_.actors.data() : nullptr,
                .numbers = samples_.numbers.data(),
                .moment = survey_.now().value};
    }

    GraftRosterChanges updateRoster() {
        const Turn turn(isInUse_);
        survey_.update(roster_, type_);
        return {.structSize = 0,
                .added = roster_.added().data(),
                .addedCount = roster_.added().size(),
                .removed = roster_.removed().data(),
                .removedCount = roster_.removed().size()};
    }

private:
    /// Refuses a second thread, which would write to the same arrays.
    class Turn {
    public:
        explicit Turn(std::atomic<bool>& isInUse) : isInUse_(&isInUse) {
            if (isInUse.exchange(true)) {
                fail(GRAFT_ERROR_WRONG_THREAD,
                     "another thread is using the sampler; give each thread its own");
            }
        }
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;
        ~Turn() { *isInUse_ = false; }

    private:
        std::atomic<bool>* isInUse_;
    };

    host::Survey survey_;
    std::string type_;
    /// The quantities point into these.
    std::deque<std::string> names_;
    std::vector<host::Survey::Quantity> quantities_;
    host::Survey::Samples samples_;
    host::Survey::Roster roster_;
    std::atomic<bool> isInUse_ = false;
};

}  // namespace

GraftStatus graftSamplerCreate(GraftHostWorld* world, const char* type,
                               const GraftQuantity* quantities, size_t count,
                               GraftSampler** sampler) {
    return entry(__func__, [&] {
        GraftSampler*& result = cleared(sampler, "sampler");
        const WorldUse use(world, Access::read);
        result =
            addHandle(std::make_shared<SamplerObject>(use.object(), textOf(type, "type"),
                                                      arrayOf(quantities, count, "quantities")),
                      world);
    });
}

GraftStatus graftSamplerDestroy(GraftSampler* sampler) {
    return entry(__func__, [&] {
        if (sampler != nullptr && objectOf<SamplerObject>(sampler)) {
            removeObject(sampler);
        }
    });
}

GraftStatus graftSamplerRead(GraftSampler* sampler, GraftMoment changedSince,
                             GraftSamples* samples) {
    return entry(__func__, [&] {
        const StructResult result(samples, "samples");
        const Use<SamplerObject> use(sampler, Access::readBetweenFrames);
        result.give(use.object().read(changedSince));
    });
}

GraftStatus graftSamplerUpdateRoster(GraftSampler* sampler, GraftRosterChanges* changes) {
    return entry(__func__, [&] {
        const StructResult result(changes, "changes");
        const Use<SamplerObject> use(sampler, Access::betweenFrames);
        result.give(use.object().updateRoster());
    });
}
