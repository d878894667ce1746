// Runs of values of one type in a snapshot: plain ones as their bytes, others as Values.
#pragma once

#include "save/save_writer.hpp"
#include "types/plain_copy.hpp"
#include "value/bytes.hpp"

namespace graft::host {

/// It writes zeros between the fields of a plain value, where memory may hold anything.
class ArrayWriter {
public:
    ArrayWriter(SaveWriter& writer, const Type& type);

    void write(std::string& out, const void* first, std::size_t count) const;

private:
    SaveWriter* writer_;
    const Type* type_;
    std::uint32_t storedSize_ = 0;
    std::vector<CopyRange> ranges_;
    bool copiesWhole_ = false;
};

class ArrayReader {
public:
    /// For a type that came with the save.
    explicit ArrayReader(const Prototype& prototype);

    /// The next value, which lasts until the next call. It need not be aligned.
    Result<const void*> read(ByteReader& bytes);

private:
    const Type* type_;
    std::vector<std::uint32_t> booleans_;
    /// A snapshot leaves no field out.
    std::size_t spareValues_ = 0;
    Value latest_;
};

}  // namespace graft::host
