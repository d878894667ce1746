#include "arguments.hpp"

#include "zoo.hpp"

namespace graft::fuzz {
namespace {

constexpr auto typeNames = std::to_array<std::string_view>(
    {"z.Plain", "z.Note", "z.Listener", "z.Ping", "z.Script", "z.Mote", "z.Drift", "z.Weather",
     "z.Keeper", "core.Transform", "z.Missing"});
constexpr auto archetypeNames =
    std::to_array<std::string_view>({"", "z.Guest", "z.Stone", "z.Cage", "rock"});
constexpr auto otherNames = std::to_array<std::string_view>(
    {"", "cellar", "guest", "count", "other", "text", "heard", "numbers[0]", "wind", "word", "@1",
     "{}", R"({"count": 2})", "[1]"});

}  // namespace

GraftId Arguments::type() {
    const std::string_view name = tape_->among(typeNames);
    return latest_ = graftId({name.data(), name.size()});
}

GraftActor Arguments::actor() {
    const std::uint64_t known =
        (*numbers_)[tape_->below(std::min<std::size_t>(numbers_->size(), 256))];
    return tape_->rarely() ? known ^ (std::uint64_t{1} << tape_->below(64)) : known;
}

std::uint64_t Arguments::make(As<std::uint64_t>) {
    const std::uint32_t kind = tape_->below(5);
    if (kind == 4) {
        return latest_ = tape_->number(4);
    }
    return latest_ = kind < 2 ? actor() : type();
}

const void* Arguments::make(As<const void*>) {
    return tape_->below(4) == 3 ? nullptr : sampleOf(latest_);
}

GraftText Arguments::make(As<GraftText>) {
    const std::uint32_t kind = tape_->below(3);
    if (kind == 0) {
        return forge_.text(otherNames);
    }
    return kind == 1 ? forge_.text(typeNames) : forge_.text(archetypeNames);
}

GraftVec3 Arguments::make(As<GraftVec3>) {
    const auto x = static_cast<float>(tape_->below(3));
    return {x, tape_->rarely() ? std::numeric_limits<float>::quiet_NaN() : 1, 0};
}

template <class Desc>
void Arguments::addValues(Desc& desc) {
    std::vector<GraftInitialValue> values(tape_->below(3));
    for (GraftInitialValue& each : values) {
        each.type = type();
        each.value = next<const void*>();
    }
    forge_.keep(values, desc.values, desc.valueCount, desc.valueStride);
}

const GraftSpawn* Arguments::make(As<const GraftSpawn*>) {
    GraftSpawn spawn{};
    spawn.inactive = tape_->number(4) / 3;
    spawn.archetype = forge_.text(archetypeNames);
    spawn.name = forge_.text(otherNames);
    spawn.layer = forge_.text(std::array{otherNames[0], otherNames[0], otherNames[1]});
    spawn.start = tape_->number(3);
    addValues(spawn);
    return forge_.keep(spawn);
}

const GraftPoolDesc* Arguments::make(As<const GraftPoolDesc*>) {
    GraftPoolDesc pool{};
    pool.name = forge_.text(archetypeNames);
    pool.archetype = forge_.text(archetypeNames);
    pool.size = tape_->number(4);
    pool.grows = tape_->number(2);
    addValues(pool);
    return forge_.keep(pool);
}

const GraftMessage* Arguments::make(As<const GraftMessage*>) {
    GraftMessage message{};
    message.type = tape_->rarely() ? type() : latest_ = graftId(GRAFT_TEXT("z.Ping"));
    message.payload = next<const void*>();
    message.sender = actor();
    message.peer = tape_->number(2);
    message.fields = tape_->below(4) == 3 ? next<const GraftDatum*>() : nullptr;
    return forge_.keep(message);
}

const GraftContact* Arguments::make(As<const GraftContact*>) {
    return forge_.keep(GraftContact{0,
                                    {actor(), tape_->number(2), tape_->number(3)},
                                    {actor(), tape_->number(2), tape_->number(3)},
                                    next<GraftVec3>(),
                                    next<GraftVec3>(),
                                    1});
}

std::uint64_t* Arguments::make(As<std::uint64_t*>) {
    return tape_->rarely() ? nullptr : &numbers_->emplace_back();
}

GraftDatum Arguments::datum(unsigned depth) {
    GraftDatum made{0,
                    tape_->number(9),
                    tape_->number(9),
                    tape_->real(),
                    actor(),
                    next<GraftText>(),
                    forge_.text(otherNames),
                    nullptr,
                    0,
                    0};
    std::vector<GraftDatum> items(made.kind >= GRAFT_DATUM_LIST && depth < 3 ? tape_->below(3) : 0);
    for (GraftDatum& item : items) {
        item = datum(depth + 1);
    }
    forge_.keep(items, made.items, made.itemCount, made.itemStride);
    return made;
}

}  // namespace graft::fuzz
