#include "ui/media/sound_file.hpp"

#include <cstdint>

namespace graft::sandbox {
namespace {

std::size_t byteAt(std::string_view file, std::size_t place) {
    return static_cast<unsigned char>(file[place]);
}

bool isWholeWav(std::string_view file) {
    constexpr std::size_t chunkHeader = 8;
    // A program that writes to a pipe cannot go back to fill in the size, and leaves about this.
    constexpr std::size_t unknownSize = 0x7fff0000;
    for (std::size_t place = 12; place + chunkHeader <= file.size();) {
        std::size_t size = 0;
        for (std::size_t i = 0; i < 4; ++i) {
            size |= byteAt(file, place + 4 + i) << (8 * i);
        }
        if (file.substr(place, 4) == "data") {
            return size >= unknownSize || (size != 0 && place + chunkHeader + size <= file.size());
        }
        place += chunkHeader + size + size % 2;
    }
    return false;
}

bool isWholeOgg(std::string_view file) {
    constexpr std::size_t pageHeader = 27;
    constexpr std::size_t lastPage = 4;
    while (file.size() >= pageHeader && file.starts_with("OggS")) {
        const std::size_t segments = byteAt(file, pageHeader - 1);
        std::size_t size = pageHeader + segments;
        for (const char length : file.substr(pageHeader, segments)) {
            size += static_cast<unsigned char>(length);
        }
        if (size > file.size() || (byteAt(file, 5) & lastPage) != 0) {
            return size <= file.size();
        }
        file.remove_prefix(size);
    }
    return false;
}

}  // namespace

host::Status checkSoundFile(std::string_view file) {
    const bool isWav = file.starts_with("RIFF");
    if (!isWav && !file.starts_with("OggS")) {
        return host::Error{GRAFT_ERROR_INVALID_ARGUMENT,
                           file.empty() ? "the file is empty" : "it is no WAV or Ogg file"};
    }
    return (isWav ? isWholeWav(file) : isWholeOgg(file))
               ? host::Status()
               : host::Error{GRAFT_ERROR_INVALID_ARGUMENT, "the file is cut short"};
}

}  // namespace graft::sandbox
