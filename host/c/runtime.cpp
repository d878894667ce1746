// The entries for a Runtime and its plugins.
#include "objects.hpp"
#include "results.hpp"

#include <graft/host/paths.hpp>

using namespace graft;
using namespace graft::c;

namespace {

host::LogSink sinkOf(GraftLogCallback log, void* userData, CallGate& gate) {
    if (log == nullptr) {
        return {};
    }
    return [log, userData, &gate](const host::LogEntry& line) {
        const CallGate::Call inCallback(gate);
        log(userData, static_cast<GraftLogLevel>(line.level), std::string(line.source).c_str(),
            std::string(line.text).c_str(), line.text.size());
    };
}

host::FaultPolicy policyOf(GraftFaultPolicy policy) {
    switch (policy) {
        case GRAFT_FAULTS_GO_ON:
            return host::FaultPolicy::goOn;
        case GRAFT_FAULTS_PAUSE:
            return host::FaultPolicy::pause;
        case GRAFT_FAULTS_ABORT:
            return host::FaultPolicy::abort;
        default:
            fail(GRAFT_ERROR_INVALID_ARGUMENT, "there is no faultPolicy ", std::to_string(policy));
    }
}

host::RuntimeOptions runtimeOptionsOf(const GraftRuntimeOptions& given, CallGate& gate) {
    checkFlags(given.flags, GRAFT_RUNTIME_SHIPPING);
    const auto has = [&](GraftRuntimeFlags flag) { return (given.flags & flag) != 0; };
    host::RuntimeOptions options;
    options.log = sinkOf(given.log, given.logUserData, gate);
    options.standardDirectory = optionalPathOf(given.standardDirectory, "standardDirectory");
    options.temporaryDirectory = optionalPathOf(given.temporaryDirectory, "temporaryDirectory");
    options.saveDirectory = optionalPathOf(given.saveDirectory, "saveDirectory");
    options.assetDirectories =
        pathsOf(given.assetDirectories, given.assetDirectoryCount, "assetDirectories");
    options.workers = given.workers;
    options.inPlace = has(GRAFT_RUNTIME_IN_PLACE);
    const double probeLimit = secondsOf(given.probeLimit, "probeLimit", options.probeLimit);
    options.probeLimit = has(GRAFT_RUNTIME_NO_PROBE) ? 0 : probeLimit;
    options.faults.guard = !has(GRAFT_RUNTIME_NO_GUARD);
    options.faults.policy = policyOf(given.faultPolicy);
    options.faults.watchdog = secondsOf(given.watchdog, "watchdog", 0);
    if (options.faults.watchdog > 0 && !options.faults.guard) {
        fail(GRAFT_ERROR_INVALID_ARGUMENT, "a watchdog needs the guard, which flags turns off");
    }
    return options;
}

const char* stateNameOf(host::PluginState state) {
    if (state == host::PluginState::loaded) {
        return "loaded";
    }
    return state == host::PluginState::suspended ? "suspended" : "unloaded";
}

host::Value pluginValueOf(const host::PluginStatus& plugin) {
    host::Value value = host::Value::Object{{"name", plugin.name},
                                            {"version", plugin.version},
                                            {"generation", plugin.generation},
                                            {"state", stateNameOf(plugin.state)},
                                            {"file", host::utf8Of(plugin.file)}};
    if (plugin.fault) {
        value.set("fault", toValue(*plugin.fault));
    }
    return value;
}

/// Runs `change(host::Runtime&)`, and gives its report.
template <class Change>
GraftStatus changePlugins(const char* function, GraftRuntime* runtime, char** report,
                          Change change) {
    return entry(function, [&] {
        const TextResult result(report);
        return result.giveReport(change(*RuntimeUse(runtime, Access::gameThread)));
    });
}

}  // namespace

uint32_t graftHostVersion() {
    return GRAFT_HOST_API_VERSION;
}

GraftStatus graftRuntimeCreate(uint32_t version, const GraftRuntimeOptions* options,
                               GraftRuntime** runtime) {
    return entry(__func__, [&] {
        GraftRuntime*& result = cleared(runtime, "runtime");
        if (version == 0) {
            fail(GRAFT_ERROR_INVALID_ARGUMENT, "version is zero; pass GRAFT_HOST_API_VERSION");
        }
        if (version > GRAFT_HOST_API_VERSION) {
            fail(GRAFT_ERROR_ABI_MISMATCH, "the program needs version ", std::to_string(version),
                 " of the API, but this library has version ",
                 std::to_string(GRAFT_HOST_API_VERSION));
        }
        const auto gate = std::make_shared<CallGate>();
        host::RuntimeOptions chosen = runtimeOptionsOf(readStruct(options, "options"), *gate);
        result = addHandle(std::make_shared<RuntimeObject>(gate, std::move(chosen)), nullptr);
    });
}

