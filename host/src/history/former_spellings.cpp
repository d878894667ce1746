#include "history/former_spellings.hpp"

#include "types/field_mapping.hpp"
#include "types/neutral_parts.hpp"

#include <set>

namespace graft::host {
namespace {

class SpellingSearch {
public:
    explicit SpellingSearch(const FieldSpelling& asked) : found_{asked} {}

    std::vector<FieldSpelling> run(const std::vector<const Type*>& types) {
        // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile
        for (std::size_t i = 0; i < found_.size(); ++i) {
            const FieldSpelling known = found_[i];
            for (const Type* type : types) {
                followMoves(*type, known);
                if (type->name == known.component ||
                    std::ranges::count(type->formerNames, known.component) != 0) {
                    followRenames(*type, known);
                }
            }
        }
        return std::move(found_);
    }

private:
    void add(FieldSpelling spelling) {
        constexpr std::size_t mostSpellings = 64;
        if (found_.size() < mostSpellings && std::ranges::count(found_, spelling) == 0) {
            found_.push_back(std::move(spelling));
        }
    }

    void followMoves(const Type& type, const FieldSpelling& known) {
        const auto follow = [&](const FieldSpelling& from, const FieldSpelling& to) {
            const std::string_view rest =
                std::string_view(known.path).substr(std::min(known.path.size(), from.path.size()));
            if (known.component == from.component && known.path.starts_with(from.path) &&
                (rest.empty() || rest.front() == '.' || rest.front() == '[')) {
                add({to.component, concat(to.path, rest)});
            }
        };
        for (const FieldMove& move : type.moves) {
            const FieldSpelling now{type.name, join(move.field, ".")};
            const FieldSpelling before{move.component.empty() ? type.name : move.component,
                                       join(move.former, ".")};
            follow(now, before);
            follow(before, now);
        }
    }

    void followRenames(const Type& type, const FieldSpelling& known) {
        add({type.name, known.path});
        for (const std::string& former : type.formerNames) {
            add({former, known.path});
        }
        const Type* part = &type;
        for (std::size_t at = 0; part != nullptr && at < known.path.size();) {
            const Type& owner = coreOf(*part);
            const std::size_t start = at + (known.path[at] == '.' ? 1 : 0);
            at = std::min(known.path.size(), known.path.find_first_of(".[", at + 1));
            const Field* const field =
                hasNamedParts(owner)
                    ? findFieldOrFormer(owner, known.path.substr(start, at - start))
                    : nullptr;
            part = field != nullptr ? field->type.get() : owner.element.get();
            if (field == nullptr) {
                continue;
            }
            std::vector<std::string> names = field->formerNames;
            names.push_back(field->name);
            for (const std::string& name : names) {
                add({known.component, std::string(known.path).replace(start, at - start, name)});
            }
        }
    }

    std::vector<FieldSpelling> found_;
};

/// The latest first.
std::vector<const Type*> typesOf(const Catalog& running, const Timeline& timeline) {
    std::vector<const Type*> types;
    for (const TypeEntry& entry : running.types()) {
        if (entry.prototype) {
            types.push_back(&entry.prototype->type());
        }
    }
    std::set<const Type*> seen(types.begin(), types.end());
    const auto addFrom = [&](const WorldCopy::Tables& tables) {
        for (const std::shared_ptr<const TableCopy>& table : tables) {
            for (const CopiedType& type :
                 table ? std::span(*table->types) : std::span<const CopiedType>()) {
                if (seen.insert(&type.packing.type()).second) {
                    types.push_back(&type.packing.type());
                }
            }
        }
    };
    for (auto segment = timeline.past().rbegin(); segment != timeline.past().rend(); ++segment) {
        for (const Checkpoint* checkpoint : {segment->end.get(), segment->start.get()}) {
            if (checkpoint != nullptr) {
                addFrom(checkpoint->copy->archetypes);
                addFrom(checkpoint->copy->attached);
            }
        }
    }
    return types;
}

}  // namespace

std::vector<FieldSpelling> spellingsOf(const FieldSpelling& asked, const Catalog& running,
                                       const Timeline& timeline) {
    return SpellingSearch(asked).run(typesOf(running, timeline));
}

}  // namespace graft::host
