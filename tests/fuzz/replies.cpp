// What a client makes of a game's replies.
#include "rig.hpp"
#include "targets.hpp"

#include <graft/host/json.hpp>
#include <graft/tools/members.hpp>
#include <graft/tools/picture.hpp>
#include <graft/tools/schemas.hpp>
#include <graft/tools/tools.hpp>

namespace graft::fuzz {
namespace {

bool readReplies(std::string_view bytes) {
    const host::Result<host::Value> replies = host::parseJson(bytes);
    if (!replies) {
        return false;
    }
    const tools::Picture picture = tools::pictureIn(tools::memberOrNull(*replies, "view"));
    for (const tools::Figure& figure : picture.shapes) {
        require(figure.sprite <= picture.sprites.size(), "a figure's sprite is there");
    }
    const host::Schema schema = tools::schemaIn(tools::memberOrNull(*replies, "type"));
    host::Value value = tools::memberOrNull(*replies, "get");
    if (!tools::conform(schema, value)) {
        return false;
    }
    host::Value again = value;
    require(tools::conform(schema, again) && again == value, "a value that fits stays as it is");
    return !picture.shapes.empty();
}

std::vector<std::string> realReplies() {
    Rig rig;
    must(rig.world().loadSceneText(
        R"({"actors": [{"name": "thing", "archetype": "k.Thing", "components": {"core.Transform": {},
            "core.Sprite": {"image": "a.png"}, "core.Light": {}, "core.Text": {"text": "hi"},
            "core.ScreenBar": {}}}]})",
        "scene"));
    tools::Tools tools(rig.runtime());
    must(tools.useWorld(rig.world()));
    return {
        host::toJson(host::Value::Object{{"view", must(tools.run(R"(view {"selected": "thing"})"))},
                                         {"type", must(tools.run("type k.Everything"))},
                                         {"get", must(tools.run("get thing k.Everything"))}})};
}

}  // namespace

Target repliesTarget() {
    return {"replies", readReplies, realReplies};
}

}  // namespace graft::fuzz
