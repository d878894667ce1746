#include "engine.hpp"

#include <graft/host/runtime.hpp>

#include <iostream>
#include <thread>

// In place of a job system: a second thread takes every other task.
struct Jobs : graft::host::Executor {
    void run(std::size_t count, Task task, void* context) override {
        const auto share = [=](std::size_t first) {
            for (std::size_t index = first; index < count; index += 2) {
                task(context, index);
            }
        };
        const std::jthread helper(share, 1);
        share(0);
    }
};

static void beep(graft::World, int hertz) {
    std::cout << "beep at " << hertz << " Hz\n";
}

static void print(const graft::host::LogEntry& entry) {
    std::cout << entry.source << " says: " << entry.text << '\n';
}

int main([[maybe_unused]] int argc, [[maybe_unused]] char** argv) {
    Jobs jobs;
    auto describe = [](graft::Plugin& plugin) {
        plugin.component<Body>().parallel();
        plugin.service(Speaker{.beep = graft::exported<beep>});
    };
    const GraftPlugin engine = graft::makePlugin("engine", "1.0", describe);
#ifdef SHIPPING
    graft::host::Runtime runtime(graft::host::forShipping({.log = print, .executor = &jobs}));
    bool fine = runtime.link(engine) && runtime.link(graft::host::staticPlugins());
#else
    graft::host::Runtime runtime({.log = print, .executor = &jobs});
    bool fine = runtime.link(engine) && runtime.loadDirectories({argc > 1 ? argv[1] : "plugins"});
    runtime.watch();
#endif

    graft::host::World& world = runtime.createWorld();
    for (float farthest = 0; fine && farthest < 10;
         std::this_thread::sleep_for(std::chrono::milliseconds(16))) {
        runtime.applyChanges();
        fine = static_cast<bool>(world.step(1.0 / 64));
        world.viewOf("engine").each([&](graft::Actor, const Body& body) {
            farthest = std::max(farthest, body.x);  // A renderer would draw it here.
        });
    }
    std::cout << "the race took " << world.time() << " s\n";
    return fine ? 0 : 1;
}
