// Runs of values of one type in a snapshot: plain ones as their bytes, others as Values.
#pragma once

#include "persist/bytes.hpp"
#include "persist/conformer.hpp"
#include "persist/save_writer.hpp"

namespace graft::host {

/// What lies between the fields of a plain value, and in the unused bits of a record, depends on
/// the process. A file must not have that, but a checkpoint is quicker with it.
enum class Padding { zeroed, kept };

/// Bytes that one layout of a plain type has in one place, and another in another.
struct Stretch {
    std::uint32_t from;
    std::uint32_t to;
    std::uint32_t size;
};

class ArrayWriter {
public:
    ArrayWriter(SaveWriter& writer, const Type& type, Padding padding);

    void write(std::string& out, const void* first, std::size_t count) const;

private:
    SaveWriter* writer_;
    const Type* type_;
    std::uint32_t storedSize_ = 0;
    std::vector<Stretch> stretches_;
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
