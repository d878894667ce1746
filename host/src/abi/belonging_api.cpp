#include "abi/call_entry.hpp"

#include <algorithm>

namespace graft::host {
namespace {

/// Answers with `read()`, if the actor can still be read.
template <class Content, class Read>
GraftStatus answerAbout(Call call, GraftActor actor, std::string_view argument, Content* target,
                        Read read) {
    return call.storage().actors().find(actor) != nullptr
               ? call.answer(argument, target, read())
               : call.errors().fail(GRAFT_ERROR_STALE_HANDLE);
}

GraftStatus actorLayer(Call call, GraftActor actor, GraftText* layer) {
    return answerAbout(call, actor, "layer", layer, [&] {
        return abiText(call.storage().layers()[call.storage().actors()[actor].layer].name);
    });
}

GraftStatus actorScene(Call call, Belonging& belonging, GraftActor actor, GraftText* scene) {
    return answerAbout(call, actor, "scene", scene, [&] {
        const Scenes::Scene* const found = belonging.sceneOf(actor);
        return found != nullptr ? abiText(found->name) : GraftText{};
    });
}

GraftStatus actorPeer(Call call, Peers& peers, GraftActor actor, std::uint64_t* peer) {
    return answerAbout(call, actor, "peer", peer, [&] { return peers.of(actor); });
}

GraftStatus listPeers(Call call, Peers& peers, const std::uint64_t** first, std::size_t* count) {
    const GraftStatus status = call.answer("peers", first, peers.all().data());
    return status == GRAFT_OK ? call.answer("count", count, peers.all().size()) : status;
}

GraftStatus actorParent(Call call, GraftActor actor, GraftActor* parent) {
    return answerAbout(call, actor, "parent", parent,
                       [&] { return parentOf(call.storage(), actor); });
}

GraftStatus actorChildren(Call call, ChildIndex& index, GraftActor actor, GraftActor* children,
                          std::size_t room, std::size_t* count) {
    if (children == nullptr && room != 0) {
        return call.isNull("children");
    }
    return answerAbout(call, actor, "count", count, [&] {
        const std::vector<GraftActor> found = index.childrenOf(actor);
        std::copy_n(found.begin(), std::min(room, found.size()), children);
        return found.size();
    });
}

}  // namespace

constexpr CallTable<GraftBelongingApi> belongingTable({
    {"belonging.setName",
     entry<&GraftBelongingApi::setName, &Belonging::setName, Access::command, Recorded::yes>},
    {"belonging.layer", entry<&GraftBelongingApi::layer, actorLayer, Access::read, Recorded::no>},
    {"belonging.setLayer",
     entry<&GraftBelongingApi::setLayer, &Belonging::setLayer, Access::command, Recorded::yes>},
    {"belonging.scene",
     entry<&GraftBelongingApi::scene, actorScene, Access::gameThread, Recorded::no>},
    {"belonging.leaveScene",
     entry<&GraftBelongingApi::leaveScene, &Belonging::leaveScene, Access::command, Recorded::yes>},
    {"belonging.peer", entry<&GraftBelongingApi::peer, actorPeer, Access::shared, Recorded::no>},
    {"belonging.setPeer",
     entry<&GraftBelongingApi::setPeer, &Belonging::setPeer, Access::command, Recorded::yes>},
    {"belonging.peers", entry<&GraftBelongingApi::peers, listPeers, Access::shared, Recorded::no>},
    {"belonging.parent",
     entry<&GraftBelongingApi::parent, actorParent, Access::read, Recorded::no>},
    {"belonging.children",
     entry<&GraftBelongingApi::children, actorChildren, Access::gameThread, Recorded::no>},
});

}  // namespace graft::host
