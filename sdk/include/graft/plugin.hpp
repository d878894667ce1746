#pragma once
#include <graft/hide_macros.h>

#include <graft/abi/plugin.h>
#include <graft/detail/archetypes.hpp>
#include <graft/detail/boundary.hpp>
#include <graft/detail/described.hpp>
#include <graft/detail/hooks.hpp>
#include <graft/detail/subclass_ops.hpp>
#include <graft/detail/swarm_hooks.hpp>
#include <graft/detail/system_hooks.hpp>
#include <graft/options.hpp>
#include <graft/service.hpp>
#include <graft/type.hpp>
#include <graft/world.hpp>

#include <string_view>
#include <type_traits>
#include <utility>

namespace graft {

/// Whether a plugin also loads without another.
enum class Dependency { required, optional };

/// Describes a plugin to the host, in the body of GRAFT_PLUGIN. There is no World yet. The calls
/// may come in any order. A mistake refuses the plugin, with a message that names it.
class Plugin {
public:
    /// GRAFT_PLUGIN and `makePlugin` make it.
    explicit Plugin(GraftRegistrar* registrar) : registrar_(registrar) {}

    /// Loads this plugin after `name`, which must have the same major version as `version` and at
    /// least its minor version.
    void dependsOn(std::string_view name, std::string_view version,
                   Dependency dependency = Dependency::required) {
        const GraftDependency desc{sizeof(GraftDependency),
                                   dependency == Dependency::optional ? 1U : 0U,
                                   detail::toText(name), detail::toText(version)};
        registrar_->api->addDependency(registrar_, &desc);
    }

    /// Declares a component, with the hooks that it has as members.
    template <class T>
    ComponentOptions<T> component() {
        return {registrar_, detail::addBehaviour(registrar_, registrar_->api->addComponent,
                                                 detail::behaviourOf<T>)};
    }

    /// Declares a kind of script: the data of a slot, with the hooks that it has as members.
    template <class T>
    ComponentOptions<T> script() {
        return {registrar_, detail::addBehaviour(registrar_, registrar_->api->addScript,
                                                 detail::behaviourOf<T>)};
    }

    /// Declares a swarm; see swarm.hpp.
    template <class T>
    ComponentOptions<T> swarm() {
        return {registrar_, detail::addSwarm<T>(registrar_)};
    }

    /// Declares a resource: one value in each World, which reloads keep as they keep a component.
    template <class T>
    TypeOptions resource() {
        const GraftTypeRef type =
            detail::addType(registrar_, *detail::listedType<T>, &detail::declaredOps<T>);
        registrar_->api->addResource(registrar_, type);
        return {registrar_, type};
    }

    /// Declares a system, `run(World, const Tick&)`, that runs once each time its phase does.
    template <class Function>
    SystemOptions system(std::string_view name, const Schedule& schedule, Function run) {
        detail::addFunctionSystem(registrar_, name, schedule, std::move(run));
        return {registrar_, name};
    }

    /// Declares a system with state. `T` becomes a resource, and gives the system its name. It has
    /// `update(World, const Tick&)`, and may have `setUp(World)` and `cleanUp(World)`, which run
    /// as each build enters and leaves a World.
    template <class T>
    SystemOptions system(const Schedule& schedule = {}) {
        resource<T>();
        detail::addObjectSystem<T>(registrar_, detail::addType(registrar_, *detail::listedType<T>),
                                   schedule);
        return {registrar_, typeName<T>()};
    }

    /// Offers a table that GRAFT_SERVICE has named; see service.hpp.
    template <class Table>
    void service(const Table& table, Threads threads = Threads::game) {
        constexpr ServiceName name = serviceName<Table>();
        const GraftServiceDesc desc{sizeof(GraftServiceDesc),
                                    name.version,
                                    detail::toText(name.text),
                                    &table,
                                    sizeof(Table),
                                    threads == Threads::any ? 1U : 0U};
        registrar_->api->addService(registrar_, &desc);
        detail::declareSignature<Table, true>(registrar_);
    }

    /// Declares a message. Several plugins may declare the same one.
    template <class T>
    TypeOptions message() {
        const GraftTypeRef type =
            detail::addType(registrar_, *detail::listedType<T>, &detail::declaredOps<T>);
        registrar_->api->addMessage(registrar_, type);
        return {registrar_, type};
    }

    /// Declares that this plugin touches a type of a dependency. The host checks that
    /// both were built with the same layout.
    template <class T>
    void uses() {
        registrar_->api->useType(registrar_, detail::addType(registrar_, *detail::listedType<T>));
    }

    /// Reaches the options of an enum, or of a struct that is only a part of other types.
    template <class T>
    TypeOptions type() {
        if constexpr (std::is_enum_v<T>) {
            static_assert(detail::ListedEnum<T>,
                          "graft: list this enum with GRAFT_ENUM or GRAFT_FLAGS");
            return {registrar_, detail::addType(registrar_, detail::Described<T>::value)};
        } else {
            return {registrar_, detail::addType(registrar_, *detail::listedType<T>)};
        }
    }

    /// Declares an archetype: its components in the order of their hooks, and for any of them a
    /// default in place of the type's own. `actor<Health, Regen>("game.Boss", Health{.hp = 900})`
    template <class... Components, class... Defaults>
    ArchetypeOptions actor(std::string_view name, const Defaults&... defaults) {
        static_assert(((countOf<Defaults, Components...> == 1) && ...),
                      "graft: a default must be of one of the archetype's components");
        const void* const values[] = {&defaults..., nullptr};
        detail::addArchetype(registrar_, detail::toText(name),
                             detail::archetypeOf<detail::Types<Defaults...>, Components...>,
                             values);
        return {registrar_, name};
    }

