// The entries for values by name, and for messages.
#include "objects.hpp"
#include "results.hpp"

using namespace graft;
using namespace graft::c;

namespace {

host::Value readField(GraftHostWorld* world, GraftActor actor, const char* component,
                      const char* path) {
    const WorldUse use(world, Access::read);
    return must(use->get(actor, textOf(component, "component"), optionalTextOf(path, "path")));
}

void writeField(GraftHostWorld* world, GraftActor actor, const char* component, const char* path,
                const host::Value& value) {
    const WorldUse use(world, Access::gameThread);
    must(use->set(actor, textOf(component, "component"), optionalTextOf(path, "path"), value));
}

std::optional<double> numberIn(const host::Value& value) {
    return std::visit(
        []<class Content>([[maybe_unused]] const Content& content) -> std::optional<double> {
            if constexpr (std::is_arithmetic_v<Content>) {
                return static_cast<double>(content);
            } else {
                return std::nullopt;
            }
        },
        value.data());
}

host::Value payloadOf(const char* json) {
    return json != nullptr ? valueOf(json) : host::Value::Object{};
}

}  // namespace

GraftStatus graftWorldGet(GraftHostWorld* world, GraftActor actor, const char* component,
                          const char* path, char** json) {
    return entry(__func__, [&] {
        const TextResult result(json, "json");
        result.giveJson(readField(world, actor, component, path));
    });
}

GraftStatus graftWorldSet(GraftHostWorld* world, GraftActor actor, const char* component,
                          const char* path, const char* json) {
    return entry(__func__, [&] { writeField(world, actor, component, path, valueOf(json)); });
}

GraftStatus graftWorldGetNumber(GraftHostWorld* world, GraftActor actor, const char* component,
                                const char* path, double* number) {
    return entry(__func__, [&] {
        double& result = cleared(number, "number");
        const std::optional<double> found = numberIn(readField(world, actor, component, path));
        if (!found) {
            const std::string_view field = optionalTextOf(path, "path");
            fail(GRAFT_ERROR_BAD_VALUE, component, field.empty() ? "" : ".", field,
                 " is not a number; read it with graftWorldGet");
        }
        result = *found;
    });
}

GraftStatus graftWorldSetNumber(GraftHostWorld* world, GraftActor actor, const char* component,
                                const char* path, double number) {
    return entry(__func__, [&] { writeField(world, actor, component, path, number); });
}

GraftStatus graftWorldGetResource(GraftHostWorld* world, const char* resource, const char* path,
                                  char** json) {
    return entry(__func__, [&] {
        const TextResult result(json, "json");
        const WorldUse use(world, Access::read);
        result.giveJson(
            must(use->getResource(textOf(resource, "resource"), optionalTextOf(path, "path"))));
    });
}

GraftStatus graftWorldSetResource(GraftHostWorld* world, const char* resource, const char* path,
                                  const char* json) {
    return entry(__func__, [&] {
        const WorldUse use(world, Access::gameThread);
        must(use->setResource(textOf(resource, "resource"), optionalTextOf(path, "path"),
                              valueOf(json)));
    });
}

GraftStatus graftWorldSend(GraftHostWorld* world, GraftActor actor, const char* message,
                           const char* json, uint64_t peer) {
    return entry(__func__, [&] {
        const WorldUse use(world, Access::gameThread);
        must(use->send(actor, textOf(message, "message"), payloadOf(json), peer));
    });
}

GraftStatus graftWorldEmit(GraftHostWorld* world, const char* message, const char* json,
                           uint64_t peer) {
    return entry(__func__, [&] {
        const WorldUse use(world, Access::gameThread);
        must(use->emit(textOf(message, "message"), payloadOf(json), peer));
    });
}
