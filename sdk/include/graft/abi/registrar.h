/* The table through which a plugin describes itself.
 *
 * Its entries are valid only during `describe`, which has no access to any World. The first entry
 * that fails refuses the whole plugin, with a message that names the cause, so a plugin need not
 * check each result. */
#ifndef GRAFT_ABI_REGISTRAR_H
#define GRAFT_ABI_REGISTRAR_H

#include "base.h"
#include "component.h"
#include "schedule.h"
#include "services.h"
#include "status.h"
#include "swarms.h"
#include "type.h"

typedef struct GraftRegistrar GraftRegistrar;

/* Another plugin, which is loaded first. */
typedef struct GraftDependency {
    uint32_t structSize;
    /* Nonzero: the plugin also loads without it. */
    uint32_t optional;
    GraftText name;
    /* "1.2" asks for major version 1, and minor version 2 or later. */
    GraftText version;
} GraftDependency;

/* One of the components that an archetype declares. */
typedef struct GraftArchetypeComponent {
    uint32_t structSize;
    GraftTypeRef type;
    /* The default in this archetype. Null means the type's own. */
    const void* value;
} GraftArchetypeComponent;

/* A named list of components, from which actors are spawned. */
typedef struct GraftArchetypeDesc {
    uint32_t structSize;
    GraftText name;
    /* In the order in which their hooks run. */
    const GraftArchetypeComponent* components;
    uint32_t componentCount;
    uint32_t componentStride;
} GraftArchetypeDesc;

typedef uint32_t GraftWorldMoment;

enum {
    GRAFT_ON_LOAD = 0,       /* each time a build of the plugin enters a World */
    GRAFT_ON_FIRST_LOAD = 1, /* after that, if no build of the plugin was there before */
    GRAFT_ON_UNLOAD = 2,     /* when the build leaves, or the World ends */

    /* Since ABI 2. */
    /* Last of all, when the World has been replaced by a save or by an earlier state. */
    GRAFT_ON_RESTORED = 3,
    /* When the World has been set back under the same builds. A plugin that has this callback does
     * not leave and enter for that, and keeps its transients and its subscriptions. */
    GRAFT_ON_RESTORED_IN_PLACE = 4
};

/* A function that runs as a build enters or leaves each World. */
typedef struct GraftWorldCallback {
    uint32_t structSize;
    GraftWorldMoment moment;
    /* Returns as a hook does. */
    GraftStatus (*run)(GraftWorld* world, void* userData);
    void* userData;
    /* Optional. Called once, before the plugin is unmapped. Not called if `addCallback` fails. */
    void (*release)(void* userData);
} GraftWorldCallback;

