#include "mishaps.hpp"

#include <array>

namespace graft::test {
namespace {

constexpr std::uint64_t historyFrames = 300;

}  // namespace

Mishaps::Mishaps(std::uint64_t seed)
    : random_(seed), pilot_(prepare(seed), {temporariesIn(temporaries())}) {
    pilot_.value("spawn faulty.Mine mine");
}

Words Mishaps::prepare(std::uint64_t seed) const {
    fs::create_directory(temporaries());
    fs::copy(inBuild("lib/graft/plugins/arena"), plugins());
    install("faulty_v1", plugins());
    return {plugins(),    "--scene",           plugins() / "scene.json",
            "--headless", "--history",         std::to_string(historyFrames),
            "--seed",     std::to_string(seed)};
}

void Mishaps::playAndMeetOne() {
    struct Kind {
        const char* name;
        void (Mishaps::*befall)();
    };
    constexpr std::array<Kind, 6> kinds{{{"reloads", &Mishaps::reloadCode},
                                         {"changes of layout", &Mishaps::changeLayout},
                                         {"broken builds", &Mishaps::breakBuild},
                                         {"faults", &Mishaps::fault},
                                         {"saves", &Mishaps::saveAndOpen},
                                         {"rewinds", &Mishaps::rewind}}};
    play(1 + below(400));
    const Kind& kind = kinds.at(below(kinds.size()));
    (this->*kind.befall)();
    ++counts_[kind.name];
}

void Mishaps::settle() {
    play(2 * historyFrames);
}

std::string Mishaps::tally() const {
    std::string text;
    for (const auto& [name, count] : counts_) {
        text += (text.empty() ? "" : ", ") + std::to_string(count) + " " + name;
    }
    return text;
}

void Mishaps::play(std::uint64_t frames) {
    pilot_.value("step " + std::to_string(frames));
    played_ += frames;
}

void Mishaps::expectRefusal(const std::string& command) {
    if (const std::string reply = pilot_.process().ask(command);
        !reply.starts_with(R"({"ok":false)")) {
        throw std::runtime_error(command + " should have failed: " + reply);
    }
}

void Mishaps::reloadCode() {
    pilot_.value("reload " + among({"enemies", "arena enemies", "core", "spatial", "physics",
                                    "animation", "lua"}));
}

void Mishaps::changeLayout() {
    install(among({"faulty_v1", "faulty_v2"}), plugins());
    pilot_.value("reload faulty");
}

void Mishaps::breakBuild() {
    const fs::path file = plugins() / "enemies" GRAFT_SUFFIX;
    const std::string good = readText(file);
    const std::string hash = pilot_.json("hash");
    const std::string crashing =
        readText(install("saboteur_v1", scratch_.path(), "initialiser access 1"));
    writeText(file, among({good.substr(0, below(good.size())), readText(fixture("unresolved")),
                           readText(fixture("future_abi")), readText(fixture("not_a_plugin")),
                           crashing}));
    expectRefusal("reload enemies");
    if (pilot_.json("hash") != hash) {
        throw std::runtime_error("a broken build has changed the World");
    }
    writeText(file, good);
    pilot_.value("reload enemies");
}

void Mishaps::fault() {
    const std::string how = among({"access", "divide", "trap", "abort", "throw", "overflow"});
    pilot_.value(R"(set mine faulty.Bomb fuse {"in": "update", "how": ")" + how + "\"}");
    expectRefusal("step");
    pilot_.value(R"(set mine faulty.Bomb fuse {"in": "", "how": ""})");
    pilot_.value(among({"resume faulty", "reload faulty"}));
    // So that a rewind does not end just before the fault.
    play(historyFrames / 3);
}

void Mishaps::saveAndOpen() {
    const std::string file = host::toJson(utf8Of(scratch_ / among({"save.json", "save.snap"})));
    pilot_.value("save " + file);
    play(1 + below(50));
    pilot_.value("open " + file);
}

void Mishaps::rewind() {
    const host::Value history = pilot_.value("history");
    const auto reach = static_cast<std::uint64_t>(numberOf(partOf(history, {"frame"})) -
                                                  numberOf(partOf(history, {"oldest"})));
    pilot_.value("rewind " + std::to_string(1 + below(std::min(reach, historyFrames / 3))));
    pilot_.value("replay");
}

}  // namespace graft::test
