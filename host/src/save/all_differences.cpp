#include "save/all_differences.hpp"

#include "save/comparison.hpp"
#include "save/value_difference.hpp"
#include "types/encode.hpp"
#include "world/world_state.hpp"

#include <cstring>

namespace graft::host {
namespace {

class DifferenceSearch {
public:
    DifferenceSearch(const Restoration& first, const Storage& second, const DifferenceSink& sink)
        : first_(&first.world().storage()),
          second_(&second),
          comparer_(second.catalog(), first.manifest()),
          sink_(&sink) {}

    void run() const {
        for (const GraftActor actor : second_->actors().living()) {
            if (!first_->actors().isAlive(actor)) {
                (*sink_)("", "(exists)", actor);
            }
        }
        for (const GraftActor actor : first_->actors().living()) {
            second_->actors().isAlive(actor) ? inActor(actor) : (*sink_)("", "(exists)", actor);
        }
        for (std::size_t index = 0; index < second_->catalog().types().size(); ++index) {
            const auto type = static_cast<TypeIndex>(index);
            const TypeEntry& entry = second_->catalog().type(type);
            if (entry.resource && first_->resource(type) && second_->resource(type)) {
                inValues(type, first_->resource(type).value(), second_->resource(type).value(), 0);
            }
            if (entry.is(Role::swarm)) {
                inSwarms(type, first_->findSwarm(type), second_->findSwarm(type));
            }
        }
    }

private:
    void inActor(GraftActor actor) const {
        if (first_->actors()[actor].active != second_->actors()[actor].active) {
            (*sink_)("", "(active)", actor);
        }
        first_->forEachComponent(
            actor, [&](Cell one) { inCells(one, second_->find(actor, one.type()), actor); });
        second_->forEachComponent(actor, [&](Cell other) {
            if (!first_->find(actor, other.type()) && !isNewTo(*first_, actor, other.type())) {
                (*sink_)(nameOf(other.type()), "(exists)", actor);
            }
        });
        first_->forEachSlot(
            actor, first_->slots().newest(), [&](const Slots::Slot& slot, Cell one) {
                const Slots::Slot* const other = second_->slots().find(actor, slot.id);
                const bool isThere = other != nullptr && other->data.type == one.type();
                inCells(one, isThere ? second_->valueStore()[other->data] : Cell(), actor);
            });
    }

    void inCells(Cell one, Cell other, GraftActor actor) const {
        if (!other) {
            return (*sink_)(nameOf(one.type()), "(exists)", actor);
        }
        if (one.state().switchedOff != other.state().switchedOff) {
            (*sink_)(nameOf(one.type()), "(enabled)", actor);
        }
        inValues(one.type(), one.value(), other.value(), actor);
    }

    void inSwarms(TypeIndex type, const Swarm* one, const Swarm* other) const {
        const Row first = one != nullptr ? one->rows().size() : 0;
        const Row second = other != nullptr ? other->rows().size() : 0;
        if (first != second) {
            (*sink_)(nameOf(type), "(rows)", 0);
        }
        for (Row row = 0; row < std::min(first, second); ++row) {
            inValues(type, one->rows().value(row), other->rows().value(row), 0);
        }
    }

    // The comparer gives only the first difference, so each is mended to find the next.
    void inValues(TypeIndex type, const void* one, const void* other, GraftActor actor) const {
        const Type& layout = second_->catalog().type(type).prototype->type();
        if (layout.plain && std::memcmp(one, other, layout.size) == 0) {
            return;
        }
        const Result<Value> first = encode(layout, one);
        Result<Value> second = encode(layout, other);
        while (const std::optional<Difference> found =
                   first && second ? comparer_.compare(type, *first, *second) : std::nullopt) {
            const Type* part = &layout;
            const Value* from = &*first;
            Value* to = &*second;
            std::string path;
            for (std::string_view rest = found->field; isStruct(*part);) {
                const std::string_view name = rest.substr(0, rest.find_first_of(".["));
                const Field* const field = findField(*part, name);
                if (field == nullptr) {
                    break;
                }
                path = concat(path, path.empty() ? "" : ".", name);
                rest.remove_prefix(std::min(rest.size(), name.size() + 1));
                part = &neutralOf(*field->type);
                from = from->find(name);
                to = const_cast<Value*>(to->find(name));
            }
            (*sink_)(nameOf(type), path, actor);
            *to = *from;
        }
    }

    std::string_view nameOf(TypeIndex type) const { return second_->catalog().type(type).name; }

    const Storage* first_;
    const Storage* second_;
    ValueComparer comparer_;
    const DifferenceSink* sink_;
};

}  // namespace

void findAllDifferences(const Restoration& first, const Storage& second,
                        const DifferenceSink& sink) {
    DifferenceSearch(first, second, sink).run();
}

}  // namespace graft::host
