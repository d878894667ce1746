#pragma once

#include "storage/state_kind.hpp"

#include <cstdint>

namespace graft::host {

/// SplitMix64. Its whole state is one number, which is cheap to hash and to save; that of the
/// standard's 64-bit engine is 2,500 bytes.
class Random : public StateKind {
public:
    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;

    void seed(std::uint64_t seed) { state_ = seed; }

    std::uint64_t next() {
        std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
        bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
        bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
        return bits ^ (bits >> 31U);
    }

private:
    std::uint64_t state_ = 0;
};

}  // namespace graft::host
