// The entries for the tools, and the commands that a caller adds to them.
#include "objects.hpp"
#include "results.hpp"

#include <graft/host/json.hpp>
#include <graft/tools/tools.hpp>

using namespace graft;
using namespace graft::c;

namespace {

class ToolsObject final : public Object {
public:
    using Handle = GraftTools;
    static constexpr std::string_view noun = "set of tools";

    explicit ToolsObject(RuntimeObject& owner) : Object(owner.gate()), tools_(owner.get()) {}

    tools::Tools& get() { return tools_; }

    tools::Reply runCommand(GraftTools* handle, const GraftCommand& command,
                            const tools::Arguments& arguments) {
        const std::string json = arguments.json ? host::toJson(*arguments.json) : "";
        std::vector<const char*> words(arguments.words.size());
        std::ranges::transform(arguments.words, words.begin(),
                               [](const std::string& word) { return word.c_str(); });
        const GraftCommandArguments given{.structSize = sizeof(given),
                                          .on = arguments.on ? 1U : 0U,
                                          .actor = arguments.actor,
                                          .count = arguments.count.value_or(0),
                                          .hasCount = arguments.count ? 1U : 0U,
                                          .number = arguments.number,
                                          .json = arguments.json ? json.c_str() : nullptr,
                                          .words = words.data(),
                                          .wordCount = words.size()};
        const std::uint64_t failuresBefore = failuresOfThisThread();
        const Running running(*this);
        const GraftStatus status = command.run(command.userData, handle, &given);
        if (status >= 0) {
            return std::move(reply());
        }
        return host::Error{status, failuresOfThisThread() != failuresBefore
                                       ? graftHostLastError()
                                       : graftStatusMeaning(status)};
    }

    /// That of the innermost command. It fails outside one.
    host::Value& reply() {
        if (replies_.empty()) {
            fail(GRAFT_ERROR_WRONG_PHASE, "no command of these tools is running");
        }
        return replies_.back();
    }

private:
    /// Lasts for the callback of a command, which may run further commands.
    class Running {
    public:
        explicit Running(ToolsObject& owner) : owner_(&owner), command_(*owner.gate()) {
            owner.replies_.emplace_back();
        }
        Running(const Running&) = delete;
        Running& operator=(const Running&) = delete;
        ~Running() { owner_->replies_.pop_back(); }

    private:
        ToolsObject* owner_;
        CallGate::Command command_;
    };

    tools::Tools tools_;
    std::vector<host::Value> replies_;
};

using ToolsUse = Use<ToolsObject>;

tools::WorldSetup worldSetupOf(const GraftToolsWorldOptions& given) {
    tools::WorldSetup setup;
    setup.history = historyOptionsOf(given.history, setup.history);
    setup.history.frames = given.noHistory != 0 ? 0 : setup.history.frames;
    setup.historyWaitsForClient = given.historyWaitsForClient != 0;
    setup.dt = secondsOf(given.dt, "dt", setup.dt);
    setup.scenes.strict = hasOnlyFlag(given.sceneFlags, GRAFT_HOST_STRICT);
    if (given.schemaFile != nullptr) {
        setup.schema = pathOf(given.schemaFile, "schemaFile");
    }
    return setup;
}

}  // namespace

GraftStatus graftToolsCreate(GraftRuntime* runtime, GraftTools** tools) {
    return entry(__func__, [&] {
        GraftTools*& result = cleared(tools, "tools");
        const RuntimeUse use(runtime, Access::outermost);
        result = addHandle(std::make_shared<ToolsObject>(use.object()), runtime);
    });
}

GraftStatus graftToolsDestroy(GraftTools* tools) {
    return entry(__func__, [&] {
        if (tools != nullptr) {
            const ToolsUse use(tools, Access::outermost);
            removeObject(tools);
        }
    });
}

GraftStatus graftToolsUseWorld(GraftTools* tools, GraftHostWorld* world,
                               const GraftToolsWorldOptions* options) {
    return entry(__func__, [&] {
        const ToolsUse use(tools, Access::outermost);
        const std::shared_ptr<WorldObject> chosen = objectOf<WorldObject>(world);
        if (chosen->gate() != use.object().gate()) {
            fail(GRAFT_ERROR_INVALID_ARGUMENT, "the World is of another Runtime");
        }
        must(use->useWorld(chosen->get(), worldSetupOf(readStruct(options, "options"))));
    });
}