typedef struct GraftRegistrarApi {
    uint32_t structSize;

    /* Refuses the plugin with this message, and returns `status`. */
    GraftStatus (*fail)(GraftRegistrar* registrar, GraftStatus status, GraftText message);
    /* Declares that the plugin needs another. */
    GraftStatus (*addDependency)(GraftRegistrar* registrar, const GraftDependency* dependency);

    /* Describes a type from parts that were added before. Describing a struct again gives the same
     * reference, if the two descriptions agree. The one with more value operations counts. */
    GraftStatus (*addType)(GraftRegistrar* registrar, const GraftTypeDesc* desc,
                           GraftTypeRef* type);
    /* Data stored under `former` belongs to this struct, or to `field` of it if that is given.
     * Either may then be a path through nested structs, such as "stats.speed". For an enum, `field`
     * is a member. This and the next count for the type in all plugins, whichever says so. */
    GraftStatus (*addFormerName)(GraftRegistrar* registrar, GraftTypeRef type, GraftText field,
                                 GraftText former);
    /* Where the field still holds its old default, a reload gives it the new default. */
    GraftStatus (*markTunable)(GraftRegistrar* registrar, GraftTypeRef type, GraftText field);

    /* Declares a component, with its hooks. */
    GraftStatus (*addComponent)(GraftRegistrar* registrar, const GraftComponentDesc* desc);
    /* Declares a kind of script: the data of a slot, and its hooks; see slots.h. */
    GraftStatus (*addScript)(GraftRegistrar* registrar, const GraftComponentDesc* desc);
    /* Declares a swarm; see swarms.h. */
    GraftStatus (*addSwarm)(GraftRegistrar* registrar, const GraftSwarmDesc* desc);
    /* For a component, script or swarm that was added before. Members that are zero change nothing,
     * so several calls add up. */
    GraftStatus (*setTraits)(GraftRegistrar* registrar, GraftTypeRef type,
                             const GraftTraits* traits);
    /* The component `type`, which was added before, cannot be on an actor that lacks `needed`. */
    GraftStatus (*addRequirement)(GraftRegistrar* registrar, GraftTypeRef type,
                                  GraftTypeRef needed);
    /* Declares a struct as a message. Several plugins may declare the same one. */
    GraftStatus (*addMessage)(GraftRegistrar* registrar, GraftTypeRef type);
    /* Each World gets one value of the type, before `onLoad`. */
    GraftStatus (*addResource)(GraftRegistrar* registrar, GraftTypeRef type);
    /* Declares that the plugin touches values of a dependency's type, with this layout. Siblings
     * and the components of archetypes are declared by being named. */
    GraftStatus (*useType)(GraftRegistrar* registrar, GraftTypeRef type);

    /* Declares an archetype, which has to have all that its components require. */
    GraftStatus (*addArchetype)(GraftRegistrar* registrar, const GraftArchetypeDesc* desc);
    /* Actors of the archetype `former` belong to `archetype`, which was added before. */
    GraftStatus (*addFormerArchetypeName)(GraftRegistrar* registrar, GraftText archetype,
                                          GraftText former);
    /* The phase in which the components of `archetype`, which was added before, get `update`. */
    GraftStatus (*setArchetypeGroup)(GraftRegistrar* registrar, GraftText archetype,
                                     GraftPhase group);

    /* Declares a system; see schedule.h. */
    GraftStatus (*addSystem)(GraftRegistrar* registrar, const GraftSystemDesc* desc);
    /* The system `earlier` runs before the system `later`, if both are loaded. */
    GraftStatus (*orderSystems)(GraftRegistrar* registrar, GraftText earlier, GraftText later);
    /* Offers a service; see services.h. */
    GraftStatus (*addService)(GraftRegistrar* registrar, const GraftServiceDesc* desc);
    /* Those of one moment run in the order of their adding. */
    GraftStatus (*addCallback)(GraftRegistrar* registrar, const GraftWorldCallback* callback);

    /* The library is never unmapped, as one whose threads may outlive it needs. */
    GraftStatus (*stayMapped)(GraftRegistrar* registrar);
    /* It has state that it can rebuild only roughly after a reload or a restore, as a physics
     * engine has. `graft-sandbox verify` leaves it loaded. */
    GraftStatus (*markInexact)(GraftRegistrar* registrar);

    /* These two, and the table, may be kept and called at any time, on any thread. They add to the
     * report of an exception that the running call is about to fail with: the stack as it is now,
     * and after that, for a value operation, which has no `fail`, what was thrown. */
    void (*noteStack)(void);
    void (*noteException)(GraftText what);

    /* What an actor has stored at the path `former` of its `component` belongs at the path `field`
     * of its component `type`. */
    GraftStatus (*addFormerPlace)(GraftRegistrar* registrar, GraftTypeRef type, GraftText field,
                                  GraftText component, GraftText former);
    /* Lets the host check that a service's provider and consumers agree; see services.h. */
    GraftStatus (*addSignature)(GraftRegistrar* registrar, const GraftServiceSignature* signature);
    /* Lets polymorphic pointers hold objects of a class, in the types of all plugins. Call it
     * before `addArchetype` is given a default that has such an object. */
    GraftStatus (*addSubclass)(GraftRegistrar* registrar, const GraftSubclassDesc* desc);
    /* Tells tools about a field of a struct. It counts for the type in all plugins. */
    GraftStatus (*describeField)(GraftRegistrar* registrar, GraftTypeRef type, GraftText field,
                                 const GraftFieldNotes* notes);
    /* As `addComponent`, but it does nothing if the plugin also declares the component otherwise,
     * before or after. */
    GraftStatus (*implyComponent)(GraftRegistrar* registrar, const GraftComponentDesc* desc);
    /* Adds a warning to the report of the load or reload. */
    GraftStatus (*warn)(GraftRegistrar* registrar, GraftText message);
} GraftRegistrarApi;

/* What `describe` is given. */
struct GraftRegistrar {
    const GraftRegistrarApi* api;
};

#endif
