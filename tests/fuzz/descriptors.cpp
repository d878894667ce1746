// What a plugin says of itself. It may say anything, but its functions do what it says they do.
#include "forge.hpp"
#include "rig.hpp"
#include "targets.hpp"

#include <graft/abi/plugin.h>

namespace graft::fuzz {
namespace {

constexpr auto structNames =
    std::to_array<std::string_view>({"d.A", "d.B", "d.C", "d.D", "d.E", "d.F"});
constexpr auto partNames = std::to_array<std::string_view>({"a", "b", "c", "d", "e", "f"});
constexpr std::uint32_t ownedSize = 64;

/// For a value of `ownedSize` bytes.
constexpr GraftValueOps valueOps{0,
                                 [](void* target) -> GraftStatus {
                                     std::memset(target, 0, ownedSize);
                                     return GRAFT_OK;
                                 },
                                 [](void* target, const void* source) -> GraftStatus {
                                     std::memcpy(target, source, ownedSize);
                                     return GRAFT_OK;
                                 },
                                 [](void* target, void* source) -> GraftStatus {
                                     std::memcpy(target, source, ownedSize);
                                     return GRAFT_OK;
                                 },
                                 [](void* target, const void* source) -> GraftStatus {
                                     std::memmove(target, source, ownedSize);
                                     return GRAFT_OK;
                                 },
                                 [](void*) {}};

/// Of a container that is always empty, or has its first alternative, which is all zeros.
constexpr GraftContainerOps containerOps{
    0,
    [](const void*) -> std::size_t { return 0; },
    [](void*, std::size_t count) -> GraftStatus {
        return count == 0 ? GRAFT_OK : GRAFT_ERROR_OUT_OF_MEMORY;
    },
    [](void*, std::size_t) -> void* {
        alignas(4096) static std::array<char, 1U << 20U> element{};
        return element.data();
    },
    [](const void*, const void**, const void**) {},
    [](void*, const void*, void**) -> GraftStatus { return GRAFT_ERROR_OUT_OF_MEMORY; },
    nullptr,
    nullptr,
    [](void*, const void*) -> GraftStatus { return GRAFT_OK; },
    [](void*, const void*) -> GraftStatus { return GRAFT_OK; },
    [](void*, void*) -> GraftStatus { return GRAFT_ERROR_OUT_OF_MEMORY; },
    nullptr,
    nullptr,
    nullptr};

constexpr auto succeed = [](auto...) -> GraftStatus { return GRAFT_OK; };

class Describer {
public:
    explicit Describer(Tape& tape) : tape_(&tape), forge_(tape) {
        for (const std::uint32_t size : {1U, 1U, 2U, 4U, 8U, 1U, 2U, 4U, 8U, 4U, 8U, 8U}) {
            types_.push_back({static_cast<GraftTypeRef>(types_.size() + 1), size, false});
        }
    }

    GraftPlugin plugin() {
        const auto describe = [](GraftRegistrar* registrar, void* self) -> GraftStatus {
            static_cast<Describer*>(self)->describe(registrar);
            return GRAFT_OK;
        };
        return {sizeof(GraftPlugin),
                tape_->rarely() ? tape_->number(3) : GRAFT_ABI_VERSION,
                forge_.text(std::array{std::string_view("d")}),
                version(),
                describe,
                this};
    }

private:
    struct Known {
        GraftTypeRef type;
        /// With its padding, if it were aligned to eight.
        std::uint32_t size;
        bool owns;
    };

    void describe(GraftRegistrar* registrar) {
        registrar_ = registrar;
        for (std::uint32_t count = 1 + tape_->below(4); count > 0; --count) {
            for (std::uint32_t parts = tape_->below(3); parts > 0; --parts) {
                addPart();
            }
            addRole(addStruct());
        }
        while (tape_->below(4) == 3) {
            addExtra();
        }
    }

    const GraftRegistrarApi& api() const { return *registrar_->api; }
    GraftText version() {
        return forge_.text(std::array<std::string_view, 3>{"1", "1.2", "2.0.1"});
    }
    std::uint32_t perhapsWrong(std::uint32_t right) {
        return tape_->rarely() ? tape_->number(70) : right;
    }
    GraftTypeRef anyType() { return perhapsWrong(tape_->among(types_).type); }
    GraftTypeRef anyStruct() { return perhapsWrong(tape_->among(structs_)); }

    /// Now and then without one of its functions.
    template <class Ops>
    const Ops* keepOps(Ops ops) {
        if (tape_->rarely()) {
            const std::size_t index = 1 + tape_->below(sizeof(Ops) / sizeof(void*) - 1);
            std::memset(reinterpret_cast<char*>(&ops) + index * sizeof(void*), 0, sizeof(void*));
        }
        return forge_.keep(ops);
    }

