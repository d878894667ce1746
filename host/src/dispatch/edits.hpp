#pragma once

#include "dispatch/membership.hpp"
#include "dispatch/observers.hpp"
#include "dispatch/part.hpp"
#include "dispatch/requirements.hpp"
#include "dispatch/writes.hpp"

#include <optional>
#include <string_view>
#include <vector>

namespace graft::host {

/// Requests to add, remove and write components. In a callback, those that would change which
/// components an actor has are queued, so that no loop or fan-out has them change under it.
class Edits : Part {
public:
    struct Edit {
        /// `set` is a write if the component is there when its turn comes, and otherwise an add.
        enum class Kind : std::uint8_t { add, set, clone, remove };

        Kind kind = Kind::add;
        GraftActor actor = 0;
        TypeIndex type = noType;
        std::optional<Stashed> value{};
    };

    Edits(const Part& part, const Requirements& requirements, Membership& membership,
          Writes& writes, Observers& observers)
        : Part(part),
          requirements_(&requirements),
          membership_(&membership),
          writes_(&writes),
          observers_(&observers) {}

    /// A null `value` means the default.
    GraftStatus add(GraftActor actor, TypeIndex type, const void* value) {
        return isImmediate(actor, type) ? membership_->add(actor, type, value, false)
                                        : request({Edit::Kind::add, actor, type}, value);
    }
    GraftStatus remove(GraftActor actor, TypeIndex type) {
        return isImmediate(actor, type) ? membership_->remove(actor, type)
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
        return cell ? writes_->toComponent(actor, cell, value, field)
                    : request({Edit::Kind::set, actor, type}, value);
    }

    /// A flush takes the queued edits as it begins. Those that then fail are reported.
    void takeQueued();
    void applyTaken();

    /// While the result exists, no edit is refused as it is queued: its caller is not there to
    /// hear.
    Raised<unsigned> checkOnlyAtFlush() { return Raised(unchecked_); }

    /// Gives the latest error, which was that of a queued call, to the log and the observers.
    void reportRefusal(std::string_view call, GraftActor actor, TypeIndex type, GraftStatus status);

    const std::vector<Edit>& queued() const { return queued_; }
    void restore(const Edit& edit) {
        queued_.push_back(edit);
        if (storage_->actors().isAlive(edit.actor)) {
            storage_->actors()[edit.actor].hasQueuedEdits = true;
        }
    }

private:
    /// Whether `request` would only pass it on.
    bool isImmediate(GraftActor actor, TypeIndex type) const {
        return !invoker_->inCallback() && storage_->actors().isAlive(actor) &&
               entryOf(type).is(Role::component);
    }
    GraftStatus request(Edit edit, const void* value);
    Cell findOnLiving(GraftActor actor, TypeIndex type) const;
    GraftStatus queue(Edit edit, const void* value);
    GraftStatus apply(const Edit& edit, const void* value);

    const Requirements* requirements_;
    Membership* membership_;
    Writes* writes_;
    Observers* observers_;
    std::vector<Edit> queued_;
    std::vector<Edit> applying_;
    unsigned unchecked_ = 0;
};

}  // namespace graft::host
