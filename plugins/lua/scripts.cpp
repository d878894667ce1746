// The component that attaches scripts.
#include "data_paths.hpp"
#include "runner.hpp"

#include <algorithm>

namespace graft::lua {
namespace {

std::string_view ownerOf(const Attachment& entry) {
    return entry.owner.empty() ? typeName<Scripts>() : entry.owner;
}

/// The slots that entries have made.
std::vector<Slot> attachedTo(Actor actor) {
    std::vector<Slot> found;
    for (Slot slot = actor.slots().next(); slot; slot = actor.slots().next(slot)) {
        const Script* script = actor.slots().get<Script>(slot);
        if (script != nullptr && script->given) {
            found.push_back(slot);
        }
    }
    return found;
}

/// Writes the values in which the entry has changed. The rest stay as the script has made them.
void applyEdits(Actor actor, Slot slot, const Data& given) {
    Script next = *actor.slots().get<Script>(slot);
    const Data before = next.given.value_or(Data());
    if (before == given) {
        return;
    }
    const std::int64_t bytesBefore = WorldMemory::bytesOf(next);
    applyChanges(next.data, before, given);
    next.given = given;
    Runner::of(actor.world())
        .worldMemory()
        .addIndirect(actor, WorldMemory::bytesOf(next) - bytesBefore);
    actor.slots().set(slot, next);
}

/// Gives the actor a slot for the entry. False if the actor can have no more slots.
bool attach(Actor actor, const Attachment& entry) {
    const Script script{.file = entry.file, .data = entry.data, .given = entry.data};
    if (actor.slots().addTo(ownerOf(entry), script)) {
        Runner::of(actor.world()).worldMemory().addIndirect(actor, WorldMemory::bytesOf(script));
        return true;
    }
    const Result failure = actor.world().lastFailure();
    const bool isFull = failure.status() == GRAFT_ERROR_OVER_LIMIT;
    actor.log("lua.Scripts: " + std::string(failure.message()), LogLevel::warning);
    return !isFull;
}

/// Editing a path takes a time that grows with the cube of its steps. No scene can nest so deep.
bool isTooDeep(const Data::value_type& entry) {
    constexpr int mostSteps = 128;
    std::string_view rest = entry.first;
    for (int step = 0; step < mostSteps && !rest.empty(); ++step) {
        takeStep(rest);
    }
    return !rest.empty();
}

/// Makes the actor's slots match the entries. `entries` must be a copy, since hooks run meanwhile.
void reconcile(Actor actor, const std::vector<Attachment>& entries) {
    const Slots slots = actor.slots();
    std::vector<Slot> unmatched = attachedTo(actor);
    bool hasRoom = true;
    for (const Attachment& entry : entries) {
        const auto match = std::find_if(unmatched.begin(), unmatched.end(), [&](Slot slot) {
            const Script* script = slots.get<Script>(slot);
            return script != nullptr && script->file == entry.file &&
                   slots.belongsTo(slot, ownerOf(entry));
        });
        if (match != unmatched.end()) {
            applyEdits(actor, *match, entry.data);
            unmatched.erase(match);
        } else if (hasRoom) {
            hasRoom = attach(actor, entry);
        }
    }
    for (const Slot slot : unmatched) {
        slots.remove(slot);
    }
}

}  // namespace

bool Scripts::validate(Actor self) const {
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const std::string field = "entries[" + std::to_string(i) + "].";
        const Program& program = Runner::of(self.world()).programs().find(entries[i].file);
        if (!program.problem.empty()) {
            return self.refuse(field + "file: " + program.problem);
        }
        if (std::ranges::any_of(entries[i].data, isTooDeep)) {
            return self.refuse(field + "data: a path has more than 128 steps");
        }
        if (!self.fields().has(ownerOf(entries[i]))) {
            return self.refuse(field + "owner: the actor has no " + entries[i].owner);
        }
    }
    return true;
}

void Scripts::awake(Actor self) {
    reconcile(self, std::vector(entries));
}

void Scripts::onChanged(Actor self, const Change& change) {
    if (change.is<Scripts>()) {
        reconcile(self, std::vector(entries));
    }
}

void Scripts::onDestroy(Actor self) {
    reconcile(self, {});
}

}  // namespace graft::lua