    GraftTypeRef add(GraftTypeDesc desc, bool owns) {
        desc.ops = owns ? keepOps(valueOps) : nullptr;
        desc.size = owns ? ownedSize : perhapsWrong(desc.size);
        desc.alignment = perhapsWrong(desc.alignment);
        desc.kind = perhapsWrong(desc.kind);
        GraftTypeRef type = 0;
        if (api().addType(registrar_, forge_.keep(desc), tape_->rarely() ? nullptr : &type) ==
            GRAFT_OK) {
            types_.push_back({type, desc.size, owns});
        }
        return type;
    }

    void addPart() {
        GraftTypeDesc desc{};
        desc.kind = GRAFT_KIND_ENUM + tape_->below(GRAFT_KIND_POLYMORPHIC);
        if (desc.kind > GRAFT_KIND_CODEC) {
            desc.name = forge_.text(structNames);
            desc.numerator = perhapsWrong(1);
            desc.denominator = perhapsWrong(60);
        }
        desc.flags = perhapsWrong(0);
        const bool isNamed = desc.kind <= GRAFT_KIND_FLAGS;
        const Known element = isNamed ? types_[1 + tape_->below(8)] : tape_->among(types_);
        desc.element = perhapsWrong(element.type);
        desc.key = perhapsWrong(GRAFT_TYPE_INT32);
        desc.length = perhapsWrong(1 + tape_->below(2));
        desc.size = isNamed ? element.size : element.size * desc.length;
        desc.alignment = std::min(element.size & (0 - element.size), 8U);
        const bool owns = desc.kind > GRAFT_KIND_ARRAY;
        if (owns) {
            desc.alignment = 8;
            desc.toolchain = tape_->below(3);
            desc.container = keepOps(containerOps);
        }
        std::vector<GraftEnumMember> members(1 + tape_->below(3));
        std::vector<GraftField> alternatives(members.size());
        for (std::uint32_t index = 0; index < members.size(); ++index) {
            members[index] = {0, nameAt(index), perhapsWrong(index)};
            alternatives[index].type = index == 0 ? element.type : anyType();
        }
        forge_.keep(members, desc.members, desc.memberCount, desc.memberStride);
        forge_.keep(alternatives, desc.fields, desc.fieldCount, desc.fieldStride);
        add(desc, owns);
    }

    GraftText nameAt(std::uint32_t index) {
        return forge_.text(std::array{partNames[perhapsWrong(index) % partNames.size()]});
    }

    GraftTypeRef addStruct() {
        GraftTypeDesc desc{};
        desc.name = forge_.text(
            std::array{structNames[perhapsWrong(static_cast<std::uint32_t>(structs_.size())) %
                                   structNames.size()]});
        desc.version = tape_->number(3);
        desc.alignment = 8;
        std::vector<GraftField> fields;
        bool owns = false;
        for (std::uint32_t count = tape_->below(4), first = tape_->below(3); count > 0 && !owns;
             --count) {
            const Known part = tape_->among(types_);
            if (!part.owns || fields.empty()) {
                fields.push_back(
                    {0, perhapsWrong(part.type), nameAt(first++), perhapsWrong(desc.size)});
                desc.size += (part.size + 7) / 8 * 8;
                owns = part.owns;
            }
        }
        desc.size = std::max(desc.size, 8U);
        forge_.keep(fields, desc.fields, desc.fieldCount, desc.fieldStride);
        if (tape_->flag()) {
            desc.migrate = succeed;
        }
        return structs_.emplace_back(add(desc, owns));
    }

    const GraftTickHook* tickHook() {
        std::vector<GraftSibling> siblings(tape_->below(4) / 3);
        std::ranges::generate(siblings, [&] {
            return GraftSibling{0, anyStruct(), tape_->number(3), 0};
        });
        GraftTickHook hook{0, succeed, nullptr, 0, 0, 0};
        forge_.keep(siblings, hook.siblings, hook.siblingCount, hook.siblingStride);
        return tape_->flag() ? forge_.keep(hook) : nullptr;
    }

    void addRole(GraftTypeRef type) {
        GraftComponentDesc desc{};
        desc.type = perhapsWrong(type);
        desc.update = tickHook();
        desc.fixedUpdate = tickHook();
        if (tape_->flag()) {
            desc.onEnable = desc.onAcquire = succeed;
        }
        const std::uint32_t role = tape_->below(8);
        if (role < 5) {
            (role < 4 ? api().addComponent : api().addScript)(registrar_, forge_.keep(desc));
        } else if (role < 7) {
            (role == 5 ? api().addMessage : api().addResource)(registrar_, desc.type);
        } else {
            api().addSwarm(registrar_, forge_.keep(GraftSwarmDesc{0, desc.type, succeed}));
        }
    }

