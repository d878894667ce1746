#include "bridge/inputs.hpp"

#include "bridge/world_api.hpp"
#include "persist/saved_state.hpp"
#include "persist/spelling.hpp"
#include "schema/abi_struct.hpp"
#include "schema/encode.hpp"

#include <deque>
#include <functional>

namespace graft::host {
namespace {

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
        message_ = {sizeof(GraftMessage), type, valueOf(type, node["value"]),
                    node["sender"].count(), node["peer"].count()};
        return &message_;
    }

    const GraftContact* read(Node node, As<const GraftContact*> /*kind*/) {
        contact_ = readContact(node);
        return &contact_;
    }

    const GraftDatum* read(Node node, As<const GraftDatum*> /*kind*/) {
        datum_ = {sizeof(GraftDatum),
                  node["kind"].count32(),
                  static_cast<std::int64_t>(node["integer"].count()),
                  node["real"].real(),
                  node["actor"].count(),
                  abiText(node["text"].text())};
        return &datum_;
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
    GraftDatum datum_{};
};

struct Input {
    template <class... Args>
    Input(std::string_view called, GraftStatus (*function)(GraftWorld*, Args...))
        : name(called),
          entry(reinterpret_cast<AnyEntry>(function)),
          repeat([function](Context& caller, Node input) {
              ArgumentReader reader(caller.dispatcher->storage().catalog(), input);
              const std::tuple<GraftWorld*, Args...> arguments{&caller, reader.next<Args>()...};
              return input ? std::apply(function, arguments) : GRAFT_OK;
          }) {}

    std::string_view name;
    AnyEntry entry;
    std::function<GraftStatus(Context&, Node)> repeat;
};

/// Every entry that changes what a save holds. Recordings have these names, so they stay.
const std::vector<Input>& inputs() {
    static const std::vector<Input> all{
        {"world.spawn", worldApi().spawn},
        {"world.destroy", worldApi().destroy},
        {"world.setActive", worldApi().setActive},
        {"world.setEnabled", worldApi().setEnabled},
        {"world.set", worldApi().set},
        {"world.add", worldApi().add},
        {"world.remove", worldApi().remove},
        {"world.send", worldApi().send},
        {"builder.draft", builderApi().draft},
        {"builder.provide", builderApi().provide},
        {"builder.commit", builderApi().commit},
        {"builder.discard", builderApi().discard},
        {"builder.clone", builderApi().clone},
        {"builder.cloneComponent", builderApi().cloneComponent},
        {"clock.setPaused", clockApi().setPaused},
        {"clock.setTimeScale", clockApi().setTimeScale},
        {"clock.setFixedStep", clockApi().setFixedStep},
        {"clock.setStartPolicy", clockApi().setStartPolicy},
        {"clock.setLevelOfDetail", clockApi().setLevelOfDetail},
        {"clock.random", clockApi().random},
        {"clock.seed", clockApi().seed},
        {"fields.write", fieldsApi().write},
        {"layers.setPresented", layersApi().setPresented},
        {"layers.unload", layersApi().unload},
        {"messages.send", messagesApi().send},
        {"messages.sendNow", messagesApi().sendNow},
        {"messages.emit", messagesApi().emit},
        {"messages.setSubscribed", messagesApi().setSubscribed},
        {"messages.startTimer", messagesApi().startTimer},
        {"messages.cancelTimer", messagesApi().cancelTimer},
        {"pools.create", poolsApi().create},
        {"pools.remove", poolsApi().remove},
        {"pools.acquire", poolsApi().acquire},
        {"producers.touch", producersApi().touch},
        {"producers.separate", producersApi().separate},
        {"producers.correct", producersApi().correct},
        {"producers.passMarker", producersApi().passMarker},
        {"producers.preview", producersApi().preview},
        {"producers.deliver", producersApi().deliver},
        {"producers.clear", producersApi().clear},
        {"slots.add", slotsApi().add},
        {"slots.remove", slotsApi().remove},
        {"slots.set", slotsApi().set},
        {"swarms.add", swarmsApi().add},
        {"swarms.remove", swarmsApi().remove},
        {"swarms.clear", swarmsApi().clear},
    };
    return all;
}

}  // namespace

