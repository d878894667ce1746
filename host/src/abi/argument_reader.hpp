#pragma once

#include "abi/argument_writer.hpp"
#include "abi/datum.hpp"
#include "events/event_values.hpp"
#include "lifecycle/scenes.hpp"
#include "types/field_path.hpp"
#include "types/spelling.hpp"

#include <graft/host/paths.hpp>

#include <deque>

namespace graft::host {

/// Reads back what an ArgumentWriter wrote. The arguments may point into the reader.
class ArgumentReader {
public:
    ArgumentReader(const Catalog& catalog, Node input) : catalog_(&catalog), input_(input) {}

    /// Whether nothing so far was malformed.
    bool succeeded() const { return static_cast<bool>(input_); }

    /// Whether the call failed with `code` when it was recorded. See `ArgumentWriter::finish`.
    bool wasRefusedWith(GraftStatus code) const {
        if (!at(next_)) {
            return false;
        }
        const Value refusal = Value::Object{{"refused", code}};
        return *at(next_).value() == refusal;
    }

    /// Reads the next part of the input. The first part is the name of the call.
    template <class Argument>
    Argument next() {
        return read(at(next_++), std::type_identity<Argument>());
    }

private:
    /// Picks the overload of `read` for an argument's type.
    template <class T>
    using As = std::type_identity<T>;

    Node at(std::size_t index) const {
        const std::span<const Value> all = input_.elements();
        return {input_.reading(), index < all.size() ? &all[index] : nullptr, input_.value()};
    }

    template <class Content>
    static bool holds(Node node) {
        return node && node.value()->as<Content>() != nullptr;
    }

    // `host::World` writes a switch as a bool. It also writes an actor as a handle: see `idOf`.
    static std::uint32_t read(Node node, As<std::uint32_t> /*kind*/) {
        return holds<bool>(node) ? static_cast<std::uint32_t>(node.flag()) : node.count32();
    }
    static double read(Node node, As<double> /*kind*/) { return node.real(); }
    static GraftText read(Node node, As<GraftText> /*kind*/) { return abiText(node.text()); }
    static GraftVec3 read(Node node, As<GraftVec3> /*kind*/) { return readVector(node); }
    std::uint64_t* read(Node /*node*/, As<std::uint64_t*> /*kind*/) { return &result_; }
    const void* read(Node node, As<const void*> /*kind*/) { return valueOf(previous_, node); }

    std::uint64_t read(Node node, As<std::uint64_t> /*kind*/) {
        if (holds<Value::List>(node)) {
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
                  node["start"].count32(),
                  node["beside"].count()};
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
        return &datum_.hold(read(node, As<Value>()));
    }

    // The arguments of `host::World`.
    static bool read(Node node, As<bool> /*kind*/) { return node.flag(); }
    static Value::Handle read(Node node, As<Value::Handle> /*kind*/) { return {readHandle(node)}; }
    static std::string_view read(Node node, As<std::string_view> /*kind*/) { return node.text(); }
    static Value read(Node node, As<Value> /*kind*/) { return node ? *node.value() : Value(); }

    TypeName read(Node node, As<TypeName> /*kind*/) {
        lastType_ = catalog_->findRenamedType(node.text());
        return {lastType_ ? catalog_->type(*lastType_).name : node.text()};
    }

    PathInType read(Node node, As<PathInType> /*kind*/) {
        path_ = lastType_ ? followRenames(catalog_->type(*lastType_).prototype->type(), node.text())
                          : std::string(node.text());
        return {path_};
    }

    VisitInputs read(Node node, As<VisitInputs> /*kind*/) const {
        return {node ? input_.elements().subspan(next_ - 1) : std::span<const Value>()};
    }

    static std::vector<GraftActor> read(Node node, As<std::vector<GraftActor>> /*kind*/) {
        std::vector<GraftActor> actors;
        node.forEach([&](Node handle) { actors.push_back(readHandle(handle)); });
        return actors;
    }

    static std::vector<SceneChild> read(Node node, As<std::vector<SceneChild>> /*kind*/) {
        return readSceneChildren(node);
    }
    static SceneTexts read(Node node, As<SceneTexts> /*kind*/) {
        SceneTexts texts;
        node.forEach([&](Node each) { texts.emplace(each["id"].count(), each["text"].text()); });
        return texts;
    }

    Spawn read(Node node, As<Spawn> /*kind*/) {
        return {view(archetypeOf(node)),
                next<std::string_view>(),
                next<std::string_view>(),
                next<bool>(),
                static_cast<Start>(next<std::uint32_t>()),
                Actor(nullptr, holds<Value::Handle>(at(next_)) ? next<Value::Handle>().actor : 0)};
    }

    Scenes::Scene read(Node node, As<Scenes::Scene> /*kind*/) {
        Scenes::Scene scene{.source = std::string(node.text()),
                            .text = std::make_shared<const std::string>(next<std::string_view>()),
                            .strict = next<bool>(),
                            .file = pathFromUtf8(next<std::string_view>())};
        scene.name = next<std::string_view>();
        return scene;
    }

    GraftText archetypeOf(Node node) const {
        const std::optional<ArchetypeIndex> found = catalog_->findRenamedArchetype(node.text());
        return abiText(found ? catalog_->archetype(*found).name : node.text());
    }

    GraftId idOf(Node node) const {
        if (!holds<std::string>(node)) {
            return holds<Value::Handle>(node) ? readHandle(node) : node.count();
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
    std::size_t next_ = 0;
    std::optional<TypeIndex> lastType_;
    std::string path_;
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
