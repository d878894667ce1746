#include "abi/call_entry.hpp"
#include "types/node.hpp"
#include "types/stored_view.hpp"

namespace graft::host {
namespace {

template <Assets::Form form>
GraftStatus readAsset(Call call, Environment& environment, GraftText name, GraftText* content) {
    if (content == nullptr) {
        return call.isNull("content");
    }
    const Result<std::string_view> found = environment.assets.read(view(name), form);
    *content = found ? abiText(*found) : GraftText{};
    return found ? GRAFT_OK : call.errors().fail(found.error());
}

GraftStatus decodeAsset(Call call, Environment& environment, GraftText name, GraftId id,
                        void* value) {
    const auto& described = call.context().build->description->structs;
    const auto type = std::ranges::find(
        described, id, [](const TypePtr& each) { return graftId(abiText(each->name)); });
    if (value == nullptr) {
        return call.isNull("value");
    }
    if (type == described.end()) {
        return call.logMistake(call.errors().fail(
            GRAFT_ERROR_UNDECLARED_TYPE,
            "the plugin decodes an asset into a type that it has not described; add "
            "plugin.type<T>()"));
    }
    const Result<std::string_view> bytes = environment.assets.read(view(name), Assets::Form::bytes);
    const Result<Document> document =
        bytes ? Document::parse(*bytes, std::string(view(name))) : bytes.error();
    if (!document) {
        return call.errors().fail(document.error());
    }
    Reading reading(*document);
    const Node root = reading.root();
    const FindActor nobody = [](std::string_view /*name*/) -> Result<GraftActor> {
        return failure(GRAFT_ERROR_BAD_VALUE, "an asset cannot refer to an actor");
    };
    if (const Result<bool> decoded = runDecoder(**type, value, *root.value(), nobody);
        root.check(decoded) && !*decoded) {
        root.decode(**type, value, {});
    }
    return call.errors().check(reading.status());
}

GraftStatus refuseAsset(Call call, Environment& environment, GraftText name) {
    return call.errors().check(environment.assets.refuse(view(name)));
}

GraftStatus assetRevision(Call call, Environment& environment, std::uint64_t* revision) {
    return call.answer("revision", revision, environment.assets.revision());
}

}  // namespace

constexpr CallTable<GraftAssetsApi> assetsTable({
    {"assets.read", entry<&GraftAssetsApi::read, readAsset<Assets::Form::bytes>, Access::gameThread,
                          Recorded::no>},
    {"assets.readText", entry<&GraftAssetsApi::readText, readAsset<Assets::Form::text>,
                              Access::gameThread, Recorded::no>},
    {"assets.decode",
     entry<&GraftAssetsApi::decode, decodeAsset, Access::gameThread, Recorded::no>},
    {"assets.refuse",
     entry<&GraftAssetsApi::refuse, refuseAsset, Access::gameThread, Recorded::no>},
    {"assets.revision",
     entry<&GraftAssetsApi::revision, assetRevision, Access::gameThread, Recorded::no>},
});

}  // namespace graft::host
