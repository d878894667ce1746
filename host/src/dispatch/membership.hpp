#pragma once

#include "dispatch/creation.hpp"
#include "dispatch/invoker.hpp"
#include "dispatch/teardown.hpp"

namespace graft::host {

/// Adds and removes the components of living actors, at once. Never used in a callback.
class Membership {
public:
    Membership(Storage& storage, Errors& errors, Invoker& invoker, Creation& creation,
               Teardown& teardown)
        : storage_(&storage),
          errors_(&errors),
          invoker_(&invoker),
          creation_(&creation),
          teardown_(&teardown) {}

    /// These two run no plugin code, and may be asked at any time.
    GraftStatus checkAdd(GraftActor actor, TypeIndex type) const;
    GraftStatus checkRemove(GraftActor actor, TypeIndex type) const;

    /// A null `value` means the default.
    GraftStatus add(GraftActor actor, TypeIndex type, const void* value);
    GraftStatus remove(GraftActor actor, TypeIndex type);

    /// Gives all actors what their archetypes have gained, and the hooks that they have missed.
    GraftStatus catchUpAll();

private:
    Storage* storage_;
    Errors* errors_;
    Invoker* invoker_;
    Creation* creation_;
    Teardown* teardown_;
};

}  // namespace graft::host
