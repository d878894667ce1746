/* A value that depends on no layout, for the calls that go by name. */
#ifndef GRAFT_ABI_DATUM_H
#define GRAFT_ABI_DATUM_H

#include "base.h"

/* Each line names the member of GraftDatum that holds the content. */
typedef uint32_t GraftDatumKind;
enum {
    GRAFT_DATUM_NULL = 0,
    GRAFT_DATUM_BOOL = 1,    /* integer */
    GRAFT_DATUM_INTEGER = 2, /* integer */
    GRAFT_DATUM_REAL = 3,    /* real */
    GRAFT_DATUM_TEXT = 4,    /* text: a string, or the name of an enum's member */
    GRAFT_DATUM_ACTOR = 5,   /* actor */
    GRAFT_DATUM_JSON = 6,    /* text: any value, as JSON */
    GRAFT_DATUM_LIST = 7,    /* items */
    GRAFT_DATUM_OBJECT = 8   /* items, each with its name */
};

/* Structs and containers have the shapes that stored.h describes. An empty object also stands for
 * an empty list. Items nest at most 512 deep.
 *
 * The host fills a datum as far as its `structSize` says. It gives JSON if `kind` asks for that,
 * and for an integer that is beyond int64_t. The texts and items that it gives last until the
 * calling thread next reads a datum. */
typedef struct GraftDatum {
    uint32_t structSize;
    GraftDatumKind kind;
    int64_t integer;
    double real;
    GraftActor actor;
    GraftText text;
    /* Of an item of an object. */
    GraftText name;
    const struct GraftDatum* items;
    uint32_t itemCount;
    uint32_t itemStride;
} GraftDatum;

#endif
