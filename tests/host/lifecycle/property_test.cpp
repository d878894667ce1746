// Random requests, made from outside and from inside every hook, against the reference model.
// GRAFT_PROPERTY_RUNS and GRAFT_PROPERTY_SEED choose a longer or another search.
#include "support/property.hpp"
#include "host/lifecycle/model.hpp"
#include "support/checks.hpp"
#include "support/scratch.hpp"

#include <graft/fields.hpp>
#include <graft/host/runtime.hpp>

#include <rapidcheck.h>

#include <algorithm>
#include <array>
#include <sstream>

namespace graft::test {
namespace {

constexpr auto hooks = std::to_array<std::string_view>({"awake",
                                                        "start",
                                                        "onActivate",
                                                        "onDeactivate",
                                                        "onEnable",
                                                        "onDisable",
                                                        "update",
                                                        "fixedUpdate",
                                                        "lateUpdate",
                                                        "onMessage",
                                                        "onCollision",
                                                        "onTrigger",
                                                        "onCollisionCorrection",
                                                        "onAnimationEvent",
                                                        "onEnvironmentPreview",
                                                        "onReady",
                                                        "onChanged",
                                                        "onAcquire",
                                                        "onRelease",
                                                        "onClone",
                                                        "onRemove",
                                                        "onReloaded",
                                                        "onDestroy",
                                                        "added",
                                                        "removed",
                                                        "created",
                                                        "destroyed"});

enum class Verb {
    spawn,
    acquire,
    clone,
    destroy,
    activate,
    enable,
    add,
    remove,
    send,
    reload,
    reloadPartner,
    suspend,
    resume,
    stir,
    step
};
constexpr auto verbs = std::to_array<std::string_view>(
    {"spawn", "acquire", "clone", "destroy", "activate", "enable", "add", "remove", "send",
     "reload", "reloadPartner", "suspend", "resume", "stir", "step"});
/// A request that waits for a hook is never `step`.
constexpr std::size_t verbsInHooks = verbs.size() - 1;
constexpr std::uint32_t poolSize = 3;

struct Request {
    Verb verb = Verb::spawn;
    /// One more than the hook whose next call makes it; zero to make it at once.
    std::size_t hook = 0;
    /// Counted back from the newest actor. In a hook, zero is the hook's own actor.
    std::size_t target = 0;
    char component = 'A';
    bool flag = true;
};

std::ostream& operator<<(std::ostream& out, const Request& request) {
    return out << "\n"
               << verbs[static_cast<std::size_t>(request.verb)] << ' ' << request.target << ' '
               << request.component << ' ' << request.flag << (request.hook != 0 ? " in " : "")
               << (request.hook != 0 ? hooks[request.hook - 1] : "");
}

rc::Gen<Request> requests() {
    const auto below = [](std::size_t bound) {
        return rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, bound));
    };
    const auto make = [](std::size_t verb, std::size_t hook, std::size_t target,
                         std::size_t component, bool flag) {
        const bool waits = hook >= hooks.size() && verb < verbsInHooks;
        return Request{static_cast<Verb>(std::min(verb, verbsInHooks)),
                       waits ? hook + 1 - hooks.size() : 0, target / 2,
                       static_cast<char>('A' + component), flag};
    };
    return rc::gen::apply(make, below(verbs.size() + 1), below(2 * hooks.size()), below(7),
                          below(3), rc::gen::arbitrary<bool>());
}

std::string ownerOf(char component) {
    return component == 'C' ? "partner" : "puppet";
}

std::string_view componentsOf(std::string_view plugin) {
    return plugin == "partner" ? "C" : "AB";
}

using Coverage = std::set<std::pair<std::size_t, Verb>>;

