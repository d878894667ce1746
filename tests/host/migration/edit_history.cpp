#include "host/migration/edit_history.hpp"

#include "host/migration/inventor.hpp"
#include "host/migration/model.hpp"

#include <algorithm>
#include <array>

namespace graft::test {

using host::Value;

/// Lays the original out as one build has it.
class EditHistory::Viewer {
public:
    /// `value` is null where only the shape is wanted, or the value cannot be there in this build.
    struct Part {
        Shape shape;
        std::optional<Value> value;
    };

    Viewer(const EditHistory& history, int number) : history_(&history), number_(number) {}

    Build whole(const Value& original) {
        Owner other{{.kind = "struct", .name = "s.Other"}};
        other.add({{.kind = "int32", .field = "own"}, {}});
        other_ = &other;
        const Part data = structure(history_->original_, &original, {}, nullptr);
        return {{data.shape, other.shape}, {*data.value, other.value}, waiting_};
    }

private:
    struct Owner {
        void add(const Part& part) {
            shape.parts.push_back(part.shape);
            if (part.shape.kind != "transient") {
                value.set(part.shape.field, part.value.value_or(model::defaultOf(part.shape)));
            }
        }

        Shape shape;
        Value value = Value::Object{};
    };

    /// `parent` takes the fields that move out. `name` is this struct's as a field of that.
    Part structure(const Shape& shape, const Value* value, const std::string& name, Owner* parent) {
        Owner owner{shape};
        owner.shape.parts.clear();
        for (const Shape& field : shape.parts) {
            place(field, value != nullptr ? value->find(field.field) : nullptr, name, owner,
                  parent);
        }
        return {owner.shape, owner.value};
    }

    void place(const Shape& field, const Value* value, const std::string& ownerName, Owner& owner,
               Owner* parent) {
        const Edit edit = history_->edits_.at(field.field);
        const Kind kind = edit.first <= number_ && number_ < edit.undone ? edit.kind : Kind::none;
        const bool isDeclared = number_ >= edit.declared;
        const bool waits = kind == Kind::remove || (kind != Kind::none && !isDeclared);
        // A field may move out of a struct that is removed.
        const bool passesOn = !waits || (kind == Kind::remove && field.kind == "struct");
        if (waits && value != nullptr && field.kind != "struct") {
            waiting_.insert(field.field);
        }
        const std::set<std::string> before = waiting_;
        Part part = field.kind == "struct"
                        ? structure(field, passesOn ? value : nullptr, field.field, &owner)
                        : any(field, passesOn ? value : nullptr);
        const std::string former = ownerName.empty() ? field.field : ownerName + "." + field.field;
        const auto declare = [&](Owner& where, const shapes::Move& move) {
            if (isDeclared) {
                where.shape.moves.push_back(move);
            }
        };
        switch (kind) {
            case Kind::remove:
                waiting_ = before;
                return;
            case Kind::rename:
                part.shape.field = "new_" + field.field;
                part.shape.former = isDeclared ? field.field : "-";
                return owner.add(part);
            case Kind::moveIn: {
                Owner box{{.kind = "struct",
                           .name = "s.Box_" + field.field,
                           .field = "box_" + field.field}};
                box.add(part);
                declare(owner, {box.shape.field + "." + field.field, field.field});
                return owner.add({box.shape, box.value});
            }
            case Kind::moveOut:
                declare(*parent, {field.field, former});
                return parent->add(part);
            case Kind::moveAcross:
                declare(*other_, {field.field, former, "s.Data"});
                return other_->add(part);
            case Kind::none:
                return owner.add(part);
        }
    }

    Part any(const Shape& shape, const Value* value) {
        if (shape.kind == "struct") {
            return structure(shape, value, {}, nullptr);
        }
        Part part{shape, value != nullptr ? std::optional(*value) : std::nullopt};
        for (Shape& inner : part.shape.parts) {
            inner = any(inner, nullptr).shape;
        }
        if (value != nullptr && !shape.parts.empty() && !value->isNull()) {
            rewriteContents(shape, *part.value);
        }
        return part;
    }

    void rewriteContents(const Shape& container, Value& value) {
        const auto rewrite = [&](const Shape& shape, Value& content) {
            content = *any(shape, &content).value;
        };
        const Shape& element = container.parts.back();
        if (container.kind == "optional" || container.kind == "codec") {
            rewrite(element, value);
        } else if (auto* members = value.as<Value::Object>()) {
            for (auto& [name, content] : *members) {
                rewrite(container.kind == "variant"
                            ? *std::ranges::find(container.parts, name, model::labelOf)
                            : element,
                        content);
            }
        } else {
            for (Value& each : *value.as<Value::List>()) {
                rewrite(element, container.kind == "map" ? each.as<Value::List>()->back() : each);
            }
        }
    }

    const EditHistory* history_;
    int number_;
    Owner* other_ = nullptr;
    std::set<std::string> waiting_;
};

EditHistory::EditHistory(Shape original) : original_(std::move(original)) {
    invent(original_, {});
}

EditHistory::Build EditHistory::build(int number, const Value& original) const {
    return Viewer(*this, number).whole(original);
}

void EditHistory::invent(const Shape& shape, Surroundings around) {
    for (const Shape& part : shape.parts) {
        Surroundings inside{around.depth + 1,
                            around.inList || shape.kind == "list" || shape.kind == "array"};
        if (shape.kind == "struct") {
            const Edit edit = part.kind == "transient" ? Edit() : inventEdit(around);
            edits_[part.field] = edit;
            inside.canLeave = edit.kind == Kind::none || edit.kind == Kind::remove;
            inside.isRemoved = edit.kind == Kind::remove;
        }
        invent(part, inside);
    }
}

EditHistory::Edit EditHistory::inventEdit(Surroundings around) {
    const auto between = [](int low, int high) {
        const int count = high - low + 1;
        return low + static_cast<int>(Inventor::below(static_cast<std::size_t>(count)));
    };
    const auto kind = static_cast<Kind>(std::max(0, between(-4, 5)));
    const bool canCross = around.depth == 0 || (around.depth == 1 && around.canLeave);
    if (kind == Kind::none || (kind == Kind::moveOut && !around.canLeave) ||
        (kind == Kind::moveAcross && !canCross)) {
        return {};
    }
    Edit edit{kind, between(1, lastBuild - 1)};
    edit.declared = between(0, 1) == 0 ? edit.first : between(edit.first, lastBuild);
    // A move cannot be taken back into a struct that is gone.
    const bool isUndone = kind == Kind::remove || (!around.isRemoved && between(0, 2) == 2);
    edit.undone = isUndone ? between(edit.first + 1, lastBuild) : lastBuild + 1;
    const bool isLate = kind != Kind::remove && edit.declared > edit.first;
    hasStandInsInLists_ = hasStandInsInLists_ || (isLate && around.inList);
    constexpr std::array names{"", "remove", "rename", "move in", "move out", "move across"};
    const std::string name = names.at(static_cast<std::size_t>(kind));
    words_.insert({(isLate ? "late " : "") + name, (isUndone ? "undone " : "") + name,
                   name + " at depth " + std::to_string(around.depth)});
    if (around.inList) {
        words_.insert(name + " in a list");
    }
    return edit;
}

}  // namespace graft::test
