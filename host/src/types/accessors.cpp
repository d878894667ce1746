#include "types/accessors.hpp"

#include "base/text.hpp"

namespace graft::host {
namespace {

Error codecFailed(const Type& codec, const char* half) {
    return failure(GRAFT_ERROR_BAD_VALUE, "Codec::", half, lastFailureOf(codec));
}

}  // namespace

Result<Instance> encodeWithCodec(const Type& codec, const void* value) {
    Result<Instance> encoded = Instance::make(codec.element);
    void* const target = encoded ? encoded->data() : nullptr;
    if (encoded &&
        !callOwner(codec, "Codec::encode", [&] { return codec.container.encode(target, value); })) {
        return codecFailed(codec, "encode");
    }
    return encoded;
}

Status decodeWithCodec(const Type& codec, void* target, const Instance& encoded) {
    const void* const source = encoded.data();
    return callOwner(codec, "Codec::decode", [&] { return codec.container.decode(target, source); })
               ? Status()
               : codecFailed(codec, "decode");
}

}  // namespace graft::host
