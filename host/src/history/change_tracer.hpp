#pragma once

#include "history/field_reader.hpp"

#include <graft/host/profiler.hpp>

namespace graft::host {

/// Reads a field as each call into a plugin begins and ends, and so finds the call that wrote it.
class ChangeTracer final : public Profiler {
public:
    /// Without `perActor`, a tick hook runs for a whole tile at once, and so has no actor.
    ChangeTracer(FieldReader& field, const Storage& storage, bool perActor)
        : field_(&field), storage_(&storage), perActor_(perActor), value_(read()) {}

    void begin(const Zone& zone) override;
    void end() override;
    bool perActor() const override { return perActor_; }

    /// Call it after each event. It gives the latest change in that event, with no frame. The hook
    /// is empty if no zone was open.
    std::optional<PastChange> takeChange();
    /// Of the latest change: how many zones had begun up to that of its hook.
    std::uint64_t zoneOfChange() const { return zoneOfChange_; }
    /// Raises a breakpoint as that zone begins.
    void breakAt(std::uint64_t zone) { breakAt_ = zone; }
    const Value& value() const { return value_; }

private:
    struct OpenZone {
        PastChange writer{};
        std::uint64_t number = 0;
    };

    /// Where a plain field lies, and the bytes that it had when it was last read.
    struct Bytes {
        GraftActor actor = 0;
        TypeIndex component = noType;
        std::size_t offset = 0;
        std::string content{};
    };

    void look();
    Value read();
    /// Far quicker than `read`. It is false wherever it cannot tell.
    bool hasSameBytes() const;

    FieldReader* field_;
    const Storage* storage_;
    bool perActor_;
    Bytes bytes_;
    Value value_;
    std::vector<OpenZone> open_;
    std::optional<PastChange> change_;
    std::uint64_t zones_ = 0;
    std::uint64_t zoneOfChange_ = 0;
    std::uint64_t breakAt_ = 0;
};

}  // namespace graft::host
