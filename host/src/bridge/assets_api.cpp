// The assets extension.
#include "bridge/entry.hpp"
#include "bridge/world_api.hpp"
#include "persist/node.hpp"
#include "schema/stored_view.hpp"

namespace graft::host {
namespace {

Assets& assetsOf(Call call) {
    return call.world().environment().assets;
}

template <Assets::Form form>
GraftStatus readAsset(Call call, GraftText name, GraftText* content) {
    if (content == nullptr) {
        return call.isNull("content");
    }
    const Result<std::string_view> found = assetsOf(call).read(view(name), form);
    *content = found ? abiText(*found) : GraftText{};
    return found ? GRAFT_OK : call.errors().fail(found.error());
}

GraftStatus decodeAsset(Call call, GraftText name, GraftId id, void* value) {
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
    const Result<std::string_view> bytes = assetsOf(call).read(view(name), Assets::Form::bytes);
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

GraftStatus refuseAsset(Call call, GraftText name) {
    return call.errors().check(assetsOf(call).refuse(view(name)));
}

GraftStatus assetRevision(Call call, std::uint64_t* revision) {
    if (revision == nullptr) {
        return call.isNull("revision");
    }
    *revision = assetsOf(call).revision();
    return GRAFT_OK;
}

}  // namespace

const GraftAssetsApi& assetsApi() {
    static constexpr GraftAssetsApi api{.structSize = sizeof(GraftAssetsApi),
                                        .read = entry<readAsset<Assets::Form::bytes>>,
                                        .readText = entry<readAsset<Assets::Form::text>>,
                                        .decode = entry<decodeAsset>,
                                        .refuse = entry<refuseAsset>,
                                        .revision = entry<assetRevision>};
    return api;
}

}  // namespace graft::host
