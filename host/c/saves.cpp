// The entries for saves, history and recordings.
#include "objects.hpp"
#include "results.hpp"

using namespace graft;
using namespace graft::c;

GraftStatus graftWorldSave(GraftHostWorld* world, const char* file) {
    return entry(__func__,
                 [&] { must(WorldUse(world, Access::betweenFrames)->save(pathOf(file, "file"))); });
}

GraftStatus graftWorldSaveBytes(GraftHostWorld* world, GraftHostFlags flags, char** bytes,
                                size_t* size) {
    return entry(__func__, [&] {
        const TextResult result(bytes, "bytes");
        size_t& length = cleared(size, "size");
        const WorldUse use(world, Access::betweenFrames);
        const std::string save =
            must(use->saveBytes(hasOnlyFlag(flags, GRAFT_HOST_JSON) ? host::SaveFormat::json
                                                                    : host::SaveFormat::snapshot));
        result.give(save);
        length = save.size();
    });
}

GraftStatus graftWorldOpen(GraftHostWorld* world, const char* file, GraftHostFlags flags,
                           char** report) {
    return entry(__func__, [&] {
        const TextResult result(report);
        const WorldUse use(world, Access::betweenFrames);
        return result.giveReport(use->open(pathOf(file, "file"), forceOf(flags)));
    });
}

GraftStatus graftWorldOpenBytes(GraftHostWorld* world, const void* bytes, size_t size,
                                GraftHostFlags flags, char** report) {
    return entry(__func__, [&] {
        const TextResult result(report);
        const WorldUse use(world, Access::betweenFrames);
        return result.giveReport(use->openBytes(bytesOf(bytes, size), "the save", forceOf(flags)));
    });
}

GraftStatus graftWorldKeepHistory(GraftHostWorld* world, const GraftHistoryOptions* options) {
    return entry(__func__, [&] {
        must(WorldUse(world, Access::betweenFrames)->keepHistory(historyOptionsOf(options, {})));
    });
}

GraftStatus graftWorldForgetHistory(GraftHostWorld* world) {
    return entry(__func__,
                 [&] { must(WorldUse(world, Access::betweenFrames)->keepHistory({.frames = 0})); });
}

GraftStatus graftWorldHistory(GraftHostWorld* world, GraftHistoryInfo* info) {
    return entry(__func__, [&] {
        const StructResult result(info, "info");
        const host::HistoryStatus history = WorldUse(world, Access::betweenFrames)->history();
        result.give({.structSize = 0,
                     .canReplay = history.canReplay ? 1U : 0U,
                     .oldest = history.oldest,
                     .newest = history.newest,
                     .bytes = history.bytes});
    });
}

GraftStatus graftWorldRewind(GraftHostWorld* world, uint64_t frames, GraftHostFlags flags,
                             char** json) {
    return entry(__func__, [&] {
        const TextResult result(json);
        const host::Rewound rewound =
            must(WorldUse(world, Access::betweenFrames)->rewind(frames, forceOf(flags)));
        result.giveJson(host::Value::Object{{"frame", rewound.frame},
                                            {"replayed", rewound.replayed},
                                            {"codeChanged", rewound.codeChanged},
                                            {"approximate", rewound.approximate},
                                            {"detour", rewound.detour}});
    });
}

GraftStatus graftWorldRollBack(GraftHostWorld* world, uint64_t frames) {
    return entry(__func__, [&] { must(WorldUse(world, Access::betweenFrames)->rollBack(frames)); });
}

GraftStatus graftWorldReplay(GraftHostWorld* world, uint64_t frames, char** json) {
    return entry(__func__, [&] {
        const TextResult result(json);
        const host::Replayed replayed =
            must(WorldUse(world, Access::betweenFrames)->replay(frames));
        result.giveJson(host::Value::Object{
            {"frame", replayed.frame},
            {"difference", replayed.difference ? toValue(*replayed.difference) : host::Value()}});
    });
}

GraftStatus graftWorldRecord(GraftHostWorld* world, const char* file) {
    return entry(__func__, [&] {
        must(WorldUse(world, Access::betweenFrames)->record(pathOf(file, "file")));
    });
}

GraftStatus graftWorldStopRecording(GraftHostWorld* world) {
    return entry(__func__, [&] { must(WorldUse(world, Access::betweenFrames)->stopRecording()); });
}

GraftStatus graftWorldOpenRecording(GraftHostWorld* world, const char* file, GraftHostFlags flags,
                                    char** report) {
    return entry(__func__, [&] {
        const TextResult result(report);
        const WorldUse use(world, Access::betweenFrames);
        return result.giveReport(use->openRecording(pathOf(file, "file"), forceOf(flags)));
    });
}