/// One game, from a new Runtime to its end.
class Game {
public:
    explicit Game(Coverage& coverage) : coverage_(&coverage) {
        backstage::state() = {.onCall = [this](const backstage::Call& call) { hear(call); }};
        install("puppet_v1", directory_.path());
        install("partner", directory_.path());
        must(runtime_->loadDirectories({directory_.path()}));
        // The engine's observers go on hearing, whichever plugin is suspended.
        const World view = world_->view();
        view.onCreated([this](Actor actor) { hear({actor.handle(), 0, "created"}); });
        view.onDestroyed([this](Actor actor) { hear({actor.handle(), 0, "destroyed"}); });
        view.onRefused([this](Actor actor, const Refusal&) {
            hear({actor.handle(), 0, "refused"});
        });
        must(world_->view().pool("p.Pair").create({.size = poolSize}));
    }
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;
    ~Game() { backstage::state().onCall = nullptr; }

    /// Gives all that broke the contract.
    std::vector<std::string> play(const std::vector<Request>& script) {
        for (const Request& request : script) {
            if (request.hook == 0) {
                make(request, 0);
            } else {
                waiting_.push_back(request);
            }
        }
        waiting_.clear();
        resume("puppet");
        resume("partner");
        for (int frame = 0; frame < 3; ++frame) {
            step();
        }
        for (const GraftActor actor : model_.actors()) {
            model_.destroy(actor);
        }
        runtime_.reset();
        model_.checkAllEnded();
        model_.expect(backstage::state().constructions == backstage::state().destructions, 0,
                      "constructions and destructions differ");
        return model_.violations();
    }

private:
    void hear(const backstage::Call& call) {
        const bool isReloaded =
            call.hook == "onReloaded" && reloading_.find(call.component) != std::string_view::npos;
        model_.expect(reloading_.empty() || depth_ > 0 || isReloaded, call.actor,
                      "a reload fired a gameplay hook, or one of another plugin");
        if (model_.isSuspended(call.component)) {
            noteSuspensions();  // A deferred request may have woken it.
        }
        // A tick is one call for a whole tile, which a suspension from within does not end.
        const std::pair<char, std::string> now(call.component, call.hook);
        const bool ticksOn = call.hook.ends_with("pdate") && outermost_ == now;
        model_.expect(!model_.isSuspended(call.component) || ticksOn, call.actor,
                      "a suspended plugin was called");
        outermost_ = depth_ == 0 ? now : outermost_;
        model_.hear(call);
        // Chains of requests stay well within the limit of nesting, which has tests of its own.
        const auto due = std::find_if(waiting_.begin(), waiting_.end(), [&](const Request& each) {
            return hooks[each.hook - 1] == call.hook;
        });
        if (due != waiting_.end() && depth_ < 8) {
            const Request request = *due;
            waiting_.erase(due);
            coverage_->emplace(request.hook, request.verb);
            ++depth_;
            make(request, call.actor);
            --depth_;
        }
        model_.leave(call);
        if (depth_ == 0) {
            model_.finishSilentRemovals();
        }
    }

    void noteSuspensions() {
        for (const host::PluginStatus& plugin : runtime_->plugins()) {
            for (const char component : componentsOf(plugin.name)) {
                model_.setSuspended(component, plugin.state == host::PluginState::suspended);
            }
        }
    }

    void check(GraftActor actor, const host::Status& outcome, GraftStatus expected,
               const std::set<GraftStatus>& alsoRight = {}) {
        const GraftStatus status = outcome ? GRAFT_OK : outcome.error().code;
        model_.expect(
            status == expected || alsoRight.contains(status), actor,
            std::string("got ") + graftStatusName(status) + " for " + graftStatusName(expected));
    }

