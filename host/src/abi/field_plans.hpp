// Clips and scripts reach the same few fields by name in every frame. A plan keeps what such a name
// means, and moves the numbers between memory and a datum with no Value in between.
#pragma once

#include "catalog/catalog.hpp"
#include "types/field_path.hpp"

#include <graft/abi/datum.h>

#include <array>
#include <forward_list>
#include <memory>
#include <string>
#include <vector>

namespace graft::host {

/// For a part of a component that is a number, a boolean, an actor, or a small struct of those.
class FieldPlan {
public:
    /// A component's name and a path. It refers to neither text.
    struct Key {
        NameFingerprint component;
        NameFingerprint path;

        bool operator==(const Key&) const = default;
    };

    static constexpr std::size_t mostBytes = 256;

    /// Null if the part is of another kind, or is not there.
    static std::shared_ptr<FieldPlan> make(const Catalog& catalog, std::string_view component,
                                           std::string_view path);

    FieldPlan(const TypeEntry& component, TypeIndex type, std::string_view path, FieldPlace place);
    FieldPlan(const FieldPlan&) = delete;
    FieldPlan& operator=(const FieldPlan&) = delete;
    ~FieldPlan() = default;

    bool isFor(const Key& key, std::string_view component, std::string_view path) const {
        return key == key_ && (key.component.isWhole() || component == component_) &&
               (key.path.isWhole() || path == path_);
    }

    /// False after a reload, and for the catalog of another Runtime. The calls below need it true.
    bool holdsIn(const Catalog& catalog) const {
        return type_ < catalog.types().size() && catalog.type(type_).is(Role::component) &&
               &catalog.type(type_).prototype->type() == schema_ && !lifetime_.expired();
    }

    TypeIndex type() const { return type_; }

    /// The component's size if a copy of its bytes fits `mostBytes` and `max_align_t`, or else
    /// zero.
    std::size_t plainSize() const { return plainSize_; }

    /// The result and its items last as long as the plan, and change with the next read.
    const GraftDatum& read(const void* component);

    /// False if the datum needs the Decoder, as any with a mistake does. The component may then be
    /// partly written.
    bool write(void* component, const GraftDatum& datum) const;

private:
    struct Leaf {
        const Type* type;
        std::size_t offset;
        GraftDatum* datum;
    };

    void describe(const Type& type, std::size_t offset, GraftDatum& datum);

    Key key_;
    std::string component_;
    std::string path_;
    TypeIndex type_;
    const Type* schema_;
    /// Tells the schema from a later one at the same address.
    std::weak_ptr<const Type> lifetime_;
    FieldPlace place_;
    std::size_t plainSize_ = 0;

    GraftDatum root_{};
    std::vector<Leaf> leaves_;
    std::vector<std::vector<GraftDatum>> items_;
    /// Copies, because a datum outlasts a reload.
    std::forward_list<std::string> names_;
};

/// The plans that one thread has used lately.
class FieldPlans {
public:
    /// Null if the names have no plan. The reference lasts until the next call.
    const std::shared_ptr<FieldPlan>& find(const Catalog& catalog, std::string_view component,
                                           std::string_view path) {
        const FieldPlan::Key key{NameFingerprint(component), NameFingerprint(path)};
        // A write mostly follows a read of the same field.
        const std::shared_ptr<FieldPlan>& latest = plans_[latest_];
        return latest && latest->isFor(key, component, path) && latest->holdsIn(catalog)
                   ? latest
                   : search(catalog, component, path);
    }

private:
    static constexpr std::size_t places = 512;

    const std::shared_ptr<FieldPlan>& search(const Catalog& catalog, std::string_view component,
                                             std::string_view path);

    /// Open addressing. At most half of the places are taken.
    std::array<std::shared_ptr<FieldPlan>, places> plans_;
    std::size_t count_ = 0;
    /// The place of the plan that was found last.
    std::size_t latest_ = 0;
    std::shared_ptr<FieldPlan> none_;
};

}  // namespace graft::host
