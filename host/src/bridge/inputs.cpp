#include "bridge/inputs.hpp"

#include "bridge/argument_reader.hpp"
#include "bridge/world_api.hpp"

#include <functional>

namespace graft::host {
namespace {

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
        {"builder.draftFromPool", builderApi().draftFromPool},
        {"clock.setPaused", clockApi().setPaused},
        {"clock.setTimeScale", clockApi().setTimeScale},
        {"clock.setFixedStep", clockApi().setFixedStep},
        {"clock.setStartPolicy", clockApi().setStartPolicy},
        {"clock.setLevelOfDetail", clockApi().setLevelOfDetail},
        {"clock.random", clockApi().random},
        {"clock.seed", clockApi().seed},
        {"fields.write", fieldsApi().write},
        {"fields.add", fieldsApi().add},
        {"fields.provide", fieldsApi().provide},
        {"fields.writeResource", fieldsApi().writeResource},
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

}  // namespace graft::host
