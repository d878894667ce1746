// A value goes through several real builds, which remove, restore, rename and move its fields.
#include "host/migration/edit_history.hpp"
#include "host/migration/inventor.hpp"
#include "host/migration/model.hpp"
#include "support/checks.hpp"
#include "support/property.hpp"

#include <graft/host/json.hpp>
#include <graft/host/runtime.hpp>

namespace graft::test {
namespace {

using host::Value;

std::size_t countParts(const Shape& shape) {
    std::size_t count = 1;
    for (const Shape& part : shape.parts) {
        count += countParts(part);
    }
    return count;
}

class HistoryTrial {
public:
    explicit HistoryTrial(std::set<std::string>& seen) : seen_(&seen) {
        seen.insert(history_.words().begin(), history_.words().end());
        install(0);
        must(runtime_.loadDirectories({scratch_ / "plugins"}));
        actor_ = must(world_->spawn({"s.Thing"}));
        must(world_->set(actor_, "s.Data", "", value_));
    }

    void run() {
        for (int number = 1; number <= EditHistory::lastBuild; ++number) {
            if (Inventor::below(4) == 3) {
                seen_->insert("clone");
                const GraftActor original = actor_;
                actor_ = world_->view().clone(Actor(world_->view().context(), original)).handle();
                must(world_->destroy(original));
            }
            const EditHistory::Build build = install(number);
            change();
            for (std::size_t i = 0; i < build.shapes.size(); ++i) {
                const Value found = must(world_->get(actor_, build.shapes[i].name));
                RC_LOG() << "has  " << host::toJson(found) << "\nwant "
                         << host::toJson(build.values[i]) << '\n';
                if (found != build.values[i]) {
                    expectOnlyParkedValuesToBeMissing(build.shapes[i], found, build.values[i]);
                }
            }
            for (const std::string& field : build.waiting) {
                RC_LOG() << field << " waits\n";
                RC_ASSERT(isParked(field));
            }
        }
    }

private:
    EditHistory::Build install(int number) {
        EditHistory::Build build = history_.build(number, value_);
        RC_PRE(countParts(build.shapes[0]) + countParts(build.shapes[1]) <= 160U);
        RC_LOG() << "\nbuild " << number << '\n'
                 << build.shapes[0] << '\n'
                 << build.shapes[1] << '\n';
        installShapes(build.shapes, scratch_ / "plugins");
        return build;
    }

    /// By a reload, by way of an unload, or by way of a save, which has to be exact too.
    void change() {
        const std::size_t way = Inventor::below(5);
        const auto format = way == 3 ? host::SaveFormat::json : host::SaveFormat::snapshot;
        const std::string save = must(world_->saveBytes(format));
        const std::uint64_t hash = world_->hash();
        if (way >= 3) {
            must(world_->openBytes(save, "save"));
            RC_ASSERT(world_->hash() == hash);
            RC_ASSERT(must(world_->saveBytes(format)) == save);
        } else if (way == 2) {
            must(runtime_.unload("shapeshifter"));
        }
        host::Report report =
            must(way == 2 ? runtime_.load("shapeshifter") : runtime_.reload({"shapeshifter"}));
        report = way >= 3 ? must(world_->openBytes(save, "save")) : report;
        RC_LOG() << "way " << way << ": " << summarise(report) << '\n';
    }

    /// Under any of the names that it has had, or as a part of a field around it.
    bool isParked(const std::string& field) const {
        const std::string name = field.substr(field.rfind('_') + 1);
        const std::string save = must(world_->saveBytes(host::SaveFormat::json));
        const std::string origins = save.substr(std::min(save.size(), save.find("\"origins\"")));
        return origins.substr(0, origins.find("\n\"types\"")).find(name + "\"") !=
               std::string::npos;
    }

    void expectOnlyParkedValuesToBeMissing(const Shape& shape, const Value& found,
                                           const Value& expected) {
        RC_ASSERT(history_.hasStandInsInLists());
        seen_->insert("unrecognised");
        if (shape.kind == "optional" || shape.kind == "codec") {
            expectOnlyParkedValuesToBeMissing(shape.parts[0], found, expected);
            return;
        }
        const auto* members = expected.as<Value::Object>();
        const auto* elements = expected.as<Value::List>();
        RC_ASSERT(!shape.parts.empty() && found.data().index() == expected.data().index());
        for (std::size_t i = 0; members != nullptr && i < members->size(); ++i) {
            const auto& [name, wanted] = (*members)[i];
            RC_ASSERT(found.find(name) != nullptr);
            expectPart(partOf(shape, name), *found.find(name), wanted);
        }
        for (std::size_t i = 0; elements != nullptr && i < elements->size(); ++i) {
            const auto contentOf = [&](const Value& container) {
                const Value& element = container.as<Value::List>()->at(i);
                return shape.kind == "map" ? element.as<Value::List>()->back() : element;
            };
            expectPart(shape.parts.back(), contentOf(found), contentOf(expected));
        }
    }

    void expectPart(const Shape& shape, const Value& found, const Value& expected) {
        const bool waits =
            shape.field != "-" && found == model::defaultOf(shape) && isParked(shape.field);
        if (found != expected && !waits) {
            expectOnlyParkedValuesToBeMissing(shape, found, expected);
        }
    }

    static const Shape& partOf(const Shape& shape, const std::string& name) {
        if (shape.kind == "map") {
            return shape.parts.back();
        }
        return *std::ranges::find_if(shape.parts, [&](const Shape& part) {
            return (shape.kind == "struct" ? part.field : model::labelOf(part)) == name;
        });
    }

    std::set<std::string>* seen_;
    Inventor inventor_;
    Shape original_ = inventor_.nestedComponent();
    Value value_ = inventor_.valueOf(original_);
    EditHistory history_{original_};
    Scratch scratch_;
    host::Runtime runtime_{{.log = [](const host::LogEntry&) {},
                            .temporaryDirectory = scratch_.path(),
                            .probeLimit = 0}};
    host::World* world_ = &runtime_.createWorld();
    GraftActor actor_ = 0;
};

TEST(Migration, KeepsOrParksEveryValueThroughRemovalsRenamesAndMovesAtAnyDepth) {
    std::set<std::string> seen;
    ASSERT_TRUE(holds(isShortRun ? 30 : 250, 100, [&] { HistoryTrial(seen).run(); }));
    for (const std::string edit : {"rename", "move in", "move out", "move across"}) {
        for (const std::string& word : {edit, "late " + edit, "undone " + edit}) {
            EXPECT_TRUE(isShortRun || seen.contains(word)) << word;
        }
    }
    for (const char* word :
         {"remove at depth 0", "remove at depth 1", "remove at depth 3", "rename at depth 3",
          "move in at depth 3", "move out at depth 3", "move across at depth 1", "remove in a list",
          "rename in a list", "move in in a list", "move out in a list", "clone"}) {
        EXPECT_TRUE(isShortRun || seen.contains(word)) << word;
    }
}

}  // namespace
}  // namespace graft::test
