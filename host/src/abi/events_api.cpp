// The ways to raise an event: the messages and producers extensions.
#include "abi/call_entry.hpp"
#include "abi/datum.hpp"
#include "types/abi_struct.hpp"
#include "world/by_name.hpp"

namespace graft::host {
namespace {

/// Checks a message, and gives the outcome of `post(MessageView)`.
template <class Post>
GraftStatus withMessage(Call call, WritesByName& byName, const GraftMessage* message, Post post,
                        std::size_t bytesBeside = Messages::bytesOfMessage) {
    const GraftMessage desc = readStruct(message);
    MessageView checked{noType, desc.payload, desc.sender, desc.peer};
    if (desc.payload == nullptr && desc.fields != nullptr) {
        if (const GraftStatus status = call.anyType(desc.type, Role::message, checked.type);
            status != GRAFT_OK) {
            return status;
        }
        const Result<Value> fields = valueOf(desc.fields);
        const Result<Payload> made =
            fields ? makePayload(call.storage(), call.storage().catalog().type(checked.type).name,
                                 *fields)
                   : fields.error();
        if (!made) {
            return call.errors().fail(made.error());
        }
        checked.payload = made->value.data();
        const GraftStatus status = post(checked);
        byName.noteKept(*made, bytesBeside);
        return status;
    }
    const GraftStatus status = desc.payload != nullptr
                                   ? call.usableType(desc.type, Role::message, checked.type)
                                   : call.isNull("message.payload");
    return status == GRAFT_OK ? post(checked) : status;
}

template <auto method>
GraftStatus sendBy(Call call, Messages& messages, WritesByName& byName, GraftActor target,
                   const GraftMessage* message) {
    return withMessage(call, byName, message, [&](const MessageView& checked) {
        return (messages.*method)(target, checked);
    });
}

GraftStatus emit(Call call, Messages& messages, WritesByName& byName, const GraftMessage* message) {
    return withMessage(call, byName, message,
                       [&](const MessageView& checked) { return messages.emit(checked); });
}

GraftStatus setSubscribed(Call call, Messages& messages, GraftActor actor, GraftId id,
                          std::uint32_t subscribed) {
    TypeIndex type = noType;
    const GraftStatus status = call.anyType(id, Role::message, type);
    return status == GRAFT_OK ? messages.setSubscribed(actor, type, subscribed != 0) : status;
}

GraftStatus startTimer(Call call, Timers& timers, WritesByName& byName, GraftActor actor,
                       const GraftMessage* message, double delay, double interval,
                       GraftTimer* timer) {
    GraftTimer unwanted = 0;
    const auto start = [&](const MessageView& checked) {
        return timers.start(actor, checked, delay, interval, timer != nullptr ? *timer : unwanted);
    };
    return withMessage(call, byName, message, start, Timers::bytesOfTimer);
}

template <auto method>
GraftStatus reportContact(Call call, Contacts& contacts, const GraftContact* contact) {
    return contact != nullptr ? (contacts.*method)(readStruct(contact)) : call.isNull("contact");
}

GraftStatus preview(Call call, Broadcasts& broadcasts, std::uint32_t on, GraftId id,
                    const void* settings) {
    TypeIndex type = noType;
    const GraftStatus status =
        settings != nullptr ? call.usableType(id, Role::message, type) : GRAFT_OK;
    return status == GRAFT_OK ? broadcasts.preview(on != 0, type, settings) : status;
}

GraftStatus unknownQueue(Call call, GraftQueue queue) {
    return call.errors().fail(GRAFT_ERROR_INVALID_ARGUMENT, "there is no queue ", queue);
}

GraftStatus deliver(Call call, Messages& messages, Contacts& contacts, Markers& markers,
                    Broadcasts& broadcasts, GraftQueue queue) {
    switch (queue) {
        case GRAFT_QUEUE_MESSAGES:
            return messages.deliverPass();
        case GRAFT_QUEUE_CONTACTS:
            return contacts.deliverReports();
        case GRAFT_QUEUE_ANIMATION:
            return markers.deliver();
        case GRAFT_QUEUE_PREVIEWS:
            return broadcasts.deliverPreviews();
        default:
            return unknownQueue(call, queue);
    }
}

GraftStatus clear(Call call, Messages& messages, Contacts& contacts, Markers& markers,
                  Broadcasts& broadcasts, GraftQueue queue) {
    switch (queue) {
        case GRAFT_QUEUE_MESSAGES:
            messages.clear();
            return GRAFT_OK;
        case GRAFT_QUEUE_CONTACTS:
            contacts.clear();
            return GRAFT_OK;
        case GRAFT_QUEUE_ANIMATION:
            markers.clear();
            return GRAFT_OK;
        case GRAFT_QUEUE_PREVIEWS:
            broadcasts.clearPreviews();
            return GRAFT_OK;
        default:
            return unknownQueue(call, queue);
    }
}

}  // namespace

constexpr CallTable<GraftMessagesApi> messagesTable({
    {"messages.send",
     entry<&GraftMessagesApi::send, sendBy<&Messages::send>, Access::command, Recorded::yes>},
    {"messages.sendNow", entry<&GraftMessagesApi::sendNow, sendBy<&Messages::sendNow>,
                               Access::gameThread, Recorded::yes>},
    {"messages.emit", entry<&GraftMessagesApi::emit, emit, Access::command, Recorded::yes>},
    {"messages.setSubscribed",
     entry<&GraftMessagesApi::setSubscribed, setSubscribed, Access::gameThread, Recorded::yes>},
    {"messages.startTimer",
     entry<&GraftMessagesApi::startTimer, startTimer, Access::gameThread, Recorded::yes>},
    {"messages.cancelTimer",
     entry<&GraftMessagesApi::cancelTimer, &Timers::cancel, Access::gameThread, Recorded::yes>},
});

constexpr CallTable<GraftProducersApi> producersTable({
    {"producers.touch", entry<&GraftProducersApi::touch, reportContact<&Contacts::touch>,
                              Access::gameThread, Recorded::yes>},
    {"producers.separate", entry<&GraftProducersApi::separate, reportContact<&Contacts::separate>,
                                 Access::gameThread, Recorded::yes>},
    {"producers.correct",
     entry<&GraftProducersApi::correct, &Contacts::correct, Access::gameThread, Recorded::yes>},
    {"producers.passMarker",
     entry<&GraftProducersApi::passMarker, &Markers::pass, Access::gameThread, Recorded::yes>},
    {"producers.preview",
     entry<&GraftProducersApi::preview, preview, Access::gameThread, Recorded::yes>},
    {"producers.deliver",
     entry<&GraftProducersApi::deliver, deliver, Access::gameThread, Recorded::yes>},
    {"producers.clear", entry<&GraftProducersApi::clear, clear, Access::gameThread, Recorded::yes>},
});

}  // namespace graft::host
