#pragma once

#include "invoke/observers.hpp"
#include "invoke/subsystem_with.hpp"
#include "lifecycle/membership.hpp"
#include "lifecycle/requirements.hpp"
#include "lifecycle/writes.hpp"

#include <optional>
#include <string_view>
#include <vector>

namespace graft::host {

/// Requests to add, remove and write components. In a callback, requests that would change which
/// components an actor has are queued, so that no loop or fan-out has them change under it.
class Edits : public StateKind, SubsystemWith<const Requirements, Membership, Writes, Observers> {
public:
    struct Edit {
        /// `set` is a write if the component is there when its turn comes, and otherwise an add.
        enum class Kind : std::uint8_t { add, set, clone, remove };

        Kind kind = Kind::add;
        GraftActor actor = 0;
        TypeIndex type = noType;
        std::optional<ValueKey> value{};
    };

    using SubsystemWith::SubsystemWith;

    /// A null `value` means the default.
    GraftStatus add(GraftActor actor, TypeIndex type, const void* value) {
        return isImmediate(actor, type) ? get<Membership>().add(actor, type, value, false)
                                        : request({Edit::Kind::add, actor, type}, value);
    }
    GraftStatus remove(GraftActor actor, TypeIndex type) {
        return isImmediate(actor, type) ? get<Membership>().remove(actor, type)
                                        : request({Edit::Kind::remove, actor, type}, nullptr);
    }
    GraftStatus clone(GraftActor source, TypeIndex type, GraftActor target);
    /// `field` is only what the notification says was written.
    [[gnu::always_inline]] GraftStatus set(GraftActor actor, TypeIndex type, const void* value,
                                           std::string_view field = {}) {
        if (const GraftStatus status = invoker_->checkCall(actor); status != GRAFT_OK) {
            return status;
        }
        const Cell cell = storage_->find(actor, type);
        return cell ? get<Writes>().toComponent(actor, cell, value, field)
                    : request({Edit::Kind::set, actor, type}, value);
    }

    /// A flush takes the queued edits as it begins. An edit that then fails is reported.
    void takeQueued() { takeQueue(queued_, applying_); }
    void applyTaken();

    /// While the result exists, no edit is refused as it is queued: no caller would get the error.
    ScopedCount<unsigned> checkOnlyAtFlush() { return ScopedCount(unchecked_); }

    /// Gives the latest error, which a queued call caused, to the log and the observers.
    void reportRefusal(std::string_view call, GraftActor actor, TypeIndex type, GraftStatus status);

    bool hasQueued() const { return !queued_.empty(); }

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void forEachValue(const ValueVisitor& visit) override;

private:
    /// Whether `request` would only pass the edit on to Membership.
    bool isImmediate(GraftActor actor, TypeIndex type) const {
        return !invoker_->inCallback() && storage_->actors().isAlive(actor) &&
               entryOf(type).is(Role::component);
    }
    GraftStatus request(Edit edit, const void* value);
    Cell findOnLiving(GraftActor actor, TypeIndex type) const;
    GraftStatus queue(Edit edit, const void* value);
    GraftStatus apply(const Edit& edit, const void* value);
    void applyQueued(const Edit& edit);
    void markActors(const std::vector<Edit>& edits, bool pending);

    std::vector<Edit> queued_;
    std::vector<Edit> applying_;
    unsigned unchecked_ = 0;
};

}  // namespace graft::host
