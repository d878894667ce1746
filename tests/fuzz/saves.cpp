// What Graft writes itself: saves in both formats, and recordings.
#include "rig.hpp"
#include "support/scratch.hpp"
#include "targets.hpp"
#include "zoo.hpp"

#include <boost/crc.hpp>

#include <cstring>

namespace graft::fuzz {
namespace {

using host::SaveFormat;

void appendChecked(std::string& file, std::string_view part) {
    boost::crc_32_type crc;
    crc.process_bytes(part.data(), part.size());
    const std::uint32_t sum = crc.checksum();
    file.append(part).append(reinterpret_cast<const char*>(&sum), sizeof(sum));
}

/// With sizes and checksums that are right, or no search would get past them.
std::string resealed(std::string_view bytes, bool hasOneChunk) {
    const auto takeChecked = [&](std::size_t size) {
        const std::string_view part = bytes.substr(0, size);
        bytes.remove_prefix(std::min(bytes.size(), part.size() + 4));
        return part;
    };
    std::string file;
    appendChecked(file, takeChecked(12));
    while (bytes.size() >= 16) {
        std::uint64_t size = 0;
        std::memcpy(&size, takeChecked(8).data(), 8);
        size = hasOneChunk ? bytes.size() - 4 : std::min<std::uint64_t>(size, bytes.size() - 4);
        appendChecked(file, {reinterpret_cast<const char*>(&size), sizeof(size)});
        appendChecked(file, takeChecked(size));
    }
    return file;
}

bool openSave(std::string_view bytes) {
    Rig rig;
    const bool opened =
        rig.wholeOrNothing([&] { return rig.world().openBytes(bytes, "save"); }) ||
        rig.wholeOrNothing([&] { return rig.world().openBytes(bytes, "save", host::Force::yes); });
    if (opened) {
        rig.requireSound();
    }
    return opened;
}

bool openSnapshot(std::string_view bytes) {
    return openSave(resealed(bytes, true));
}

/// Leaves things waiting, and something of each kind in a recording.
void meddle(host::World& world) {
    const World view = world.viewOf("zoo");
    const Actor stone = view.spawn({"z.Stone", "stone"});
    stone.set(Note{"noted", {1.5F}});
    view.producers().touch({{stone}, {view.find("cage")}});
    view.producers().passMarker(stone, "clip", "marker");
    view.clock().setTimeScale(2);
    must(world.set(stone.handle(), "z.Plain", "count", 5));
    must(world.send(stone.handle(), "z.Ping"));
    must(world.preview("z.Ping", host::Value::Object{}));
}

std::vector<std::string> savesAs(SaveFormat format) {
    Rig rig;
    host::World& world = rig.world();
    must(world.spawn({"z.Cage", "cage"}));
    std::vector<std::string> saves{must(world.saveBytes(format))};
    must(world.loadSceneText(zooScene(), "scene"));
    for (int frame = 0; frame < 3; ++frame) {
        must(world.step(1.0 / 60));
    }
    meddle(world);
    saves.push_back(must(world.saveBytes(format)));
    return saves;
}

bool replayRecording(std::string_view bytes) {
    const std::filesystem::path file = emptiedFolder() / "recording";
    test::writeText(file, resealed(bytes, false));
    Rig rig;
    if (!rig.wholeOrNothing([&] { return rig.world().openRecording(file, host::Force::yes); })) {
        return false;
    }
    const host::Result<host::Replayed> replayed = rig.world().replay(20);
    rig.requireSound();
    return replayed && !replayed->difference;
}

std::vector<std::string> recordings() {
    const std::filesystem::path file = emptiedFolder() / "recording";
    Rig rig;
    host::World& world = rig.world();
    must(world.record(file));
    must(world.loadSceneText(R"({"actors": [{"name": "cage", "archetype": "z.Cage"}]})", "scene"));
    must(world.step(1.0 / 60));
    meddle(world);
    must(world.step(1.0 / 30));
    must(world.stopRecording());
    return {test::readText(file)};
}

}  // namespace

Target jsonSaveTarget() {
    return {"json_save", openSave, [] { return savesAs(SaveFormat::json); }};
}

Target snapshotTarget() {
    return {"snapshot", openSnapshot, [] { return savesAs(SaveFormat::snapshot); }};
}

Target recordingTarget() {
    return {"recording", replayRecording, recordings};
}

}  // namespace graft::fuzz
