#include "cli/printing.hpp"

#include "system/program.hpp"

#include <algorithm>
#include <iostream>
#include <sstream>

namespace graft::sandbox {
namespace {

class ReservedOutputBuffer final : public std::stringbuf {
    int sync() override {
        const bool written = writeReservedOutput(view());
        str({});
        return written ? 0 : -1;
    }
};

}  // namespace

void beginDataOutput() {
    reserveStandardOutput();
    std::cout << std::unitbuf;  // In case a plugin turns off `sync_with_stdio`.
}

std::ostream& dataOutput() {
    static ReservedOutputBuffer buffer;
    static std::ostream stream(&buffer);
    return stream;
}

void printLine(std::string_view label, std::string text) {
    std::replace_if(
        text.begin(), text.end(), [](unsigned char byte) { return byte < ' ' || byte == 0x7f; },
        '?');
    dataOutput() << label << text << std::endl;
}

}  // namespace graft::sandbox
