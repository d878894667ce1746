#include "persist/world_hash.hpp"

#include "schema/encode.hpp"

#include <algorithm>
#include <bit>

namespace graft::host {
namespace {

/// FNV-1a over an encoding in which no two sequences of inputs run together.
class Digest {
public:
    std::uint64_t result() const { return state_; }

    void number(std::uint64_t value) {
        for (unsigned shift = 0; shift < 64; shift += 8) {
            byte(static_cast<std::uint8_t>(value >> shift));
        }
    }

    void flags(std::initializer_list<bool> values) {
        for (const bool value : values) {
            byte(value ? 1 : 0);
        }
    }

    void text(std::string_view value) {
        number(value.size());
        for (const char letter : value) {
            byte(static_cast<std::uint8_t>(letter));
        }
    }

    void value(const Value& value) {
        byte(static_cast<std::uint8_t>(value.data().index()));
        std::visit([this](const auto& part) { this->content(part); }, value.data());
    }

private:
    void byte(std::uint8_t value) { state_ = (state_ ^ value) * GRAFT_ID_PRIME; }

    void content(std::monostate /*null*/) {}
    void content(bool value) { flags({value}); }
    void content(std::int64_t value) { number(static_cast<std::uint64_t>(value)); }
    void content(std::uint64_t value) { number(value); }
    void content(float value) { number(std::bit_cast<std::uint32_t>(value)); }
    void content(double value) { number(std::bit_cast<std::uint64_t>(value)); }
    void content(const std::string& value) { text(value); }
    void content(Value::Handle value) { number(value.actor); }

    void content(const Value::List& elements) {
        number(elements.size());
        for (const Value& element : elements) {
            value(element);
        }
    }

    void content(const Value::Object& members) {
        std::vector<const Value::Member*> sorted;
        sorted.reserve(members.size());
        for (const Value::Member& member : members) {
            sorted.push_back(&member);
        }
        std::sort(sorted.begin(), sorted.end(),
                  [](const auto* left, const auto* right) { return left->name < right->name; });
        number(sorted.size());
        for (const Value::Member* member : sorted) {
            text(member->name);
            value(member->value);
        }
    }

    std::uint64_t state_ = GRAFT_ID_BASIS;
};

void addCell(Digest& digest, const Storage& storage, Cell cell) {
    const ComponentState state = cell.state();
    const Value* parked = cell.column().parkedFields(cell.row());
    digest.text(storage.catalog().type(cell.type()).name);
    digest.flags({state.switchedOff, state.awake, state.started, state.active, state.enabled});
    digest.value(encode(cell.schema(), cell.value()));
    digest.value(parked != nullptr ? *parked : Value());
}

void addActor(Digest& digest, const Storage& storage, GraftActor actor) {
    const ActorRecord& record = storage.actors()[actor];
    digest.number(actor);
    digest.text(storage.names().of(actor));
    digest.text(storage.catalog().archetype(record.archetype).name);
    digest.text(storage.layers()[record.layer].name);
    digest.flags({record.active, record.dying, record.stage == Stage::started});

    std::vector<Cell> cells;
    storage.forEachStored(actor, [&](Cell cell) { cells.push_back(cell); });
    std::sort(cells.begin(), cells.end(), [&](Cell left, Cell right) {
        return storage.catalog().type(left.type()).name < storage.catalog().type(right.type()).name;
    });
    digest.number(cells.size());
    for (const Cell cell : cells) {
        addCell(digest, storage, cell);
    }
}

void addQueues(Digest& digest, const Dispatcher& world) {
    const Storage& storage = world.storage();
    for (const auto* queue : {&world.messages().parked(), &world.messages().queued()}) {
        for (const Messages::Envelope& envelope : *queue) {
            digest.number(envelope.target);
            digest.number(envelope.sender);
            addCell(digest, storage, storage.stash()[envelope.payload]);
        }
    }
    digest.number(world.edits().queued().size());
    for (const Edits::Edit& edit : world.edits().queued()) {
        digest.number(static_cast<std::uint64_t>(edit.kind));
        digest.number(edit.actor);
        digest.text(storage.catalog().type(edit.type).name);
        if (edit.value) {
            addCell(digest, storage, storage.stash()[*edit.value]);
        }
    }
}

}  // namespace

std::uint64_t hashWorld(const Dispatcher& world) {
    const Storage& storage = world.storage();
    Digest digest;
    digest.number(world.frame());
    digest.value(world.time());

    Value withheld = Value::Object{};
    for (const Layers::Layer& layer : storage.layers().all()) {
        if (!layer.presented) {
            withheld.set(layer.name, {});
        }
    }
    digest.value(withheld);

    digest.number(storage.actors().size());
    for (const GraftActor actor : storage.actors().handles()) {
        addActor(digest, storage, actor);
    }
    addQueues(digest, world);
    return digest.result();
}

}  // namespace graft::host