    void addArchetype() {
        std::vector<GraftArchetypeComponent> components(tape_->below(3));
        std::ranges::generate(components, [&] {
            return GraftArchetypeComponent{0, anyStruct(), nullptr};
        });
        GraftArchetypeDesc desc{0, forge_.text(partNames), nullptr, 0, 0};
        forge_.keep(components, desc.components, desc.componentCount, desc.componentStride);
        api().addArchetype(registrar_, forge_.keep(desc));
        api().setArchetypeGroup(registrar_, desc.name, perhapsWrong(GRAFT_PHASE_POST_UPDATE));
        if (tape_->flag()) {
            api().addFormerArchetypeName(registrar_, desc.name, forge_.text(partNames));
        }
    }

    void addExtra() {
        const GraftTypeRef type = anyStruct();
        const GraftTypeRef other = anyStruct();
        const GraftText name = forge_.text(partNames);
        const GraftText otherName = forge_.text(partNames);
        switch (tape_->below(15)) {
            case 13:
                api().addSubclass(
                    registrar_, forge_.keep(GraftSubclassDesc{
                                    0, type, forge_.text(structNames),
                                    [](void*) -> GraftStatus { return GRAFT_ERROR_OUT_OF_MEMORY; },
                                    [](const void*) -> void* { return nullptr; }}));
                break;
            case 14:
                api().describeField(
                    registrar_, type, name,
                    forge_.keep(GraftFieldNotes{0, tape_->number(2), 1, 1.0 * tape_->number(3),
                                                otherName, name}));
                break;
            case 0:
                api().addDependency(
                    registrar_, forge_.keep(GraftDependency{0, tape_->number(4), name, version()}));
                break;
            case 1:
                api().addFormerName(registrar_, type, name, otherName);
                break;
            case 2:
                api().addFormerName(registrar_, type, {}, forge_.text(structNames));
                break;
            case 3:
                api().markTunable(registrar_, type, name);
                break;
            case 4:
                api().setTraits(registrar_, type,
                                forge_.keep(GraftTraits{0, tape_->number(8), tape_->number(10),
                                                        tape_->number(3)}));
                break;
            case 5:
                api().addRequirement(registrar_, type, other);
                break;
            case 6:
                api().useType(registrar_, type);
                break;
            case 7:
                api().addSystem(registrar_, forge_.keep(GraftSystemDesc{
                                                0, name, tape_->number(10), tape_->number(2), 0,
                                                tape_->flag() ? type : 0, succeed, succeed, nullptr,
                                                nullptr, nullptr}));
                break;
            case 8:
                api().orderSystems(registrar_, name, otherName);
                break;
            case 9:
                api().addService(registrar_,
                                 forge_.keep(GraftServiceDesc{0, tape_->number(3), name,
                                                              tape_->rarely() ? nullptr : &valueOps,
                                                              tape_->below(sizeof(valueOps)), 0}));
                break;
            case 10:
                api().addCallback(registrar_, forge_.keep(GraftWorldCallback{
                                                  0, tape_->number(3), succeed, nullptr, nullptr}));
                break;
            default:
                addArchetype();
        }
    }

    Tape* tape_;
    Forge forge_;
    GraftRegistrar* registrar_ = nullptr;
    std::vector<Known> types_;
    std::vector<GraftTypeRef> structs_;
};

/// A second description is a later build, and gets the save of the first.
bool describeTwice(std::string_view bytes) {
    Tape tape(bytes);
    std::string save;
    for (int build = 0; build < 2; ++build) {
        Describer describer(tape);
        Rig rig(describer.plugin());
        if (rig.runtime().plugins().empty()) {
            return false;
        }
        host::World& world = rig.world();
        if (!save.empty()) {
            rig.wholeOrNothing([&] { return world.openBytes(save, "save"); });
        }
        for (const std::string_view name : partNames) {
            (void)world.spawn({name});
        }
        const GraftActor actor = must(world.spawn({""}));
        for (const std::string_view name : structNames) {
            (void)world.add(actor, name);
            (void)world.send(actor, name);
        }
        rig.requireSound();
        save = must(world.saveBytes(host::SaveFormat::snapshot));
    }
    return true;
}

std::vector<std::string> soundDescriptions() {
    std::vector<std::string> tapes = randomTapes(60, 1000);
    std::erase_if(tapes, [](const std::string& tape) { return !describeTwice(tape); });
    return tapes;
}

}  // namespace

Target descriptorTarget() {
    return {"descriptor", describeTwice, soundDescriptions};
}

}  // namespace graft::fuzz
