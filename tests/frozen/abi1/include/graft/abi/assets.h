/* The assets extension: the files that a game's behaviour depends on, such as scripts and clips.
 *
 * An asset's name is a relative path with forward slashes and no "..". The host finds it, keeps its
 * bytes for all Worlds, and replaces them between frames when the file changes. Like code, assets
 * are no part of a save, and history knows which ones ran a frame. */
#ifndef GRAFT_ABI_ASSETS_H
#define GRAFT_ABI_ASSETS_H

#include "world.h"

#define GRAFT_ASSETS_EXTENSION "graft.assets"
#define GRAFT_ASSETS_VERSION 1U

typedef struct GraftAssetsApi {
    uint32_t structSize;

    /* The bytes last until the outermost callback returns, or the asset is refused. */
    GraftStatus (*read)(GraftWorld* world, GraftText name, GraftText* bytes);

    /* The same for text: it is given as UTF-8 with no byte order mark, also if it was UTF-16. */
    GraftStatus (*readText)(GraftWorld* world, GraftText name, GraftText* text);

    /* Reads it as JSON into `value`, as a scene's entry is read. `type` is any struct that the
     * plugin has described. An unknown key is an error, and a failure names the line. It may leave
     * the value partly written. */
    GraftStatus (*decode)(GraftWorld* world, GraftText name, GraftId type, void* value);

    /* Says that its content has a mistake. Until the file changes again, the asset is what it was
     * before. GRAFT_ERROR_ABSENT if it never had a content that was not refused. */
    GraftStatus (*refuse)(GraftWorld* world, GraftText name);

    /* A number that changes whenever an asset that has been asked for changes or turns up. */
    GraftStatus (*revision)(GraftWorld* world, uint64_t* revision);
} GraftAssetsApi;

#endif
