// The numbers are those of the DWARF standard, in its section on line number information.
#include "os/windows/dwarf_lines.hpp"

#include <algorithm>
#include <vector>

namespace graft::host {
namespace {

/// Beyond its end it gives zeros.
class DwarfReader {
public:
    explicit DwarfReader(std::string_view bytes) : rest_(bytes) {}

    bool isDone() const { return rest_.empty(); }

    std::string_view bytes(std::uint64_t size) {
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    std::uint64_t fixed(std::size_t size) {
        std::uint64_t number = 0;
        bytes(size).copy(reinterpret_cast<char*>(&number), sizeof(number));
        return number;
    }

    /// LEB128. A negative number comes as its two's complement.
    std::uint64_t variable(bool isSigned = false) {
        std::uint64_t number = 0;
        for (unsigned shift = 0; shift < 63; shift += 7) {
            const std::uint64_t byte = fixed(1);
            number |= (byte & 0x7FU) << shift;
            if (byte < 0x80) {
                return isSigned && byte >= 0x40 ? number | ~std::uint64_t{0} << (shift + 7)
                                                : number;
            }
        }
        return number;
    }

    std::string_view text() {
        const std::string_view taken = bytes(rest_.find('\0'));
        bytes(1);
        return taken;
    }

private:
    std::string_view rest_;
};

struct NamedFile {
    std::string_view name;
    std::uint64_t folder = 0;
};

/// A text or a number, whichever `form` stands for.
std::pair<std::string_view, std::uint64_t> readForm(DwarfReader& header, std::uint64_t form,
                                                    std::string_view strings) {
    enum Form : std::uint64_t { data2 = 5, string = 8, data1 = 11, data16 = 30, lineString = 31 };
    std::string_view text;
    std::uint64_t number = 0;
    if (form == string) {
        text = header.text();
    } else if (form == lineString) {
        text = ImageBytes(strings).textAt(header.fixed(4));
    } else if (form == data1 || form == data2) {
        number = header.fixed(form == data1 ? 1 : 2);
    } else {
        number = form == data16 ? header.fixed(16) : header.variable();
    }
    return {text, number};
}

/// A list of folders or of files, as version 5 has it.
std::vector<NamedFile> readDescribedList(DwarfReader& header, std::string_view strings) {
    enum Content : std::uint64_t { path = 1, folderIndex = 2 };
    std::vector<std::pair<std::uint64_t, std::uint64_t>> format(header.fixed(1));
    for (auto& [content, form] : format) {
        content = header.variable();
        form = header.variable();
    }
    std::vector<NamedFile> list;
    for (std::uint64_t left = header.variable(); left != 0 && !format.empty() && !header.isDone();
         --left) {
        NamedFile& entry = list.emplace_back();
        for (const auto& [content, form] : format) {
            const auto [text, number] = readForm(header, form, strings);
            entry.name = content == path ? text : entry.name;
            entry.folder = content == folderIndex ? number : entry.folder;
        }
    }
    return list;
}

/// A list of folders or of files, as earlier versions have it. They count from 1.
std::vector<NamedFile> readPlainList(DwarfReader& header, bool ofFiles) {
    std::vector<NamedFile> list(1);
    for (std::string_view name = header.text(); !name.empty(); name = header.text()) {
        list.push_back({name, ofFiles ? header.variable() : 0});
        for (int timeAndSize = 0; ofFiles && timeAndSize < 2; ++timeAndSize) {
            header.variable();
        }
    }
    return list;
}

/// The table of one compiled source. It is a program, whose run gives rows of addresses and lines.
class LineTable {
public:
    explicit LineTable(std::string_view bytes) : program_(bytes), version_(program_.fixed(2)) {
        program_.bytes(version_ >= 5 ? 2 : 0);
        names_ = DwarfReader(program_.bytes(program_.fixed(4)));
        names_.bytes(version_ >= 4 ? 3 : 2);            // They do not matter on x86-64.
        lineBase_ = (names_.fixed(1) ^ 0x80U) - 0x80U;  // It is signed.
        lineRange_ = std::max<std::uint64_t>(names_.fixed(1), 1);
        argumentCounts_ = names_.bytes(names_.fixed(1) - 1);
    }

