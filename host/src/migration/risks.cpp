#include "migration/risks.hpp"

#include "base/text.hpp"
#include "types/comparison.hpp"
#include "types/instance.hpp"
#include "types/neutral_parts.hpp"
#include "types/stored_view.hpp"

#include <algorithm>
#include <limits>

namespace graft::host {
namespace {

bool isNumberOrBoolean(const Type& type) {
    return type.kind == Kind::boolean || isNumber(type);
}

/// How many bits of a whole number the type holds exactly, without the sign.
std::uint32_t digitsOf(const Type& number) {
    if (number.kind == Kind::real) {
        return number.size == sizeof(float) ? std::numeric_limits<float>::digits
                                            : std::numeric_limits<double>::digits;
    }
    return number.kind == Kind::boolean
               ? 1
               : 8 * number.size - (number.kind == Kind::signedInteger ? 1 : 0);
}

bool holdsEvery(const Type& from, const Type& to) {
    const auto isSigned = [](const Type& type) {
        return type.kind == Kind::signedInteger || type.kind == Kind::real;
    };
    return digitsOf(from) <= digitsOf(to) && (isSigned(to) || !isSigned(from)) &&
           (to.kind == Kind::real || from.kind != Kind::real);
}

/// Only keys that are taken apart, or rounded, can turn out equal.
bool staysDistinct(const Type& from, const Type& to) {
    return (isNumberOrBoolean(from) && from.period == to.period) ||
           from.kind == Kind::enumeration || from.kind == Kind::string || sameLayout(from, to);
}

class RiskFinder {
public:
    std::vector<Error> take() { return std::move(risks_); }

    void any(const Type& wrappedFrom, const TypePtr& wrappedTo, const std::string& path) {
        const Type& from = neutralOf(wrappedFrom);
        const Type& to = *wrappedTo;
        if (to.kind == Kind::codec || to.target) {
            any(from, to.target ? to.target : to.element, path);
        } else if (!visits_.enter(from, to)) {
            return;
        } else if (to.isTuple && from.kind == Kind::array && from.length == to.fields.size()) {
            for (const Field& field : to.fields) {
                any(*from.element, field.type, concat(path, ".", field.name));
            }
        } else if (isOptional(to)) {
            optional(from, to, path);
        } else if (shapeOf(from) != shapeOf(to) || shapeOf(to) == Shape::leaf) {
            scalar(from, to, path);
        } else if (isStruct(to)) {
            structure(from, wrappedTo, path);
        } else if (isSequence(to)) {
            sequence(from, to, path);
        } else {
            shapeOf(to) == Shape::map ? map(from, to, path) : choice(from, to, path);
        }
    }

private:
    template <class... Parts>
    void add(const std::string& path, const Parts&... parts) {
        risks_.push_back(failure(GRAFT_ERROR_DATA_LOSS, path, ": ", parts...));
    }

    void scalar(const Type& from, const Type& to, const std::string& path) {
        if (isNumberOrBoolean(from) && isNumberOrBoolean(to)) {
            const bool rescales = from.period && to.period && from.period != to.period;
            if (rescales ? isInteger(to) || (from.kind == Kind::real && from.size >= to.size)
                         : !holdsEvery(from, to)) {
                add(path, "not every ", from.name, " fits in ", to.name);
            }
        } else if (isEnum(from) && (to.kind == from.kind || to.kind == Kind::flags)) {
            for (const EnumMember& member : from.members) {
                if (successorOf(member, to) == nullptr) {
                    add(path, "the member ", member.name, " is gone");
                }
            }
        } else if (from.kind != to.kind &&
                   !(from.kind == Kind::enumeration && to.kind == Kind::string)) {
            add(path, from.name, " does not convert to ", to.name);
        }
    }

    void optional(const Type& from, const Type& to, const std::string& path) {
        if (isNestedOptional(from) != isNestedOptional(to)) {
            add(path, from.name, " may not convert to ", to.name);
        } else {
            any(isOptional(from) ? *from.element : from, to.element, path);
        }
    }

    void sequence(const Type& from, const Type& to, const std::string& path) {
        if (to.kind == Kind::array && (from.kind == Kind::list || from.length > to.length)) {
            add(path, "it has room for only ", to.length);
        }
        if (isSet(to) &&
            !(isSet(from) && staysDistinct(neutralOf(*from.element), neutralOf(*to.element)))) {
            add(path, "two elements may be equal");
        }
        any(*from.element, to.element, path);
    }

    void map(const Type& from, const Type& to, const std::string& path) {
        const Type& key = neutralOf(*from.key);
        const std::size_t before = risks_.size();
        any(key, to.key, path);
        for (const FieldPath& lost : displacedFields(key, *to.key).lost) {
            add(path, "its key loses the field ", dottedPath(key, lost),
                ", which cannot be parked");
        }
        if (before == risks_.size() && !isMultimap(to) &&
            (isMultimap(from) || !staysDistinct(key, neutralOf(*to.key)))) {
            add(path, "two keys may become equal");
        }
        any(*from.element, to.element, path);
    }

    void choice(const Type& from, const Type& to, const std::string& path) {
        for (const Field& before : from.fields) {
            const Field* successor = successorOf(before, from, to);
            if (successor != nullptr) {
                any(*before.type, successor->type, path);
            } else if (!to.isFamily) {
                add(path, "the alternative ", before.name, " is gone");
            }
        }
    }

    void structure(const Type& from, const TypePtr& to, const std::string& path) {
        std::vector<std::string> readByFunction;
        if (from.version > to->version) {
            add(path, "its version falls from ", from.version, " to ", to->version);
        } else if (from.version < to->version) {
            const Result<Instance> trial = Instance::make(to);
            const Result<std::vector<std::string>> asked =
                trial ? runMigrationFunction(*to, trial->data(), from.defaults, from.version)
                      : trial.error();
            asked ? void(readByFunction = *asked)
                  : add(path, "for the old default, ", asked.error().message);
        }
        for (const Field& field : to->fields) {
            const Field* source = sourceOf(field, *to, from);
            if (source != nullptr && std::ranges::count(readByFunction, source->name) == 0) {
                any(*source->type, field.type, concat(path, ".", field.name));
            }
        }
        for (const FieldMapping& move : movesBetween(from, *to)) {
            if (std::ranges::count(readByFunction, move.from.front()->name) == 0) {
                const Field field = flattened(move.to);
                any(*move.from.back()->type, field.type, concat(path, ".", field.name));
            }
        }
    }

    Visits visits_;
    std::vector<Error> risks_;
};

}  // namespace

std::vector<Error> risksOf(const Type& from, const TypePtr& to) {
    RiskFinder finder;
    finder.any(from, to, to->name);
    return finder.take();
}

}  // namespace graft::host
