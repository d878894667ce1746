#pragma once

#include "invoke/limits.hpp"
#include "invoke/observers.hpp"
#include "invoke/subsystem_with.hpp"
#include "lifecycle/membership.hpp"
#include "lifecycle/requirements.hpp"
#include "lifecycle/writes.hpp"
#include "storage/waiting_values.hpp"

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
        TypeIndex type = noType;
        GraftActor actor = 0;
        WaitingValues::Place value{};
    };

    using SubsystemWith::SubsystemWith;

    /// A null `value` means the default.
    GraftStatus add(GraftActor actor, TypeIndex type, const void* value) {
        return request({Edit::Kind::add, type, actor}, value);
    }
    GraftStatus remove(GraftActor actor, TypeIndex type) {
        return request({Edit::Kind::remove, type, actor}, nullptr);
    }
    /// These two queue the edit if the plan of the latest request allows it. Otherwise they do
    /// nothing, and give false.
    [[gnu::always_inline]] bool addByPlan(GraftActor actor, TypeIndex type, const void* value) {
        ActorRecord* const record = plannedRecord(actor, type, noType);
        if (GRAFT_RARELY(record == nullptr || !requested_.allowsAdd)) {
            return false;
        }
        if (value == nullptr) {
            return push(*record, {Edit::Kind::add, type, actor});
        }
        if (GRAFT_RARELY(!values_.fitsInArena(type) ||
                         !push(*record, {Edit::Kind::add, type, actor, values_.nextInArena()}))) {
            return false;
        }
        values_.appendToArena(value);
        return true;
    }
    [[gnu::always_inline]] bool removeByPlan(GraftActor actor, TypeIndex type) {
        ActorRecord* const record = plannedRecord(actor, type, type);
        return record != nullptr && requested_.allowsRemove &&
               push(*record, {Edit::Kind::remove, type, actor});
    }
    GraftStatus clone(GraftActor source, TypeIndex type, GraftActor target);
    /// `field` is only what the notification says was written.
    GraftStatus set(GraftActor actor, TypeIndex type, const void* value,
                    std::string_view field = {});

    /// A flush takes the queued edits as it begins. An edit that then fails is reported, and one
    /// whose type is parked waits for the type.
    void takeQueued() {
        queued_.swap(applying_);
        values_.take();
    }
    void applyTaken();
    /// Moves the values that are still waiting to where saves and reloads find them.
    void endFrame() noexcept;

    /// While the result exists, no edit is refused as it is queued: no caller would get the error.
    ScopedCount<unsigned> checkOnlyAtFlush() { return ScopedCount(unchecked_); }

    /// Gives the latest error, which a queued call caused, to the log and the observers.
    void reportRefusal(std::string_view call, GraftActor actor, TypeIndex type, GraftStatus status);

    bool hasQueued() const { return !queued_.empty(); }

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;
    void noteCopiedBack() override { requested_ = {}; }
    void forEachValue(const ValueVisitor& visit) override;

private:
    /// Null unless `requested_` is the plan for this edit, and the queue may take it.
    [[gnu::always_inline]] ActorRecord* plannedRecord(GraftActor actor, TypeIndex type,
                                                      TypeIndex firstAttached) {
        ActorRecord* const record = storage_->actors().recordOf(actor);
        return GRAFT_USUALLY(record != nullptr && record->isAlive() &&
                             record->firstAttached == firstAttached &&
                             requested_.isFor(*record, type) && invoker_->inCallback() &&
                             queued_.size() < mostQueued)
                   ? record
                   : nullptr;
    }
    [[gnu::always_inline]] bool push(ActorRecord& record, Edit edit) {
        if (!pushIfRoom(queued_, edit)) [[unlikely]] {
            return false;
        }
        record.hasQueuedEdits = true;
        return true;
    }
    GraftStatus request(Edit edit, const void* value);
    /// Whether the edit may be queued.
    GraftStatus check(Edit::Kind kind, TypeIndex type, GraftActor actor);
    Cell findOnLiving(GraftActor actor, TypeIndex type) const;
    GraftStatus apply(const Edit& edit, const void* value);
    /// Applies the taken edits up to the first that may run plugin code, and gives how many.
    std::size_t applyWhileSilent();
    /// These move `next` past the edits of one kind that the plan covers.
    void addAlike(const Edit*& next, const Edit* end, EditPlan plan);
    void removeAlike(const Edit*& next, const Edit* end, const EditPlan& plan);
    template <class Apply>
    void applyAlike(const Edit*& next, const Edit* end, const EditPlan& plan, Apply applyOne);
    /// False if the edit waits.
    bool applyQueued(const Edit& edit);
    void dropWithoutType();
    void markActors(const std::vector<Edit>& edits, bool pending);

    std::vector<Edit> queued_;
    std::vector<Edit> applying_;
    /// Those whose type was parked at a flush of this frame. They are queued again at its end.
    std::vector<Edit> parked_;
    WaitingValues values_{*storage_};
    /// That of the latest request in this frame.
    EditPlan requested_;
    unsigned unchecked_ = 0;
};

}  // namespace graft::host