GraftStatus graftRuntimeDestroy(GraftRuntime* runtime) {
    return entry(__func__, [&] {
        if (runtime != nullptr) {
            const RuntimeUse use(runtime, Access::adopting);
            use.object().adoptThread();
            removeObject(runtime);
            use.object().end();
        }
    });
}

GraftStatus graftRuntimeAdoptThread(GraftRuntime* runtime) {
    return entry(__func__, [&] { RuntimeUse(runtime, Access::adopting).object().adoptThread(); });
}

GraftStatus graftRuntimeLog(GraftRuntime* runtime, GraftLogLevel level, const char* source,
                            const char* text) {
    return entry(__func__, [&] {
        if (level > GRAFT_LOG_ERROR) {
            fail(GRAFT_ERROR_INVALID_ARGUMENT, "there is no level ", std::to_string(level));
        }
        RuntimeUse(runtime, Access::gameThread)
            ->log({static_cast<LogLevel>(level), textOf(source, "source"), textOf(text, "text")});
    });
}

GraftStatus graftRuntimeLoadDirectories(GraftRuntime* runtime, const char* const* directories,
                                        size_t count, char** report) {
    return changePlugins(__func__, runtime, report, [&](host::Runtime& self) {
        return self.loadDirectories(pathsOf(directories, count, "directories"));
    });
}

GraftStatus graftRuntimeLoad(GraftRuntime* runtime, const char* plugin, GraftHostFlags flags,
                             char** report) {
    return changePlugins(__func__, runtime, report, [&](host::Runtime& self) {
        return self.load(textOf(plugin, "plugin"), forceOf(flags));
    });
}

GraftStatus graftRuntimeLink(GraftRuntime* runtime, const GraftPlugin* const* plugins, size_t count,
                             char** report) {
    return changePlugins(__func__, runtime, report, [&](host::Runtime& self) {
        constexpr std::string_view item = "one of plugins";
        std::vector<GraftPlugin> copies;
        for (const GraftPlugin* plugin : arrayOf(plugins, count, "plugins")) {
            copies.push_back(readStruct(&required(plugin, item), item));
        }
        return self.link(copies);
    });
}

GraftStatus graftRuntimeReload(GraftRuntime* runtime, const char* const* plugins, size_t count,
                               GraftHostFlags flags, char** report) {
    return changePlugins(__func__, runtime, report, [&](host::Runtime& self) {
        std::vector<std::string> names;
        for (const char* plugin : arrayOf(plugins, count, "plugins")) {
            names.emplace_back(textOf(plugin, "one of plugins"));
        }
        return self.reload(names, forceOf(flags));
    });
}

GraftStatus graftRuntimeUnload(GraftRuntime* runtime, const char* plugin, GraftHostFlags flags,
                               char** report) {
    return changePlugins(__func__, runtime, report, [&](host::Runtime& self) {
        using Cascade = host::Runtime::Cascade;
        return self.unload(textOf(plugin, "plugin"),
                           hasOnlyFlag(flags, GRAFT_HOST_CASCADE) ? Cascade::yes : Cascade::no);
    });
}

GraftStatus graftRuntimeResume(GraftRuntime* runtime, const char* plugin, char** report) {
    return changePlugins(__func__, runtime, report, [&](host::Runtime& self) {
        return self.resume(textOf(plugin, "plugin"));
    });
}

GraftStatus graftRuntimeWatch(GraftRuntime* runtime) {
    return entry(__func__, [&] { RuntimeUse(runtime, Access::betweenFrames)->watch(); });
}

GraftStatus graftRuntimeApplyChanges(GraftRuntime* runtime, char** report) {
    return changePlugins(__func__, runtime, report,
                         [](host::Runtime& self) { return self.applyChanges(); });
}

GraftStatus graftRuntimeLastReport(GraftRuntime* runtime, char** json) {
    return entry(__func__, [&] {
        const TextResult result(json, "json");
        result.giveJson(toValue(RuntimeUse(runtime, Access::gameThread)->lastReport()));
    });
}

GraftStatus graftRuntimePlugins(GraftRuntime* runtime, char** json) {
    return entry(__func__, [&] {
        const TextResult result(json, "json");
        const RuntimeUse use(runtime, Access::gameThread);
        host::Value::List plugins;
        std::ranges::transform(use->plugins(), std::back_inserter(plugins), pluginValueOf);
        result.giveJson(std::move(plugins));
    });
}

GraftStatus graftRuntimeSetAsset(GraftRuntime* runtime, const char* name, const void* bytes,
                                 size_t size) {
    return entry(__func__, [&] {
        const RuntimeUse use(runtime, Access::betweenFrames);
        must(use->setAsset(textOf(name, "name"), std::string(bytesOf(bytes, size))));
    });
}

GraftStatus graftRuntimeFindAsset(GraftRuntime* runtime, const char* name, char** file) {
    return entry(__func__, [&] {
        const TextResult result(file, "file");
        const RuntimeUse use(runtime, Access::gameThread);
        result.give(host::utf8Of(must(use->findAsset(textOf(name, "name")))));
    });
}
