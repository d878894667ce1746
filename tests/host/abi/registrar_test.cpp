// Each entry of the registrar refuses the plugin for a mistake, and names it.
#include "support/descriptor_stage.hpp"

#include <array>

namespace graft::test {
namespace {

/// The registrar, with short ways to fill its descriptors.
class Clerk {
public:
    explicit Clerk(GraftRegistrar* registrar) : registrar_(registrar) {}

    template <auto entry, class... Args>
    void call(Args... args) const {
        (registrar_->api->*entry)(registrar_, args...);
    }

    template <auto entry, class Desc>
    void add(Desc desc) const {
        desc.structSize = sizeof(desc);
        call<entry>(&desc);
    }

    /// A type of four bytes, after `edit`. At first it is the struct "d.S", with no fields.
    GraftTypeRef type(const std::function<void(GraftTypeDesc&)>& edit = {}) const {
        GraftTypeDesc desc{};
        desc.structSize = sizeof(desc);
        desc.name = GRAFT_TEXT("d.S");
        desc.size = desc.alignment = 4;
        if (edit) {
            edit(desc);
        }
        GraftTypeRef added = 0;
        call<&GraftRegistrarApi::addType>(&desc, &added);
        return added;
    }

    GraftTypeRef container(GraftKind kind, GraftTypeRef element,
                           std::string_view member = "on") const {
        const GraftEnumMember only{sizeof(only), detail::toText(member), 1};
        return type([&](GraftTypeDesc& desc) {
            desc.kind = kind;
            desc.name = {};
            desc.element = element;
            desc.length = 1;
            desc.members = &only;
            desc.memberCount = 1;
        });
    }

    /// The message "d.S", whose one field is `f`.
    void holder(GraftTypeRef part, std::uint32_t version = 1) const {
        const GraftField field{sizeof(field), part, GRAFT_TEXT("f"), 0};
        call<&GraftRegistrarApi::addMessage>(type([&](GraftTypeDesc& desc) {
            desc.fields = &field;
            desc.fieldCount = 1;
            desc.version = version;
        }));
    }

    GraftTypeRef component(GraftTypeRef of, const GraftSibling* siblings = nullptr,
                           std::uint32_t count = 0) const {
        const GraftTickHook update{sizeof(update),       nullptr, siblings, count,
                                   sizeof(GraftSibling), 0};
        GraftComponentDesc desc{};
        desc.type = of;
        desc.update = &update;
        add<&GraftRegistrarApi::addComponent>(desc);
        return of;
    }

    void sibling(GraftTypeRef of, GraftNeed need) const {
        const GraftSibling only{sizeof(only), of, need, 0};
        component(type(), &only, 1);
    }

    void archetype(const GraftArchetypeComponent* parts, std::uint32_t count) const {
        add<&GraftRegistrarApi::addArchetype>(GraftArchetypeDesc{0, GRAFT_TEXT("d.A"), parts, count,
                                                                 sizeof(GraftArchetypeComponent)});
    }

    void system(std::string_view name) const {
        GraftSystemDesc desc{};
        desc.name = detail::toText(name);
        add<&GraftRegistrarApi::addSystem>(desc);
    }

private:
    GraftRegistrar* registrar_;
};

class Registrar : public DescriptorStage {
protected:
    using Api = GraftRegistrarApi;
    using Describe = std::function<void(Clerk)>;

    struct Mistake {
        std::string_view words;
        Describe describe;
        std::string_view status = "bad_description";
    };

    void expectRefused(std::initializer_list<Mistake> mistakes) {
        for (const Mistake& mistake : mistakes) {
            const std::string said =
                link([&](GraftRegistrar* registrar) { mistake.describe(Clerk(registrar)); });
            EXPECT_TRUE(said.starts_with(mistake.status)) << said;
            EXPECT_TRUE(contains(said, mistake.words));
            EXPECT_EQ(plugins(), Trace{}) << mistake.words;
        }
    }