    /// As `actor`, and it also declares each component, unless that is written as `Uses<T>`. Call
    /// `component` too, before or after, for one that needs options.
    template <class... Components, class... Defaults>
    ArchetypeOptions archetype(std::string_view name, const Defaults&... defaults) {
        const detail::BehaviourDescription* const own[] = {detail::impliedBy<Components>...,
                                                           nullptr};
        for (const detail::BehaviourDescription* component : own) {
            if (component != nullptr) {
                detail::addBehaviour(registrar_, registrar_->api->implyComponent, *component);
            }
        }
        return actor<detail::Unmarked<Components>...>(name, defaults...);
    }

    /// Lets a field of type `std::unique_ptr<Base>` hold objects of these classes, and of `Base`
    /// itself unless that is abstract. A pointer to one of the subclasses may hold that class, and
    /// those among them that derive from it. Any plugin may add classes to a base.
    template <class Base, class... Subclasses>
    void subclasses() {
        if constexpr (!std::is_abstract_v<Base>) {
            detail::addSubclass<Base, Base>(registrar_);
        }
        (detail::addHeirs<Subclasses, Subclasses...>(registrar_), ...);
        (detail::addSubclass<Base, Subclasses>(registrar_), ...);
    }

    /// Keeps this build in memory after it is replaced or unloaded. Ask for that if it leaves
    /// something behind that the host cannot find by itself; see docs/libraries.md.
    void stayMapped() { registrar_->api->stayMapped(registrar_); }

    /// Says that a reload or a restore may change the course of the game, because the plugin has
    /// state that it can rebuild only roughly. `graft-sandbox verify` leaves it loaded, and a
    /// rewind goes only to checkpoints.
    void inexact() { registrar_->api->markInexact(registrar_); }

    /// Calls `callback(World)` whenever this build enters a World, so again after each reload.
    /// Subscribe here: a reload drops the old build's observers.
    template <class Callback>
    void onLoad(Callback callback) {
        addCallback(GRAFT_ON_LOAD, std::move(callback));
    }

    /// Calls `callback(World)` once for each World, after `onLoad` and before the World's scene.
    template <class Callback>
    void onFirstLoad(Callback callback) {
        addCallback(GRAFT_ON_FIRST_LOAD, std::move(callback));
    }

    /// Calls `callback(World)` when this build leaves a World. The data has passed to its successor
    /// by then, so components that were parked or changed their layout are out of reach.
    template <class Callback>
    void onUnload(Callback callback) {
        addCallback(GRAFT_ON_UNLOAD, std::move(callback));
    }

    /// Calls `callback(World)` when a World has been replaced by a save or by an earlier state. No
    /// hook or observer has heard of the difference, so this is where a mirror of it starts anew.
    template <class Callback>
    void onRestored(Callback callback) {
        addCallback(GRAFT_ON_RESTORED, std::move(callback));
    }

    /// When a World is set back under the same builds, the plugin keeps its Transients and
    /// observers, and does not leave and enter. `callback(World)` brings them up to date instead.
    /// `changedSince` and Rosters tell it what differs.
    template <class Callback>
    void onRestoredInPlace(Callback callback) {
        addCallback(GRAFT_ON_RESTORED_IN_PLACE, std::move(callback));
    }

private:
    template <class T, class... Candidates>
    static constexpr int countOf = (0 + ... + (std::is_same_v<T, Candidates> ? 1 : 0));

    template <class Callback>
    static GraftStatus runCallback(GraftWorld* world, void* userData) noexcept {
        GRAFT_DETAIL_RUN_IN(world, (*static_cast<Callback*>(userData))(World(world)))
    }

    template <class Callback>
    void addCallback(GraftWorldMoment moment, Callback callback) {
        const GraftWorldCallback desc{sizeof(GraftWorldCallback), moment, &runCallback<Callback>,
                                      new Callback(std::move(callback)),
                                      &detail::releaseCallable<Callback>};
        if (registrar_->api->addCallback(registrar_, &desc) != GRAFT_OK) {
            desc.release(desc.userData);
        }
    }

    GraftRegistrar* registrar_;
};

/// The C form of a plugin that `describe(Plugin&)` describes. It refers to its arguments. An engine
/// gives one to `Runtime::link`; a library uses GRAFT_PLUGIN.
template <class Describe>
GraftPlugin makePlugin(std::string_view name, std::string_view version, Describe& describe) {
    const auto run = [](GraftRegistrar* registrar, void* userData) -> GraftStatus {
        detail::setHostTable(registrar->api);
        Plugin plugin(registrar);
        GRAFT_DETAIL_RUN_IN(registrar, (*static_cast<Describe*>(userData))(plugin);
                            detail::ServiceUse::declareAll(registrar))
    };
    return {sizeof(GraftPlugin),
            GRAFT_ABI_VERSION,
            detail::toText(name),
            detail::toText(version),
            run,
            &describe};
}

}  // namespace graft

/// Defines the library's plugin. The block that follows describes it through `parameter`, a
/// `graft::Plugin&`. Write it once in a library, at global scope.
#define GRAFT_PLUGIN(parameter, name, version)                                         \
    static void graftDescribePlugin(::graft::Plugin&);                                 \
    GRAFT_PLUGIN_ENTRY {                                                               \
        static auto* describe = &graftDescribePlugin;                                  \
        static const GraftPlugin entry = ::graft::makePlugin(name, version, describe); \
        return &entry;                                                                 \
    }                                                                                  \
    static void graftDescribePlugin([[maybe_unused]] ::graft::Plugin& parameter)

#include <graft/restore_macros.h>
