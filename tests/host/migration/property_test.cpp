// A random type, a random edit of it and random values go through real builds, beside a model.
#include "support/property.hpp"
#include "host/migration/inventor.hpp"
#include "host/migration/model.hpp"
#include "support/checks.hpp"

#include <graft/host/json.hpp>
#include <graft/host/runtime.hpp>

#include <algorithm>

namespace graft::test {
namespace {

using host::Force;
using host::Value;

class Trial {
public:
    enum class Edit { any, removal };

    Trial(std::set<std::string>& seen, Edit edit)
        : seen_(&seen),
          after_(edit == Edit::any ? inventor_.edited(before_) : Inventor::pruned(before_)) {
        RC_LOG() << before_ << "\n\nbecomes\n" << after_ << "\n\n";
        installShape(before_, scratch_ / "old");
        must(runtime_.load(installShape(before_, scratch_.path()).string()));
        for (std::size_t count = 1 + Inventor::below(3); count > 0; --count) {
            actors_.push_back(must(world_->spawn({"s.Thing"})));
            values_.push_back(inventor_.valueOf(before_));
            must(world_->set(actors_.back(), "s.Data", "", values_.back()));
        }
        expectValues(values_);
    }

    void run() {
        const Force force = Inventor::below(3) == 2 ? Force::yes : Force::no;
        const std::optional<std::vector<Value>> expected = predict(force);
        const host::Report report = change(force);
        RC_LOG() << outcome(report) << '\n';
        RC_ASSERT(static_cast<bool>(report) == expected.has_value());
        if (expected) {
            expectValues(*expected);
            expectParkedFieldsToReturn();
        } else {
            RC_ASSERT(report.refusals.at(0).code == GRAFT_ERROR_DATA_LOSS);
            RC_ASSERT(world_->hash() == hash_);
        }
    }

    void expectUndoToRestoreAll() {
        must(change(Force::no));
        expectValues(predict(Force::no).value());
        installShape(before_, scratch_.path());
        must(runtime_.reload({"shapeshifter"}));
        expectValues(values_);
        RC_ASSERT(must(world_->parked()).empty());
    }

private:
    std::optional<std::vector<Value>> predict(Force force) const {
        std::vector<Value> expected;
        for (const Value& value : values_) {
            const auto migrated =
                model::Migrator(force == Force::yes, *seen_).migrate(before_, value, after_);
            if (!migrated) {
                return std::nullopt;
            }
            expected.push_back(*migrated);
        }
        return expected;
    }

    /// By a reload, by way of an unload, or by way of a save. `check` must have warned of a
    /// refusal.
    host::Report change(Force force) {
        const fs::path file = installShape(after_, scratch_.path());
        const host::Report plan = must(runtime_.check(scratch_ / "old", file));
        seen_->insert(plan.risks.empty() ? "safe" : "risky");
        RC_ASSERT(!plan.risks.empty() || predict(Force::no).has_value());
        hash_ = world_->hash();
        const std::size_t way = Inventor::below(5);
        if (way >= 3) {
            return openInNextBuild(way == 3 ? host::SaveFormat::json : host::SaveFormat::snapshot,
                                   force);
        }
        if (way != 2) {
            return runtime_.reload({"shapeshifter"}, force);
        }
        must(runtime_.unload("shapeshifter"));
        return runtime_.load("shapeshifter", force);
    }

    host::Report openInNextBuild(host::SaveFormat format, Force force) {
        seen_->insert(format == host::SaveFormat::json ? "json" : "snapshot");
        const std::string save = must(world_->saveBytes(format));
        must(world_->openBytes(save, "save"));
        RC_ASSERT(world_->hash() == hash_);
        RC_ASSERT(must(world_->saveBytes(format)) == save);
        for (const GraftActor actor : actors_) {
            must(world_->destroy(actor));
        }
        must(runtime_.reload({"shapeshifter"}));
        hash_ = world_->hash();
        return world_->openBytes(save, "save", force);
    }

    void expectValues(const std::vector<Value>& expected) const {
        for (std::size_t i = 0; i < actors_.size(); ++i) {
            const Value found = must(world_->get(actors_[i], "s.Data"));
            RC_LOG() << host::toJson(values_[i]) << '\n';
            RC_ASSERT(host::toJson(found) == host::toJson(expected[i]));
            RC_ASSERT(static_cast<bool>(found == expected[i]));
        }
    }

    void expectParkedFieldsToReturn() {
        installShape(before_, scratch_.path());
        must(runtime_.reload({"shapeshifter"}, Force::yes));
        for (const Shape& field : before_.parts) {
            const bool wasKept = std::ranges::any_of(after_.parts, [&](const Shape& next) {
                return next.field == field.field || next.former == field.field;
            });
            for (std::size_t i = 0; !wasKept && field.kind != "transient" && i < actors_.size();
                 ++i) {
                seen_->insert("parked");
                RC_ASSERT(host::toJson(must(world_->get(actors_[i], "s.Data", field.field))) ==
                          host::toJson(*values_[i].find(field.field)));
            }
        }
    }

    std::set<std::string>* seen_;
    Inventor inventor_;
    Shape before_ = inventor_.component();
    Shape after_;
    Scratch scratch_;
    host::Runtime runtime_{{.log = [](const host::LogEntry&) {},
                            .temporaryDirectory = scratch_.path(),
                            .probeLimit = 0}};
    host::World* world_ = &runtime_.createWorld();
    std::vector<GraftActor> actors_;
    std::vector<Value> values_;
    /// Just before the change.
    std::uint64_t hash_ = 0;
};

TEST(Migration, OfRandomValuesBetweenRandomTypesAgreesWithTheModel) {
    std::set<std::string> seen;
    ASSERT_TRUE(holds(isShortRun ? 60 : 600, 100, [&] { Trial(seen, Trial::Edit::any).run(); }));
    for (const char* word : {"added",   "kept",           "renamed",
                             "retuned", "reset",          "refused",
                             "parked",  "shrunk",         "alternative retyped",
                             "safe",    "risky",          "bool",
                             "int8",    "uint64",         "float",
                             "double",  "actor",          "string",
                             "enum",    "flags",          "array",
                             "list",    "optional",       "map",
                             "variant", "codec",          "struct",
                             "json",    "snapshot",       "linked",
                             "set",     "multimap",       "pointer",
                             "tuple",   "unit",           "self",
                             "family",  "subclass parked"}) {
        EXPECT_TRUE(isShortRun || seen.contains(word)) << word;
    }
}

TEST(Migration, ThatRemovesRandomFieldsAndSubclassesIsUndoneWithoutLoss) {
    std::set<std::string> seen;
    ASSERT_TRUE(holds(isShortRun ? 30 : 400, 100,
                      [&] { Trial(seen, Trial::Edit::removal).expectUndoToRestoreAll(); }));
    for (const char* word : {"linked", "multimap", "pointer", "tuple", "self", "subclass parked"}) {
        EXPECT_TRUE(isShortRun || seen.contains(word)) << word;
    }
}

}  // namespace
}  // namespace graft::test
