#pragma once
#include <graft/hide_macros.h>

#include <graft/host/result.hpp>

#include <string>
#include <string_view>

namespace graft::host {

/// Keeps the saves that gameplay asks for, where they are no files in a folder: in a console's
/// storage, say. It is called on the game thread, between frames. A slot's name has from 1 to 64 of
/// the characters a-z, 0-9, "-" and "_".
class SaveSlots {
public:
    SaveSlots() = default;
    SaveSlots(const SaveSlots&) = delete;
    SaveSlots& operator=(const SaveSlots&) = delete;
    virtual ~SaveSlots() = default;

    virtual bool has(std::string_view slot) = 0;
    /// For a slot that it has.
    virtual Result<std::string> read(std::string_view slot) = 0;
    /// If it fails, the slot has to stay as it was.
    virtual Status write(std::string_view slot, std::string_view bytes) = 0;
};

}  // namespace graft::host

#include <graft/restore_macros.h>