    void make(const Request& request, GraftActor self) {
        quietFrames_ = request.verb == Verb::step ? quietFrames_ : 0;
        const std::vector<GraftActor>& known = model_.actors();
        const GraftActor picked =
            known.empty() ? 0 : known[known.size() - 1 - request.target % known.size()];
        const GraftActor actor = self != 0 && request.target == 0 ? self : picked;
        const std::string type = std::string("p.") + request.component;
        // The model has to know first, since hooks run before the call returns.
        const auto checked = [&](GraftStatus expected, const auto& call) {
            check(actor, call(), expected);
        };
        switch (request.verb) {
            case Verb::destroy:
                return checked(model_.destroy(actor), [&] { return world_->destroy(actor); });
            case Verb::activate:
                return checked(model_.setActive(actor, request.flag),
                               [&] { return world_->setActive(actor, request.flag); });
            case Verb::enable:
                return checked(model_.setEnabled(actor, request.component, request.flag),
                               [&] { return world_->setEnabled(actor, type, request.flag); });
            case Verb::send:
                return checked(model_.send(actor, ++lastMessage_), [&] {
                    return world_->send(actor, "p.Note",
                                        host::Value::Object{{"number", lastMessage_}});
                });
            case Verb::add:
            case Verb::remove:
                return edit(actor, request.component, request.verb == Verb::add);
            case Verb::reload:
                return depth_ == 0 && request.component != 'A' ? restore(request.flag)
                                                               : reload(request.flag);
            case Verb::reloadPartner:
                return replace("partner", [&] { return runtime_->reload({"partner"}); });
            case Verb::suspend:
                // Rarer than resuming, so that most hooks still run.
                return self != 0 || request.flag ? suspend(ownerOf(request.component))
                                                 : resume("puppet");
            case Verb::resume:
                return resume(ownerOf(request.component));
            case Verb::stir:
                return stir(actor, known.empty() ? 0 : known.front(), type, request.flag);
            case Verb::step:
                return step();
            default:
                return create(request, actor);
        }
    }

    void create(const Request& request, GraftActor original) {
        const World view = world_->view();
        const Spawn spawn{.active = request.flag || request.component != 'A',
                          .start = request.component == 'C' ? Start::nextFrame : Start::atOnce};
        const bool cloning = request.verb == Verb::clone;
        const bool acquiring = request.verb == Verb::acquire;
        const bool mustFail = cloning ? !model_.isAlive(original)
                                      : acquiring && model_.countPooled(false) == poolSize;
        const bool mayFail = mustFail || (acquiring && model_.countPooled(true) >= poolSize);
        model_.beginSpawn(cloning && !mustFail ? model_.makeupOf(original)
                                               : Model::Makeup{{'A', true}, {'B', true}},
                          spawn.active, acquiring);
        Actor made;
        if (cloning) {
            made = view.clone({view.context(), original}, spawn);
        } else {
            made = acquiring ? view.acquire("p.Pair", spawn)
                             : view.spawn({"p.Pair", {}, {}, spawn.active, spawn.start});
        }
        model_.expect(made.handle() != 0 ? !mustFail && !model_.isSpawning() : mayFail, original,
                      "a creation had the wrong outcome");
        model_.cancelSpawn();
    }

    void edit(GraftActor actor, char component, bool add) {
        if (depth_ > 0 && model_.isSuspended(component)) {
            return;  // See `Model::hasQueuedEditOf`.
        }
        const std::string type = std::string("p.") + component;
        std::set<GraftStatus> alsoRight;
        const GraftStatus expected = model_.edit(actor, component, add, depth_ > 0, alsoRight);
        const host::Status outcome = add ? world_->add(actor, type) : world_->remove(actor, type);
        check(actor, outcome, expected, alsoRight);
        if (outcome && depth_ > 0) {
            model_.queueEdit(actor, component, add);
        }
    }

    /// Makes a request that replaces the plugin's code. In a hook it waits for the end of the
    /// frame.
    void replace(const std::string& plugin, const std::function<host::Report()>& request) {
        const std::string_view outer =
            std::exchange(reloading_, depth_ == 0 ? componentsOf(plugin) : reloading_);
        const host::Report report = request();
        reloading_ = outer;
        noteSuspensions();
        model_.expect(report.outcome == (depth_ > 0 ? host::Report::Outcome::deferred
                                                    : host::Report::Outcome::applied),
                      0, "a reload had the wrong outcome");
    }

