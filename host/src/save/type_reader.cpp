#include "save/type_reader.hpp"

#include "save/stored_types.hpp"
#include "types/closure.hpp"
#include "types/durations.hpp"
#include "types/numbers.hpp"
#include "types/spelling.hpp"
#include "types/type_checks.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace graft::host {
namespace {

/// A blank type of the first kind whose word `isMeant`. It fails the Reading if there is none. The
/// word is the key of an object if the kind has parts, and otherwise stands alone.
template <class IsMeant>
std::shared_ptr<Type> readKind(Node node, bool withParts, IsMeant isMeant) {
    auto type = std::make_shared<Type>();
    for (std::size_t kind = 0; kind < kindTraits.size(); ++kind) {
        type->kind = static_cast<Kind>(kind);
        type->name = traitsOf(*type).word;
        type->plain = false;
        if (!type->name.empty() && hasParts(*type) == withParts && isMeant(type->name)) {
            return type;
        }
    }
    node.expected("a type");
    return nullptr;
}

std::shared_ptr<Type> readWord(Node node) {
    for (GraftTypeRef each = 1; each <= GRAFT_TYPE_ACTOR; ++each) {
        if (const TypePtr builtin = builtinType(each); builtin->name == node.text()) {
            return std::make_shared<Type>(*builtin);
        }
    }
    return readKind(node, false, [&](std::string_view word) { return word == node.text(); });
}

std::shared_ptr<Type> readDuration(Node node) {
    node.allow({"duration", "numerator", "denominator"});
    const TypePtr number = readWord(node["duration"]);
    const Period period{node.need("numerator").count(), node.need("denominator").count()};
    std::shared_ptr<Type> type = node ? durationOf(*number, period) : nullptr;
    if (!type) {
        node.expected("a duration: a number, and a positive fraction of a second");
    }
    return type;
}

void readEnum(Node node, Type& type) {
    if (!isInteger(*type.element)) {
        node.fail(GRAFT_ERROR_BAD_VALUE, "an enum needs an integer type");
    }
    type.size = type.element->size;
    type.alignment = type.size;
    node["members"].forEach([&](Node member) {
        std::uint64_t bits = 0;
        if (const Node value = member.need("value");
            value && value.decode(*type.element, &bits, {})) {
            type.members.push_back({readName(member.need("name")), loadBits(*type.element, &bits),
                                    readNames(member["formerNames"])});
        }
    });
}

void readIdentity(Node node, Type& type) {
    type.name = readName(node["struct"]);
    type.isTuple = node["tuple"].flag();
    type.formerNames = readNames(node["formerNames"]);
    type.version = std::max(node["version"].count32(), 1U);
    node["moves"].forEach([&](Node move) {
        move.allow({"field", "component", "former"});
        type.moves.push_back({readNames(move.need("field")), std::string(move["component"].text()),
                              readNames(move.need("former"))});
    });
}

class TypeReader {
public:
    std::shared_ptr<Type> readAll(Node node, unsigned levels) {
        std::shared_ptr<Type> whole = read(node, levels);
        if (whole && whole->hasReference) {
            isWithinTarget_ = true;
            node.need("targets").forEach([&](Node entry) { readTarget(entry); });
            checkTargets(node);
        }
        // A default may hold a value of any target.
        for (const auto& [type, defaults] : waiting_) {
            if (node) {
                type->defaults = readSavedValue(defaults, *type);
            }
        }
        return node ? whole : nullptr;
    }

private:
    std::shared_ptr<Type> read(Node node, unsigned levels) {
        if (levels == 0) {
            node.fail(GRAFT_ERROR_OVER_LIMIT, "a type may nest ", Type::mostLevels, " levels deep");
        }
        if (!node || node.value()->as<std::string>() != nullptr) {
            return readWord(node);
        }
        if (node["reference"] || node["duration"]) {
            return node["reference"] ? readReference(node) : readDuration(node);
        }
        const std::shared_ptr<Type> type = readKind(
            node, true, [&](std::string_view word) { return static_cast<bool>(node[word]); });
        if (!type) {
            return nullptr;
        }
        const std::string_view word = traitsOf(*type).word;
        node.allow({word, "version", "fields", "defaults", "formerNames", "key", "length",
                    "members", "moves", "plain", "parked", "removed", "tuple", "set", "multimap",
                    "family", "targets"});
        readParts(node, node[word], levels, *type);
        if (!node) {
            return nullptr;
        }
        type->name = describedName(*type);
        type->plain = isMadeOfPlainParts(*type) && (isEnum(*type) || layOut(*type));
        type->hasReference = anyPart(*type, &Type::hasReference);
        if (isStruct(*type) && type->hasReference) {
            waiting_.emplace_back(type.get(), node.need("defaults"));
        } else if (isStruct(*type)) {
            type->defaults = readSavedValue(node.need("defaults"), *type);
        }
        return node ? type : nullptr;
    }

