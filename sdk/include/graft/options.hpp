// What can be said of a type or an archetype once it is declared. Each call returns its object, so
// that calls chain. A name that does not exist refuses the plugin, with a message that says so.
#pragma once

#include <graft/abi/registrar.h>
#include <graft/type.hpp>

#include <string_view>

namespace graft {

class TypeOptions {
public:
    TypeOptions(GraftRegistrar* registrar, GraftTypeRef type)
        : registrar_(registrar), type_(type) {}

    /// Values stored under the field name `before` belong to `field`. A rename is never guessed.
    TypeOptions renamedFrom(std::string_view field, std::string_view before) const {
        registrar_->api->addFormerName(registrar_, type_, detail::toText(field),
                                       detail::toText(before));
        return *this;
    }

    /// Values stored under the type name `before` belong to this type.
    TypeOptions renamedFrom(std::string_view before) const { return renamedFrom({}, before); }

    /// Where this field of a component still holds its old default, a reload gives it the new one.
    TypeOptions tunable(std::string_view field) const {
        registrar_->api->markTunable(registrar_, type_, detail::toText(field));
        return *this;
    }

private:
    GraftRegistrar* registrar_;
    GraftTypeRef type_;
};

/// Refers to the name that `Plugin::actor` was given, so use it while that text lives.
class ArchetypeOptions {
public:
    ArchetypeOptions(GraftRegistrar* registrar, std::string_view name)
        : registrar_(registrar), name_(name) {}

    /// Actors of the archetype `before` belong to this archetype.
    ArchetypeOptions renamedFrom(std::string_view before) const {
        registrar_->api->addFormerArchetypeName(registrar_, detail::toText(name_),
                                                detail::toText(before));
        return *this;
    }

private:
    GraftRegistrar* registrar_;
    std::string_view name_;
};

}  // namespace graft