    void reload(bool secondVersion) {
        install(secondVersion ? "puppet_v2" : "puppet_v1", directory_.path());
        replace("puppet", [&] { return runtime_->reload({"puppet"}); });
    }

    void resume(const std::string& plugin) {
        if (model_.isSuspended(componentsOf(plugin).front())) {
            replace(plugin, [&] { return runtime_->resume(plugin); });
        }
    }

    void suspend(const std::string& plugin) {
        const std::string_view components = componentsOf(plugin);
        if (std::ranges::any_of(components,
                                [&](char each) { return model_.hasQueuedEditOf(each); })) {
            return;
        }
        const World view = world_->view();
        plugin == "puppet"
            ? view.service<backstage::PuppetTrap>().call(&backstage::PuppetTrap::spring)
            : view.service<backstage::PartnerTrap>().call(&backstage::PartnerTrap::spring);
        ++suspensions_;
        noteSuspensions();
        model_.expect(model_.isSuspended(components.front()), 0, "a fault suspended nothing");
    }

    /// To the model, saving and opening is no different from a reload.
    void restore(bool asJson) {
        const std::string save =
            must(world_->saveBytes(asJson ? host::SaveFormat::json : host::SaveFormat::snapshot));
        reloading_ = "ABC";
        must(world_->openBytes(save, "save"));
        reloading_ = {};
    }

    /// Raises the events that change nothing in the model, so that their hooks run too. It does not
    /// matter whether each is accepted.
    void stir(GraftActor first, GraftActor second, const std::string& type, bool solid) {
        const World view = world_->view();
        const Actor actor(view.context(), first);
        const Producers producers = view.producers();
        producers.touch(
            {{actor, solid ? 0U : 1U, solid ? ColliderKind::dynamicBody : ColliderKind::trigger},
             {{view.context(), second}}});
        producers.correct(actor, {});
        producers.passMarker(actor, "clip", "marker");
        producers.endPreview();
        view.setPresented("empty", false);
        view.setPresented("empty", true);
        actor.fields().write(type, "", Datum::json("{}"));
    }

    void step() {
        model_.beginQuietFrame();
        ++quietFrames_;
        outermost_ = {};
        const host::Status status = world_->step(1.0 / 60);
        const int suspensions = std::exchange(suspensionsByLastStep_, suspensions_);
        model_.expect(status || suspensions_ != suspensions, 0, "a frame failed with no fault");
        noteSuspensions();
        if (quietFrames_ >= 2) {
            model_.checkQuietFrame();
            model_.expect(world_->count() == model_.countAlive(), 0, "the count of actors differs");
            model_.expect(
                world_->view().pool("p.Pair").idle() == poolSize - model_.countPooled(false), 0,
                "the pool differs");
        }
    }

    Coverage* coverage_;
    Scratch directory_;
    Model model_;
    std::vector<Request> waiting_;
    int depth_ = 0;
    int quietFrames_ = 0;
    int lastMessage_ = 0;
    int suspensions_ = 0;
    int suspensionsByLastStep_ = 0;
    /// The component and the hook of the latest call in this frame that was not nested.
    std::pair<char, std::string> outermost_;
    /// The components whose code a request from outside is replacing.
    std::string_view reloading_;
    std::optional<host::Runtime> runtime_{
        std::in_place, host::RuntimeOptions{.log = [](const host::LogEntry&) {}, .probeLimit = 0}};
    host::World* world_ = &runtime_->createWorld();
};

TEST(Lifecycle, RandomRequestsFromOutsideAndFromEveryHookKeepTheContract) {
    Coverage coverage;
    const auto property = [&] {
        const std::vector<Request> script = *rc::gen::container<std::vector<Request>>(requests());
        RC_ASSERT(Game(coverage).play(script) == std::vector<std::string>());
    };
    ASSERT_TRUE(holds(isShortRun ? 40 : 700, 200, property));
    EXPECT_TRUE(isShortRun || coverage.size() == hooks.size() * verbsInHooks)
        << "not every request was made from every hook";
}

}  // namespace
}  // namespace graft::test