    /// Call it only once.
    std::optional<SourcePlace> find(std::uint64_t address, std::string_view strings) {
        for (Row last; !program_.isDone();) {
            if (!step()) {
                continue;
            }
            // The code that the linker has dropped is at zero.
            if (last.address != 0 && last.address <= address && address < row_.address) {
                return SourcePlace{nameOf(last.file, strings), static_cast<unsigned>(last.line)};
            }
            row_ = row_.endsSequence ? Row() : row_;
            last = row_;
        }
        return std::nullopt;
    }

private:
    struct Row {
        std::uint64_t address = 0;
        std::uint64_t file = 1;
        std::uint64_t line = 1;
        bool endsSequence = false;
    };

    /// Whether the instruction has completed a row.
    bool step() {
        enum Code : std::uint64_t {
            extended,
            copy,
            advance,
            advanceLine,
            setFile,
            advanceMost = 8,
            advanceFixed
        };
        const std::uint64_t firstSpecial = argumentCounts_.size() + 1;
        const std::uint64_t code = program_.fixed(1);
        if (code >= firstSpecial) {
            row_.address += (code - firstSpecial) / lineRange_;
            row_.line += lineBase_ + (code - firstSpecial) % lineRange_;
            return true;
        }
        switch (code) {
            case extended:
                return stepExtended(DwarfReader(program_.bytes(program_.variable())));
            case advance:
                row_.address += program_.variable();
                break;
            case advanceLine:
                row_.line += program_.variable(true);
                break;
            case setFile:
                row_.file = program_.variable();
                break;
            case advanceMost:
                row_.address += (255 - firstSpecial) / lineRange_;
                break;
            case advanceFixed:
                row_.address += program_.fixed(2);
                break;
            default:
                for (char left = argumentCounts_[code - 1]; left > 0; --left) {
                    program_.variable();
                }
        }
        return code == copy;
    }

    bool stepExtended(DwarfReader instruction) {
        enum Code : std::uint64_t { endSequence = 1, setAddress };
        const std::uint64_t code = instruction.fixed(1);
        row_.address = code == setAddress ? instruction.fixed(8) : row_.address;
        row_.endsSequence = code == endSequence;
        return row_.endsSequence;
    }

    std::string nameOf(std::uint64_t index, std::string_view strings) {
        const auto folders =
            version_ >= 5 ? readDescribedList(names_, strings) : readPlainList(names_, false);
        const auto files =
            version_ >= 5 ? readDescribedList(names_, strings) : readPlainList(names_, true);
        if (index >= files.size()) {
            return {};
        }
        const NamedFile& file = files[index];
        const std::string_view folder =
            file.folder < folders.size() ? folders[file.folder].name : "";
        return utf8Of((pathFromUtf8(folder) / pathFromUtf8(file.name)).generic_wstring());
    }

    DwarfReader program_;
    std::uint64_t version_;
    DwarfReader names_{{}};
    std::uint64_t lineBase_ = 0;
    std::uint64_t lineRange_ = 1;
    std::string_view argumentCounts_;
    Row row_;
};

}  // namespace

std::optional<SourcePlace> placeByDwarf(const PeFile& image, std::uint64_t address) {
    std::optional<SourcePlace> place;
    for (DwarfReader tables(image.section(".debug_line")); !place && !tables.isDone();) {
        place = LineTable(tables.bytes(tables.fixed(4)))
                    .find(image.headers().OptionalHeader.ImageBase + address,
                          image.section(".debug_line_str"));
    }
    return place;
}

}  // namespace graft::host
