// When values were last handed out for writing.
#pragma once

#include <graft/abi/queries.h>

#include <atomic>
#include <cstdint>

namespace graft::host {

/// The version that a write gets. It moves on only while no address of a component is held, so a
/// write through an address has the version at which that address was handed out.
class WriteVersions {
public:
    const std::uint64_t& now() const { return now_; }
    void advance() { ++now_; }

    /// Makes all earlier moments lie before everything. `era` is higher than any before it, in any
    /// World, so a moment of a World that a restore has replaced is not taken for one of this.
    void beginEra(std::uint64_t era) { now_ = first_ = era << eraShift; }

    /// The lowest version that is a change since `moment`. Zero if all are.
    std::uint64_t since(GraftMoment moment) const {
        return moment >= first_ && moment <= now_ ? moment : 0;
    }

private:
    /// An era then lasts for years of frames.
    static constexpr unsigned eraShift = 38;

    std::uint64_t now_ = 0;
    std::uint64_t first_ = 0;
};

/// The version of a tile's latest write. Several threads may store the same version at once.
class WriteStamp {
public:
    WriteStamp() = default;
    WriteStamp(const WriteStamp& other) noexcept : version_(other.version()) {}
    WriteStamp& operator=(const WriteStamp&) = delete;
    ~WriteStamp() = default;

    std::uint64_t version() const { return version_.load(std::memory_order_relaxed); }
    void set(std::uint64_t version) { version_.store(version, std::memory_order_relaxed); }

private:
    std::atomic<std::uint64_t> version_ = 0;
};

}  // namespace graft::host
