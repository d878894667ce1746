#include "types/stored_view.hpp"

#include "base/text.hpp"
#include "types/abi_struct.hpp"
#include "types/instance.hpp"
#include "types/numbers.hpp"
#include "value/mention.hpp"

namespace graft::host {
namespace {

/// What a plugin's GraftStored pointer really points to. A part is a Value.
class StoredView : public GraftStored {
public:
    /// With `findActor` it is an entry in a scene.
    StoredView(const Value& stored, std::uint32_t storedVersion, const GraftStoredApi& table,
               const FindActor* findActor = nullptr)
        : GraftStored{sizeof(GraftStored), storedVersion, &table, toPart(stored)},
          findActor_(findActor) {}

    const Status& status() const { return status_; }
    bool ranOutOfMemory() const { return outOfMemory_; }
    std::vector<std::string> takeAsked() { return std::move(asked_); }

    /// Makes a table entry of a member function. After a failure it gives zero.
    template <auto function, class... Args>
    static auto entry(GraftStored* handle, Args... args) noexcept {
        const HostSide hostSide;
        auto& view = *static_cast<StoredView*>(handle);
        using Returned = decltype((view.*function)(args...));
        try {
            if (view.status_) {
                return (view.*function)(args...);
            }
        } catch (const std::exception&) {  // The host throws only when it cannot allocate.
            view.outOfMemory_ = true;
        }
        if constexpr (std::is_same_v<Returned, GraftStatus>) {
            return Returned{GRAFT_ERROR_BAD_VALUE};
        } else {
            return Returned{};
        }
    }

    GraftStatus fail(GraftStatus code, GraftText message) {
        status_ = failure(code < GRAFT_OK ? code : GRAFT_ERROR_BAD_VALUE, view(message));
        return status_.error().code;
    }

    GraftStoredKind kind(const GraftStoredPart* part) {
        // By the alternatives of Value::Data.
        constexpr std::array<GraftStoredKind, std::variant_size_v<Value::Data>> kinds{
            GRAFT_STORED_NULL,   GRAFT_STORED_BOOL,   GRAFT_STORED_NUMBER, GRAFT_STORED_NUMBER,
            GRAFT_STORED_NUMBER, GRAFT_STORED_NUMBER, GRAFT_STORED_TEXT,   GRAFT_STORED_ACTOR,
            GRAFT_STORED_LIST,   GRAFT_STORED_OBJECT};
        return kinds[valueOf(part).data().index()];
    }

    std::uint32_t has(const GraftStoredPart* part, GraftText name) {
        return valueOf(part).find(view(name)) != nullptr ? 1 : 0;
    }

    const GraftStoredPart* member(const GraftStoredPart* part, GraftText name) {
        if (const Value* found = valueOf(part).find(view(name))) {
            return reach(part, view(name), *found);
        }
        status_ = failure(
            GRAFT_ERROR_UNKNOWN_FIELD,
            findActor_ != nullptr ? "the entry has" : concat("version ", version, " stored"),
            " no \"", view(name), "\" there", suggestion(view(name), allNames(membersOf(part))));
        return nullptr;
    }

    std::size_t count(const GraftStoredPart* part) {
        if (const auto* elements = valueOf(part).as<Value::List>()) {
            return elements->size();
        }
        if (valueOf(part).as<Value::Object>() == nullptr) {
            misread(part, "a list or an object");
        }
        return membersOf(part).size();
    }

    const GraftStoredPart* at(const GraftStoredPart* part, std::size_t index, GraftText* name) {
        if (const std::size_t size = count(part); index >= size) {
            if (status_) {
                status_ =
                    failure(GRAFT_ERROR_BAD_VALUE, "it asked for index ", index, " of ", size);
            }
            return nullptr;
        }
        const auto* elements = valueOf(part).as<Value::List>();
        const std::string_view key =
            elements != nullptr ? std::string_view() : membersOf(part)[index].name;
        if (name != nullptr) {
            *name = abiText(key);
        }
        return elements != nullptr ? toPart((*elements)[index])
                                   : reach(part, key, membersOf(part)[index].value);
    }

    GraftStatus read(const GraftStoredPart* part, GraftDatum* target) {
        GraftDatum datum = readStruct(target);
        const auto* reference = valueOf(part).as<std::string>();
        if (findActor_ != nullptr && datum.kind == GRAFT_DATUM_ACTOR &&
            (reference != nullptr || valueOf(part).isNull())) {
            const Result<GraftActor> found = reference != nullptr ? (*findActor_)(*reference) : 0;
            if (!found) {
                status_ = found.error();
                return found.error().code;
            }
            datum.actor = *found;
        } else if (!fill(valueOf(part), datum)) {
            constexpr std::array wanted{"null",     "true or false", "a whole number",
                                        "a number", "text",          "an actor"};
            misread(part, datum.kind < wanted.size() ? wanted[datum.kind] : "an unknown kind");
            return GRAFT_ERROR_BAD_VALUE;
        }
        if (target != nullptr) {
            writeStruct(target, datum);
        }
        return GRAFT_OK;
    }

private:
    static const GraftStoredPart* toPart(const Value& value) {
        return reinterpret_cast<const GraftStoredPart*>(&value);
    }

