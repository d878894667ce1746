// What can be said of a type, an archetype or a system once it is declared. Each call returns its
// object, so that calls chain. A mistake refuses the plugin, with a message that names it.
#pragma once
#include <graft/hide_macros.h>

#include <graft/abi/registrar.h>
#include <graft/detail/described.hpp>
#include <graft/detail/hook_names.hpp>
#include <graft/tick.hpp>
#include <graft/type.hpp>

#include <cstdint>
#include <string_view>

namespace graft {

/// The options of every listed struct. `Self` is the class that derives from this.
template <class Self>
class BasicTypeOptions {
public:
    BasicTypeOptions(GraftRegistrar* registrar, GraftTypeRef type)
        : registrar_(registrar), type_(type) {}

    /// Values stored under the field name `before` belong to `field`. A rename is never guessed.
    /// Either may be a path through nested structs, such as "stats.speed". For an enum, both are
    /// names of members.
    Self renamedFrom(std::string_view field, std::string_view before) const {
        registrar_->api->addFormerName(registrar_, type_, detail::toText(field),
                                       detail::toText(before));
        return {registrar_, type_};
    }

    /// Values stored under the type name `before` belong to this type.
    Self renamedFrom(std::string_view before) const { return renamedFrom({}, before); }

    /// Where this field still holds its old default, a reload gives it the new one.
    Self tunable(std::string_view field) const {
        registrar_->api->markTunable(registrar_, type_, detail::toText(field));
        return {registrar_, type_};
    }

    /// Says what a field is for. The inspector and an editor of scenes show it.
    Self description(std::string_view field, std::string_view text) const {
        return note(field, {sizeof(GraftFieldNotes), 0, 0, 0, detail::toText(text), {}});
    }

    /// The inspector keeps to it, and an editor of scenes checks it. Other writes are not checked.
    Self range(std::string_view field, double minimum, double maximum) const {
        return note(field, {sizeof(GraftFieldNotes), 1, minimum, maximum, {}, {}});
    }

    /// Such as "m/s". It is only shown, and no value is converted when it changes.
    Self unit(std::string_view field, std::string_view text) const {
        return note(field, {sizeof(GraftFieldNotes), 0, 0, 0, {}, detail::toText(text)});
    }

protected:
    GraftRegistrar* registrar() const { return registrar_; }
    GraftTypeRef type() const { return type_; }

private:
    Self note(std::string_view field, const GraftFieldNotes& notes) const {
        registrar_->api->describeField(registrar_, type_, detail::toText(field), &notes);
        return {registrar_, type_};
    }

    GraftRegistrar* registrar_;
    GraftTypeRef type_;
};

/// For a message, a resource, a nested struct or an enum.
class TypeOptions : public BasicTypeOptions<TypeOptions> {
public:
    using BasicTypeOptions::BasicTypeOptions;
};

/// For a component. A script also takes `group`, `every`, `spread` and `whilePaused`, and a swarm
/// the first and the last of those.
template <class T>
class ComponentOptions : public BasicTypeOptions<ComponentOptions<T>> {
public:
    using BasicTypeOptions<ComponentOptions>::BasicTypeOptions;

    /// What an actor has stored in the field `before` of its `component` belongs to `field`. The
    /// value moves once that component has lost the field, or the actor has lost the component.
    ComponentOptions movedFrom(std::string_view field, std::string_view component,
                               std::string_view before) const {
        GraftRegistrar* const host = this->registrar();
        host->api->addFormerPlace(host, this->type(), detail::toText(field),
                                  detail::toText(component), detail::toText(before));
        return *this;
    }

    /// It gets `update` in this group, whatever its actor's archetype says.
    ComponentOptions group(Group group) const {
        return traits(0, static_cast<GraftPhase>(group), 0);
    }

    /// It gets `update` only in the frames whose number `frames` divides, with a `dt` for the gap.
    ComponentOptions every(std::uint32_t frames) const { return traits(0, 0, frames); }

    /// The actors that `every` or a level of detail slows down take turns, so that each frame has
    /// about equally many.
    ComponentOptions spread() const { return traits(GRAFT_TRAIT_SPREAD, 0, 0); }

    /// It also gets `update` and `lateUpdate` while the World is paused.
    ComponentOptions whilePaused() const { return traits(GRAFT_TRAIT_WHILE_PAUSED, 0, 0); }

    /// It comes with its actor, and is never added or removed.
    ComponentOptions embedded() const { return traits(GRAFT_TRAIT_EMBEDDED, 0, 0); }

    /// Its tiles run on workers. Its hooks may touch their own row, their siblings, resources to
    /// read and thread-safe services. Calls that change the World are queued, and others fail.
    ComponentOptions parallel() const {
        static_assert(!detail::hasEventHooks<T>,
                      "graft: a parallel component may have no hooks but update, fixedUpdate and "
                      "lateUpdate; move the others to a sibling");
        static_assert((detail::contentsOf<T>() & detail::holdsSequence) == 0,
                      "graft: a parallel component cannot hold a graft::Sequence, which hears "
                      "messages; move it to a sibling");
        return traits(GRAFT_TRAIT_PARALLEL, 0, 0);
    }

    /// It cannot be on an actor that lacks a `Needed`. A tick hook's `T&` siblings need no mention.
    template <class Needed>
    ComponentOptions needs() const {
        GraftRegistrar* const host = this->registrar();
        host->api->addRequirement(host, this->type(),
                                  detail::addType(host, *detail::listedType<Needed>));
        return *this;
    }

private:
    ComponentOptions traits(std::uint32_t flags, GraftPhase phase, std::uint32_t cadence) const {
        const GraftTraits desc{sizeof(GraftTraits), flags, phase, cadence};
        this->registrar()->api->setTraits(this->registrar(), this->type(), &desc);
        return *this;
    }
};

/// Refers to the name that `Plugin::actor` was given, so use it while that text lives.
class ArchetypeOptions {
public:
    ArchetypeOptions(GraftRegistrar* registrar, std::string_view name)
        : registrar_(registrar), name_(detail::toText(name)) {}

    /// Actors of the archetype `before` belong to this archetype.
    ArchetypeOptions renamedFrom(std::string_view before) const {
        registrar_->api->addFormerArchetypeName(registrar_, name_, detail::toText(before));
        return *this;
    }

    /// Its actors get `update` in this group, and not in `prePhysics`.
    ArchetypeOptions group(Group group) const {
        registrar_->api->setArchetypeGroup(registrar_, name_, static_cast<GraftPhase>(group));
        return *this;
    }

private:
    GraftRegistrar* registrar_;
    GraftText name_;
};

/// Systems of one phase run in the load order of their plugins, then in the order of declaration,
/// except as these say. A name that is not loaded is passed over. It refers to the system's name.
class SystemOptions {
public:
    SystemOptions(GraftRegistrar* registrar, std::string_view name)
        : registrar_(registrar), name_(detail::toText(name)) {}

    /// It runs before the system of that name.
    SystemOptions before(std::string_view other) const {
        registrar_->api->orderSystems(registrar_, name_, detail::toText(other));
        return *this;
    }

    /// It runs after the system of that name.
    SystemOptions after(std::string_view other) const {
        registrar_->api->orderSystems(registrar_, detail::toText(other), name_);
        return *this;
    }

private:
    GraftRegistrar* registrar_;
    GraftText name_;
};

}  // namespace graft

#include <graft/restore_macros.h>