GraftStatus graftToolsBuildOnSave(GraftTools* tools, const GraftBuildOptions* options) {
    return entry(__func__, [&] {
        const ToolsUse use(tools, Access::betweenFrames);
        const GraftBuildOptions given = readStruct(&required(options, "options"), "options");
        must(use->buildOnSave({.command = std::string(textOf(given.command, "command")),
                               .sources = pathsOf(given.sources, given.sourceCount, "sources"),
                               .folder = optionalPathOf(given.folder, "folder"),
                               .outputs = pathsOf(given.outputs, given.outputCount, "outputs")}));
    });
}

GraftStatus graftToolsListen(GraftTools* tools, const char* path) {
    return entry(__func__, [&] {
        must(ToolsUse(tools, Access::betweenFrames)->listen(pathOf(path, "path")));
    });
}

GraftStatus graftToolsUpdate(GraftTools* tools, char** report) {
    return entry(__func__, [&] {
        const TextResult result(report);
        return result.giveReport(ToolsUse(tools, Access::outermost)->update());
    });
}

GraftStatus graftToolsStep(GraftTools* tools, double dt) {
    return entry(__func__, [&] { must(ToolsUse(tools, Access::outermost)->step(dt)); });
}

GraftStatus graftToolsSleep(GraftTools* tools, double seconds) {
    return entry(__func__, [&] {
        using namespace std::chrono;
        const duration<double> length(secondsOf(seconds, "seconds", 0));
        if (length > 1h) {
            fail(GRAFT_ERROR_OVER_LIMIT, "seconds may be at most 3600");
        }
        ToolsUse(tools, Access::outermost)
            ->sleepUntil(steady_clock::now() + ceil<steady_clock::duration>(length));
    });
}

GraftStatus graftToolsState(GraftTools* tools, GraftToolsState* state) {
    return entry(__func__, [&] {
        GraftToolsState& result = cleared(state, "state");
        const ToolsUse use(tools, Access::betweenFrames);
        const auto bit = [](bool isSet, GraftToolsState flag) { return isSet ? flag : 0; };
        result = bit(use->isLive(), GRAFT_TOOLS_LIVE) | bit(use->isHeld(), GRAFT_TOOLS_HELD) |
                 bit(use->isReplaying(), GRAFT_TOOLS_REPLAYING) |
                 bit(use->hasDiverged(), GRAFT_TOOLS_DIVERGED) |
                 bit(use->hasUnsavedEdits(), GRAFT_TOOLS_UNSAVED_EDITS);
    });
}

GraftStatus graftToolsTakeEvents(GraftTools* tools, GraftHostEvents* events) {
    return entry(__func__, [&] {
        GraftHostEvents& result = cleared(events, "events");
        result = eventsOf(ToolsUse(tools, Access::betweenFrames)->takeFlowEvents());
    });
}

GraftStatus graftToolsRun(GraftTools* tools, const char* line, char** json) {
    return entry(__func__, [&] {
        const TextResult result(json);
        result.giveJson(must(ToolsUse(tools, Access::betweenFrames)->run(textOf(line, "line"))));
    });
}

GraftStatus graftToolsAddCommand(GraftTools* tools, const GraftCommand* command) {
    return entry(__func__, [&] {
        const ToolsUse use(tools, Access::outermost);
        const GraftCommand given = readStruct(&required(command, "command"), "command");
        required(given.run, "the command's run");
        const auto run = [owner = &use.object(), tools, given](const tools::Arguments& arguments) {
            return owner->runCommand(tools, given, arguments);
        };
        must(use->addCommand({.usage = std::string(textOf(given.usage, "the command's usage")),
                              .run = run,
                              .isQuery = given.isQuery != 0}));
    });
}

GraftStatus graftToolsReply(GraftTools* tools, const char* json) {
    return entry(__func__, [&] {
        const ToolsUse use(tools, Access::betweenFrames);
        use.object().reply() = valueOf(json);
    });
}

GraftStatus graftToolsFail(GraftTools* tools, GraftStatus error, const char* message) {
    return entry(__func__, [&] {
        ToolsUse(tools, Access::betweenFrames).object().reply();
        if (error >= 0) {
            fail(GRAFT_ERROR_INVALID_ARGUMENT, "error must be below zero");
        }
        return noteFailure(error, {}, textOf(message, "message"));
    });
}