    const Value& valueOf(const GraftStoredPart* part) const {
        return part != nullptr ? *reinterpret_cast<const Value*>(part) : null_;
    }

    std::span<const Value::Member> membersOf(const GraftStoredPart* part) const {
        const auto* members = valueOf(part).as<Value::Object>();
        return members != nullptr ? *members : std::span<const Value::Member>();
    }

    const GraftStoredPart* reach(const GraftStoredPart* part, std::string_view name,
                                 const Value& found) {
        if (part == whole) {
            asked_.emplace_back(name);
        }
        return toPart(found);
    }

    void misread(const GraftStoredPart* part, std::string_view wanted) {
        status_ = failure(GRAFT_ERROR_BAD_VALUE, "it read ", mention(valueOf(part)),
                          asked_.empty() ? "" : " in ", asked_.empty() ? "" : asked_.back(), " as ",
                          wanted);
    }

    bool fill(const Value& value, GraftDatum& datum) const {
        const auto* text = value.as<std::string>();
        const auto* handle = value.as<Value::Handle>();
        switch (datum.kind) {
            case GRAFT_DATUM_NULL:
                return value.isNull();
            case GRAFT_DATUM_BOOL:
                datum.integer = value == true ? 1 : 0;
                return value.as<bool>() != nullptr;
            case GRAFT_DATUM_INTEGER: {
                // One above the range of int64_t keeps its bits.
                const auto bits =
                    toBits(*builtinType(value.as<std::uint64_t>() != nullptr ? GRAFT_TYPE_UINT64
                                                                             : GRAFT_TYPE_INT64),
                           value);
                datum.integer = static_cast<std::int64_t>(bits.value_or(0));
                return bits.has_value();
            }
            case GRAFT_DATUM_REAL:
                return isNumber(value) &&
                       storeReal(*builtinType(GRAFT_TYPE_DOUBLE), &datum.real, value, false);
            case GRAFT_DATUM_TEXT:
                datum.text = text != nullptr ? abiText(*text) : GraftText{};
                return text != nullptr;
            case GRAFT_DATUM_ACTOR:
                datum.actor = handle != nullptr ? handle->actor : 0;
                return handle != nullptr;
            default:
                return false;
        }
    }

    const FindActor* findActor_;
    Value null_;
    Status status_;
    bool outOfMemory_ = false;
    std::vector<std::string> asked_;
};

constexpr GraftStoredApi storedApi{.structSize = sizeof(GraftStoredApi),
                                   .fail = StoredView::entry<&StoredView::fail>,
                                   .kind = StoredView::entry<&StoredView::kind>,
                                   .has = StoredView::entry<&StoredView::has>,
                                   .member = StoredView::entry<&StoredView::member>,
                                   .count = StoredView::entry<&StoredView::count>,
                                   .at = StoredView::entry<&StoredView::at>,
                                   .read = StoredView::entry<&StoredView::read>};

/// Calls `function`, which is the type's member of that name. `accepted` is no failure either.
/// `rejection` is the code for a function that has misread the view or failed it.
template <class Function>
Result<GraftStatus> callWithView(const Type& type, const char* name, Function function,
                                 void* target, StoredView& view, GraftStatus accepted,
                                 GraftStatus rejection) {
    GraftStatus status = GRAFT_OK;
    const bool returned = callOwner(type, name, [&] {
        status = function(target, &view);
        return status == accepted ? GRAFT_OK : status;
    });
    if (view.ranOutOfMemory()) {
        throw std::bad_alloc();
    }
    if (returned && view.status()) {
        return status;
    }
    const bool crashed = !returned && type.pluginGuard->lastFailure().isCrash();
    const bool threw = view.status() || view.status().error().code == GRAFT_ERROR_EXCEPTION;
    const GraftStatus code = threw ? GRAFT_ERROR_EXCEPTION : rejection;
    return failure(crashed ? GRAFT_ERROR_FAULT : code, name, " of ", type.name,
                   crashed || view.status()
                       ? lastFailureOf(type)
                       : concat(" failed: ", view.status().error().message,
                                returned ? "" : type.pluginGuard->lastFailure().place()));
}

}  // namespace

Result<std::vector<std::string>> runMigrationFunction(const Type& type, void* target,
                                                      const Value& stored, std::uint32_t version) {
    StoredView view(stored, version, storedApi);
    // Never GRAFT_ERROR_BAD_VALUE, because a forced reload would ignore that error.
    const Result<GraftStatus> status = type.migrate != nullptr
                                           ? callWithView(type, "migrate", type.migrate, target,
                                                          view, GRAFT_OK, GRAFT_ERROR_EXCEPTION)
                                           : GRAFT_OK;
    return status ? Result<std::vector<std::string>>(view.takeAsked()) : status.error();
}

Result<bool> runDecoder(const Type& type, void* target, const Value& entry,
                        const FindActor& findActor) {
    if (type.decode == nullptr) {
        return false;
    }
    StoredView view(entry, type.version, storedApi, &findActor);
    const Result<GraftStatus> status = callWithView(type, "decode", type.decode, target, view,
                                                    GRAFT_ERROR_UNSUPPORTED, GRAFT_ERROR_BAD_VALUE);
    return status ? Result<bool>(*status == GRAFT_OK) : status.error();
}

}  // namespace graft::host