    /// The outcome of linking the plugins "one" and "two" together.
    std::string linkBoth(Describe one, Describe two) {
        const auto run = [](GraftRegistrar* registrar, void* describe) -> GraftStatus {
            (*static_cast<Describe*>(describe))(Clerk(registrar));
            return GRAFT_OK;
        };
        const auto plugin = [&](std::string_view name, Describe& describe) {
            return GraftPlugin{sizeof(GraftPlugin),
                               GRAFT_ABI_VERSION,
                               detail::toText(name),
                               GRAFT_TEXT("1"),
                               run,
                               &describe};
        };
        return outcome(runtime().link(std::array{plugin("one", one), plugin("two", two)}));
    }
};

TEST_F(Registrar, RefusesATypeWhosePartsDoNotFit) {
    GraftValueOps ops{};
    ops.structSize = sizeof(ops);
    ops.destroy = [](void*) {};
    const GraftValueOps whole = detail::valueOps<std::string>();
    expectRefused({
        {"an enum needs an integer type of its own size",
         [](Clerk c) { c.container(GRAFT_KIND_ENUM, GRAFT_TYPE_FLOAT); }},
        {"cannot be the name of an enum member",
         [](Clerk c) { c.container(GRAFT_KIND_ENUM, GRAFT_TYPE_INT32, "a b"); }},
        {"999 did not come from addType", [](Clerk c) { c.container(GRAFT_KIND_ARRAY, 999); }},
        {"0 did not come from addType",
         [](Clerk c) { c.container(GRAFT_KIND_MAP, GRAFT_TYPE_INT8); }},
        {"an array's size must be that of its elements",
         [](Clerk c) { c.container(GRAFT_KIND_ARRAY, GRAFT_TYPE_INT8); }},
        {"it needs construct and destroy, and copy and assign come together",
         [&](Clerk c) { c.type([&](GraftTypeDesc& desc) { desc.ops = &ops; }); }},
        {"it has no value operations, but its field f needs them",
         [&](Clerk c) {
             const GraftTypeRef opaque = c.type([&](GraftTypeDesc& desc) {
                 desc.kind = GRAFT_KIND_TRANSIENT;
                 desc.ops = &whole;
             });
             c.holder(opaque);
         }},
        {"an argument of addType is null", [](Clerk c) { c.call<&Api::addType>(nullptr, nullptr); },
         "invalid_argument"},
    });
}

TEST_F(Registrar, NeedsAStructWhereverATypeIsDeclared) {
    constexpr GraftTypeRef number = GRAFT_TYPE_INT32;
    const GraftText field = GRAFT_TEXT("f");
    const GraftTraits traits{sizeof(traits), 0, 0, 0};
    const GraftArchetypeComponent part{sizeof(part), number, nullptr};
    expectRefused({
        {"a component: a struct is needed", [](Clerk c) { c.component(number); }},
        {"a swarm: a struct is needed",
         [](Clerk c) {
             c.add<&Api::addSwarm>(GraftSwarmDesc{0, number, nullptr});
         }},
        {"a resource: a struct is needed", [](Clerk c) { c.call<&Api::addResource>(number); }},
        {"d.S.update: a struct is needed", [](Clerk c) { c.sibling(number, 0); }},
        {"d.A: a struct is needed", [&](Clerk c) { c.archetype(&part, 1); }},
        {"a struct is needed", [&](Clerk c) { c.call<&Api::setTraits>(number, &traits); }},
        {"a struct is needed", [&](Clerk c) { c.call<&Api::markTunable>(number, field); }},
        {"a struct is needed", [&](Clerk c) { c.call<&Api::addFormerName>(number, field, field); }},
    });
}

TEST_F(Registrar, RefusesADeclarationThatIsIncomplete) {
    const GraftText name = GRAFT_TEXT("d.X");
    const GraftTraits future{sizeof(future), 1U << 20U, 0, 0};
    expectRefused({
        {"the dependency on d.X: \"new\" is not a version",
         [&](Clerk c) {
             c.add<&Api::addDependency>(GraftDependency{0, 0, name, GRAFT_TEXT("new")});
         }},
        {"the array of siblings is null", [](Clerk c) { c.component(c.type(), nullptr, 1); }},
        {"a sibling is required, optional or a resource",
         [](Clerk c) { c.sibling(c.type(), GRAFT_NEED_ABSENT); }},
        {"d.S: it has a trait that this host does not know",
         [&](Clerk c) { c.call<&Api::setTraits>(c.component(c.type()), &future); }, "unsupported"},
        {"d.A: the array of components is null", [](Clerk c) { c.archetype(nullptr, 1); }},
        {"there is no archetype d.X to rename",
         [&](Clerk c) { c.call<&Api::addFormerArchetypeName>(name, name); }},
        {"there is no archetype d.X", [&](Clerk c) { c.call<&Api::setArchetypeGroup>(name, 0U); }},
        {"cannot be the name of a system", [](Clerk c) { c.system("a b"); }},
        {"the system idle needs a function and a known phase", [](Clerk c) { c.system("idle"); }},
        {"the service d.X has no table",
         [&](Clerk c) {
             c.add<&Api::addService>(GraftServiceDesc{0, 1, name, nullptr, 0, 0});
         }},
        {"a callback needs a function and a known moment",
         [](Clerk c) { c.add<&Api::addCallback>(GraftWorldCallback{}); }},
    });
}

TEST_F(Registrar, ThatIsNullFailsTheCallAlone) {
    EXPECT_EQ(link([](GraftRegistrar* registrar) {
                  EXPECT_EQ(registrar->api->stayMapped(nullptr), GRAFT_ERROR_INVALID_ARGUMENT);
              }),
              "ok");
}

TEST_F(Registrar, WordsAFailureThatThePluginLeftUnexplained) {
    const auto fail = [](GraftRegistrar*, void*) -> GraftStatus { return GRAFT_ERROR_IO; };
    EXPECT_EQ(outcome(runtime().link({sizeof(GraftPlugin), GRAFT_ABI_VERSION, GRAFT_TEXT("raw"),
                                      GRAFT_TEXT("1"), fail, nullptr})),
              "io: raw: describing itself failed: a file or directory could not be used");
}

TEST_F(Registrar, RefusesTwoPluginsThatDeclareOneArchetype) {
    const auto declare = [](Clerk c) { c.archetype(nullptr, 0); };
    EXPECT_TRUE(contains(linkBoth(declare, declare), "both declare the archetype d.A"));
    EXPECT_EQ(plugins(), Trace{});
}

TEST_F(Registrar, SaysHowTwoLayoutsOfOneTypeDiffer) {
    const auto plain = [](GraftTypeRef type, std::uint32_t version) {
        return [=](Clerk c) { c.holder(type, version); };
    };
    const auto switches = [](std::string_view member) {
        return [=](Clerk c) {
            const GraftTypeRef each = c.container(GRAFT_KIND_ENUM, GRAFT_TYPE_INT32, member);
            c.holder(c.container(GRAFT_KIND_ARRAY, each));
        };
    };
    EXPECT_TRUE(contains(linkBoth(plain(GRAFT_TYPE_INT32, 1), plain(GRAFT_TYPE_FLOAT, 1)),
                         "the field f is int32 in one and float in the other"));
    EXPECT_TRUE(contains(linkBoth(plain(GRAFT_TYPE_INT32, 1), plain(GRAFT_TYPE_INT32, 2)),
                         "it has version 1 in one and 2 in the other"));
    EXPECT_TRUE(contains(linkBoth(switches("on"), switches("off")),
                         "the field f has other members in each"));
    EXPECT_EQ(plugins(), Trace{});
}

TEST_F(Registrar, RefusesTwoNamesThatHaveOneId) {
    const auto message = [](std::string_view name) {
        return [=](Clerk c) {
            c.call<&Api::addMessage>(
                c.type([&](GraftTypeDesc& desc) { desc.name = detail::toText(name); }));
        };
    };
    EXPECT_TRUE(contains(linkBoth(message("8yn0iYCKYHlIj4-BwPqk"), message("GReLUrM4wMqfg9yzV3KQ")),
                         "have the same id; rename one of them"));
}

TEST_F(Registrar, RefusesTheUseOfATypeThatNoDependencyDeclares) {
    const auto use = [](Clerk c) {
        c.add<&Api::addDependency>(GraftDependency{0, 0, GRAFT_TEXT("one"), GRAFT_TEXT("1")});
        c.call<&Api::useType>(c.type());
    };
    EXPECT_TRUE(contains(linkBoth([](Clerk) {}, use), "d.S, which no loaded plugin declares"));
    EXPECT_EQ(plugins(), Trace{});
}

}  // namespace
}  // namespace graft::test
