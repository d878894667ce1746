#pragma once

#include "bridge/datum.hpp"
#include "persist/contact_values.hpp"

#include <graft/abi/plugin.h>

#include <deque>

namespace graft::host {

/// The reverse of an ArgumentWriter. What it gives lasts as long as it does.
class ArgumentReader {
public:
    ArgumentReader(const Catalog& catalog, Node input) : catalog_(&catalog), input_(input) {}

    template <class Argument>
    Argument next() {
        return read(at(next_++), std::type_identity<Argument>());
    }

private:
    template <class T>
    using As = std::type_identity<T>;

    Node at(std::size_t index) const {
        const std::span<const Value> all = input_.elements();
        return {input_.reading(), index < all.size() ? &all[index] : nullptr, input_.value()};
    }

    static std::uint32_t read(Node node, As<std::uint32_t> /*kind*/) { return node.count32(); }
    static double read(Node node, As<double> /*kind*/) { return node.real(); }
    static GraftText read(Node node, As<GraftText> /*kind*/) { return abiText(node.text()); }
    static GraftVec3 read(Node node, As<GraftVec3> /*kind*/) { return readVector(node); }
    std::uint64_t* read(Node /*node*/, As<std::uint64_t*> /*kind*/) { return &result_; }
    const void* read(Node node, As<const void*> /*kind*/) { return valueOf(previous_, node); }

    std::uint64_t read(Node node, As<std::uint64_t> /*kind*/) {
        if (node && node.value()->as<Value::List>() != nullptr) {
            return list_.size();
        }
        // A number where a length belongs would reach beyond the list.
        return previous_ = hasList_ ? 0 : idOf(node);
    }

    const GraftActor* read(Node /*node*/, As<const GraftActor*> /*kind*/) {
        hasList_ = true;
        at(next_).forEach([&](Node actor) { list_.push_back(actor.count()); });
        return list_.data();
    }

    const GraftSpawn* read(Node node, As<const GraftSpawn*> /*kind*/) {
        readValues(node["values"]);
        spawn_ = {sizeof(GraftSpawn),
                  node["inactive"].count32(),
                  archetypeOf(node["archetype"]),
                  abiText(node["name"].text()),
                  abiText(node["layer"].text()),
                  values_.data(),
                  static_cast<std::uint32_t>(values_.size()),
                  sizeof(GraftInitialValue),
                  node["start"].count32()};
        return node ? &spawn_ : nullptr;
    }

    const GraftPoolDesc* read(Node node, As<const GraftPoolDesc*> /*kind*/) {
        readValues(node["values"]);
        pool_ = {sizeof(GraftPoolDesc),
                 abiText(node["name"].text()),
                 archetypeOf(node["archetype"]),
                 node["size"].count32(),
                 node["grows"].count32(),
                 values_.data(),
                 static_cast<std::uint32_t>(values_.size()),
                 sizeof(GraftInitialValue)};
        return &pool_;
    }

    const GraftMessage* read(Node node, As<const GraftMessage*> /*kind*/) {
        const GraftId type = idOf(node["type"]);
        message_ = {sizeof(GraftMessage),
                    type,
                    valueOf(type, node["value"]),
                    node["sender"].count(),
                    node["peer"].count(),
                    node["fields"] ? &datum_.hold(*node["fields"].value()) : nullptr};
        return &message_;
    }

    const GraftContact* read(Node node, As<const GraftContact*> /*kind*/) {
        contact_ = readContact(node);
        return &contact_;
    }

    const GraftDatum* read(Node node, As<const GraftDatum*> /*kind*/) {
        return &datum_.hold(node ? *node.value() : Value());
    }

    GraftText archetypeOf(Node node) const {
        const std::optional<ArchetypeIndex> found = catalog_->findRenamedArchetype(node.text());
        return abiText(found ? catalog_->archetype(*found).name : node.text());
    }

    GraftId idOf(Node node) const {
        if (!node || node.value()->as<std::string>() == nullptr) {
            return node.count();
        }
        const std::optional<TypeIndex> type = catalog_->findRenamedType(node.text());
        return type ? catalog_->type(*type).id : graftId(abiText(node.text()));
    }

    const void* valueOf(GraftId id, Node node) {
        const std::optional<TypeIndex> type = catalog_->findType(id);
        if (!node || !type || catalog_->type(*type).owner == noPlugin) {
            return nullptr;
        }
        const Prototype& prototype = *catalog_->type(*type).prototype;
        Result<Instance> made = prototype.instance();
        const bool decoded =
            node.check(made) && node.check(Decoder({.migrating = true})
                                               .decode(prototype.type(), made->data(),
                                                       *node.value(), prototype.type().name));
        return decoded ? instances_.emplace_back(std::move(*made)).data() : nullptr;
    }

    void readValues(Node list) {
        list.forEach([&](Node entry) {
            const GraftId type = idOf(entry["type"]);
            values_.push_back({sizeof(GraftInitialValue), type, valueOf(type, entry["value"])});
        });
    }

    const Catalog* catalog_;
    Node input_;
    /// After the names of the call and of its caller.
    std::size_t next_ = 2;
    std::uint64_t previous_ = 0;
    std::uint64_t result_ = 0;
    bool hasList_ = false;
    std::vector<GraftActor> list_;
    std::deque<Instance> instances_;
    std::vector<GraftInitialValue> values_;
    GraftSpawn spawn_{};
    GraftPoolDesc pool_{};
    GraftMessage message_{};
    GraftContact contact_{};
    DatumTree datum_;
};

}  // namespace graft::host