std::string_view inputNameOf(AnyEntry entry) {
    const auto found = std::ranges::find(inputs(), entry, &Input::entry);
    return found != inputs().end() ? found->name : std::string_view();
}

std::optional<Status> repeatCall(Dispatcher& world, Node input) {
    const std::span<const Value> parts = input.elements();
    const auto found = parts.size() >= 2
                           ? std::ranges::find(inputs(), input.at(parts[0]).text(), &Input::name)
                           : inputs().end();
    if (found == inputs().end()) {
        return std::nullopt;
    }
    Context* const plugin = world.residents().find(input.at(parts[1]).text());
    return world.errors().status(
        found->repeat(plugin != nullptr ? *plugin : world.residents().engine(), input));
}

Value ArgumentWriter::nameOf(GraftId type) const {
    const Catalog& catalog = call_.storage().catalog();
    const std::optional<TypeIndex> index = catalog.findType(type);
    return index ? Value(catalog.type(*index).name) : Value(type);
}

// Handles and ids are both 64 bits. One that is taken for the other still comes back as it was.
void ArgumentWriter::operator()(std::uint64_t number) {
    previous_ = number;
    input_.push_back(list_ != nullptr ? Value::List(list_, list_ + number) : nameOf(number));
}

void ArgumentWriter::operator()(GraftVec3 vector) {
    input_.push_back(toValue(vector));
}

void ArgumentWriter::operator()(const GraftActor* list) {
    list_ = list;
    input_.emplace_back();
}

Value ArgumentWriter::describe(GraftId type, const void* value) const {
    const auto& declared = call_.context().entry->declared;
    const auto found = declared.find(type);
    Result<Value> encoded = value != nullptr && found != declared.end()
                                ? encode(*found->second.layout, value)
                                : Value();
    return encoded ? std::move(*encoded) : Value();
}

Value ArgumentWriter::describe(const GraftInitialValue* values, std::uint32_t count,
                               std::uint32_t stride) const {
    const AbiArray array(values, count, stride);
    Value::List list;
    for (std::size_t i = 0; array.valid() && i < array.size(); ++i) {
        list.emplace_back(Value::Object{{"type", nameOf(array[i].type)},
                                        {"value", describe(array[i].type, array[i].value)}});
    }
    return list;
}

void ArgumentWriter::operator()(const GraftSpawn* spawn) {
    const GraftSpawn desc = readStruct(spawn);
    input_.emplace_back(
        Value::Object{{"archetype", std::string(view(desc.archetype))},
                      {"name", std::string(view(desc.name))},
                      {"layer", std::string(view(desc.layer))},
                      {"inactive", desc.inactive},
                      {"start", desc.start},
                      {"values", describe(desc.values, desc.valueCount, desc.valueStride)}});
}

void ArgumentWriter::operator()(const GraftPoolDesc* pool) {
    const GraftPoolDesc desc = readStruct(pool);
    input_.emplace_back(
        Value::Object{{"name", std::string(view(desc.name))},
                      {"archetype", std::string(view(desc.archetype))},
                      {"size", desc.size},
                      {"grows", desc.grows},
                      {"values", describe(desc.values, desc.valueCount, desc.valueStride)}});
}

void ArgumentWriter::operator()(const GraftMessage* message) {
    const GraftMessage desc = readStruct(message);
    input_.emplace_back(Value::Object{{"type", nameOf(desc.type)},
                                      {"value", describe(desc.type, desc.payload)},
                                      {"sender", desc.sender},
                                      {"peer", desc.peer}});
}

void ArgumentWriter::operator()(const GraftContact* contact) {
    input_.push_back(toValue(readStruct(contact)));
}

void ArgumentWriter::operator()(const GraftDatum* datum) {
    const GraftDatum desc = readStruct(datum);
    const bool hasText = desc.kind == GRAFT_DATUM_TEXT || desc.kind == GRAFT_DATUM_JSON;
    input_.emplace_back(Value::Object{{"kind", desc.kind},
                                      {"integer", static_cast<std::uint64_t>(desc.integer)},
                                      {"real", desc.real},
                                      {"actor", desc.actor},
                                      {"text", hasText ? std::string(view(desc.text)) : ""}});
}

}  // namespace graft::host
