// The ways to raise an event: the messages and producers extensions.
#include "bridge/datum.hpp"
#include "bridge/entry.hpp"
#include "bridge/world_api.hpp"
#include "persist/by_name.hpp"
#include "schema/abi_struct.hpp"

namespace graft::host {
namespace {

/// Checks a message, and gives the outcome of `post(Letter)`.
template <class Post>
GraftStatus withLetter(Call call, const GraftMessage* message, Post post) {
    const GraftMessage desc = readStruct(message);
    Letter letter{noType, desc.payload, desc.sender, desc.peer};
    if (desc.payload == nullptr && desc.fields != nullptr) {
        if (const GraftStatus status = call.anyType(desc.type, Role::message, letter.type);
            status != GRAFT_OK) {
            return status;
        }
        const Result<Value> fields = valueOf(desc.fields);
        const Result<Payload> made =
            fields ? makePayload(call.storage(), call.storage().catalog().type(letter.type).name,
                                 *fields)
                   : fields.error();
        letter.payload = made ? made->value.data() : nullptr;
        return made ? post(letter) : call.errors().fail(made.error());
    }
    const GraftStatus status = desc.payload != nullptr
                                   ? call.usableType(desc.type, Role::message, letter.type)
                                   : call.isNull("message.payload");
    return status == GRAFT_OK ? post(letter) : status;
}

GraftStatus sendMessage(Call call, GraftActor target, const GraftMessage* message) {
    return withLetter(call, message, [&](const Letter& letter) {
        return call.world().messages().send(target, letter);
    });
}

GraftStatus sendNow(Call call, GraftActor target, const GraftMessage* message) {
    return withLetter(call, message, [&](const Letter& letter) {
        return call.world().messages().sendNow(target, letter);
    });
}

GraftStatus emit(Call call, const GraftMessage* message) {
    return withLetter(call, message,
                      [&](const Letter& letter) { return call.world().messages().emit(letter); });
}

GraftStatus setSubscribed(Call call, GraftActor actor, GraftId id, std::uint32_t subscribed) {
    TypeIndex type = noType;
    const GraftStatus status = call.anyType(id, Role::message, type);
    return status == GRAFT_OK ? call.world().messages().setSubscribed(actor, type, subscribed != 0)
                              : status;
}

GraftStatus startTimer(Call call, GraftActor actor, const GraftMessage* message, double delay,
                       double interval, GraftTimer* timer) {
    GraftTimer unwanted = 0;
    return withLetter(call, message, [&](const Letter& letter) {
        return call.world().timers().start(actor, letter, delay, interval,
                                           timer != nullptr ? *timer : unwanted);
    });
}

GraftStatus cancelTimer(Call call, GraftActor actor, GraftTimer timer) {
    call.world().timers().cancel(actor, timer);
    return GRAFT_OK;
}

GraftStatus touch(Call call, const GraftContact* contact) {
    return contact != nullptr ? call.world().contacts().touch(readStruct(contact))
                              : call.isNull("contact");
}

GraftStatus separate(Call call, const GraftContact* contact) {
    return contact != nullptr ? call.world().contacts().separate(readStruct(contact))
                              : call.isNull("contact");
}

GraftStatus correct(Call call, GraftActor actor, GraftVec3 displacement) {
    return call.world().contacts().correct(actor, displacement);
}

GraftStatus passMarker(Call call, GraftActor actor, GraftText clip, GraftText marker) {
    return call.world().markers().pass(actor, view(clip), view(marker));
}

GraftStatus preview(Call call, std::uint32_t on, GraftId id, const void* settings) {
    TypeIndex type = noType;
    const GraftStatus status =
        settings != nullptr ? call.usableType(id, Role::message, type) : GRAFT_OK;
    return status == GRAFT_OK ? call.world().broadcasts().preview(on != 0, type, settings) : status;
}

GraftStatus unknownQueue(Call call, GraftQueue queue) {
    return call.errors().fail(GRAFT_ERROR_INVALID_ARGUMENT, "there is no queue ", queue);
}

GraftStatus deliver(Call call, GraftQueue queue) {
    switch (queue) {
        case GRAFT_QUEUE_MESSAGES:
            return call.world().messages().deliverPass();
        case GRAFT_QUEUE_CONTACTS:
            return call.world().contacts().deliverReports();
        case GRAFT_QUEUE_ANIMATION:
            return call.world().markers().deliver();
        case GRAFT_QUEUE_PREVIEWS:
            return call.world().broadcasts().deliverPreviews();
        default:
            return unknownQueue(call, queue);
    }
}

GraftStatus clear(Call call, GraftQueue queue) {
    switch (queue) {
        case GRAFT_QUEUE_MESSAGES:
            call.world().messages().clear();
            return GRAFT_OK;
        case GRAFT_QUEUE_CONTACTS:
            call.world().contacts().clear();
            return GRAFT_OK;
        case GRAFT_QUEUE_ANIMATION:
            call.world().markers().clear();
            return GRAFT_OK;
        case GRAFT_QUEUE_PREVIEWS:
            call.world().broadcasts().clearPreviews();
            return GRAFT_OK;
        default:
            return unknownQueue(call, queue);
    }
}

}  // namespace

const GraftMessagesApi& messagesApi() {
    static constexpr GraftMessagesApi api{.structSize = sizeof(GraftMessagesApi),
                                          .send = entry<sendMessage, Access::command>,
                                          .sendNow = entry<sendNow>,
                                          .emit = entry<emit, Access::command>,
                                          .setSubscribed = entry<setSubscribed>,
                                          .startTimer = entry<startTimer>,
                                          .cancelTimer = entry<cancelTimer>};
    return api;
}

const GraftProducersApi& producersApi() {
    static constexpr GraftProducersApi api{.structSize = sizeof(GraftProducersApi),
                                           .touch = entry<touch>,
                                           .separate = entry<separate>,
                                           .correct = entry<correct>,
                                           .passMarker = entry<passMarker>,
                                           .preview = entry<preview>,
                                           .deliver = entry<deliver>,
                                           .clear = entry<clear>};
    return api;
}

}  // namespace graft::host