    void readParts(Node node, Node content, unsigned levels, Type& type) {
        if (type.kind == Kind::structure) {
            readIdentity(node, type);
        } else if (type.kind == Kind::variant && node["family"]) {
            type.isFamily = true;
            type.name = node["family"].text();
        }
        if (hasNamedParts(type)) {
            readFields(isStruct(type) ? node["fields"] : content, levels, type);
            return;
        }
        type.element = read(content, levels - 1);
        type.key = shapeOf(type) == Shape::map ? read(node.need("key"), levels - 1) : nullptr;
        type.length = type.kind == Kind::array ? node.need("length").count32() : 0;
        if (type.key ? node["multimap"].flag() : type.kind == Kind::list && node["set"].flag()) {
            type.flags = type.key ? GRAFT_CONTAINER_MULTIMAP : GRAFT_CONTAINER_SET;
        }
        if (node && isEnum(type)) {
            readEnum(node, type);
        }
    }

    void readFields(Node list, unsigned levels, Type& type) {
        std::set<std::string> names;
        list.forEach([&](Node entry) {
            entry.allow({"name", "type", "formerNames"});
            // An alternative is named by its type, which may take more than a name's bytes.
            type.fields.push_back({std::string(entry.need("name").text()),
                                   read(entry.need("type"), levels - 1), 0,
                                   readNames(entry["formerNames"])});
            const Field& field = type.fields.back();
            if (type.kind == Kind::structure && entry &&
                (!names.insert(field.name).second || field.type->kind == Kind::transient)) {
                entry.fail(GRAFT_ERROR_BAD_VALUE, "a field cannot be there twice, or be transient");
            }
        });
    }

    std::shared_ptr<Type> readReference(Node node) {
        node.allow({"reference", "targets"});
        auto reference = std::make_shared<Type>();
        reference->kind = Kind::reference;
        reference->name = node["reference"].text();
        reference->plain = false;
        reference->hasReference = true;
        if (Type* target = targets_.bind(*reference, isWithinTarget_)) {
            byName_.emplace(reference->name, target);
        }
        return node ? reference : nullptr;
    }

    // The writer lists each target after a reference to it.
    void readTarget(Node entry) {
        const std::shared_ptr<Type> type = read(entry, Type::mostLevels);
        const auto found = type ? byName_.find(type->name) : byName_.end();
        if (found == byName_.end() || found->second->isReferenced ||
            !(isNamedStruct(*type) || type->isFamily)) {
            entry.expected("a struct or a family that an earlier reference names, once");
            return;
        }
        *found->second = std::move(*type);
        found->second->isReferenced = true;
        if (!waiting_.empty() && waiting_.back().first == type.get()) {
            waiting_.back().first = found->second;
        }
    }

    void checkTargets(Node node) const {
        std::size_t parts = mostParts;
        for (const auto& [name, target] : byName_) {
            if (node && !target->isReferenced) {
                node.fail(GRAFT_ERROR_BAD_VALUE, "the type ", name, " is not among the targets");
            } else if (node && !fitsWithin(*target, 2 * Type::mostLevels, parts)) {
                node.fail(GRAFT_ERROR_BAD_VALUE, name, " can hold itself only inside a container");
            }
        }
    }

    Targets targets_;
    std::map<std::string, Type*> byName_;
    bool isWithinTarget_ = false;
    /// The structs whose defaults have yet to be read, each after its parts.
    std::vector<std::pair<Type*, Node>> waiting_;
};

}  // namespace

std::shared_ptr<Type> readType(Node node, unsigned levels) {
    return TypeReader().readAll(node, levels);
}

}  // namespace graft::host
