#include "build/diagnostics.hpp"

#include <graft/tools/command.hpp>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <span>

namespace graft::tools {
namespace {

using Lines = std::span<const std::string_view>;

bool hasAny(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(
        parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

/// From "file:line" or "file:line:column".
Diagnostic diagnosticAt(std::string_view place, std::string_view message) {
    Diagnostic found{.message = std::string(trimmed(message))};
    for (int numbers = 0; numbers < 2; ++numbers) {
        const std::size_t colon = place.rfind(':');
        const auto number =
            colon != std::string_view::npos ? parseCount(place.substr(colon + 1)) : std::nullopt;
        if (number) {
            found.line = static_cast<unsigned>(*number);
            place = place.substr(0, colon);
        }
    }
    if (found.line == 0) {
        found.message = std::string(place) + ": " + found.message;
    } else {
        found.file = place;
    }
    return found;
}

/// MSVC and clang-cl write "file(line,column): error C2065: message".
std::optional<Diagnostic> inMicrosoftForm(std::string_view line, std::string_view mark) {
    const std::size_t at = line.find(mark);
    const std::size_t open = line.substr(0, at).rfind('(');
    if (at == std::string_view::npos || open == std::string_view::npos) {
        return std::nullopt;
    }
    const std::string_view numbers = line.substr(open + 1, at - open - 1);
    const auto number = parseCount(numbers.substr(0, numbers.find(',')));
    if (!number) {
        return std::nullopt;
    }
    const std::string_view message = line.substr(at + mark.size());
    return Diagnostic{
        .file = std::string(line.substr(0, open)),
        .line = static_cast<unsigned>(*number),
        .message = std::string(trimmed(message.substr(message.starts_with(':') ? 1 : 0)))};
}

/// From "place", a mark, and "message".
std::optional<Diagnostic> inPlainForm(std::string_view line, std::string_view mark) {
    const std::size_t at = line.find(mark);
    if (at == std::string_view::npos) {
        return std::nullopt;
    }
    // The code in rustc's "error[E0308]" stays whole.
    return diagnosticAt(line.substr(0, at),
                        line.substr(at + mark.size() - (mark.ends_with('[') ? 1 : 0)));
}

/// GNU ld's errors lack the word "error".
std::optional<Diagnostic> errorOfLd(std::string_view line) {
    for (const std::string_view mark : {": undefined reference", ": multiple definition"}) {
        if (const std::size_t at = line.find(mark); at != std::string_view::npos) {
            // The names of the linker and of the object file may come first.
            std::string_view place = line.substr(0, at);
            for (const std::string_view end : {": ", ".o:", ".obj:", ".o):", ".obj):"}) {
                const std::size_t found = place.rfind(end);
                if (found != std::string_view::npos && place.substr(found + end.size(), 1) != "(") {
                    place.remove_prefix(found + end.size());
                }
            }
            // A newer ld puts the section after the line: "a.c:3:(.text+0x15)".
            const Diagnostic found =
                diagnosticAt(place.substr(0, place.rfind(":(")), line.substr(at + 1));
            return found.line != 0 ? found : diagnosticAt(place, line.substr(at + 1));
        }
    }
    const std::size_t colon = line.find(": ");
    std::string_view program = line.substr(0, colon);
    program.remove_prefix(program.find_last_of("/\\-") + 1);
    if (colon == std::string_view::npos || (program != "ld" && !program.starts_with("ld.")) ||
        hasAny(line,
               {"warning: ", "note: ", "NOTE: ", ": in function ", "skipping incompatible"})) {
        return std::nullopt;
    }
    return diagnosticAt(program, line.substr(colon + 1));
}

/// lld lists places below, such as ">>> referenced by a.c:3 (/src/a.c:3)".
void takePlaceFromLld(Diagnostic& error, Lines below) {
    bool isFirst = true;
    for (; !below.empty() && trimmed(below[0]).starts_with(">>>"); below = below.subspan(1)) {
        const std::string_view line = trimmed(below[0]);
        for (const std::string_view mark : {">>> referenced by ", ">>> defined at "}) {
            if (!line.starts_with(mark)) {
                continue;
            }
            std::string_view place = line.substr(mark.size());
            if (const std::size_t open = place.find(" (");
                open != std::string_view::npos && place.ends_with(')')) {
                place = place.substr(open + 2, place.size() - open - 3);
            }
            const Diagnostic found = diagnosticAt(place, "");
            if (error.line == 0 && found.line != 0) {
                error.file = found.file;
                error.line = found.line;
            } else if (isFirst || mark.ends_with("at ")) {
                error.message.append("; ").append(mark.substr(4)).append(place);
            }
            isFirst = false;
        }
    }
}

/// rustc and cargo write "error[E0308]: message", and " --> file:line:column" below.
std::optional<Diagnostic> errorOfRust(std::string_view line, std::string_view next) {
    if ((!line.starts_with("error: ") && !line.starts_with("error[")) ||
        hasAny(line, {"error: aborting due to ", "error: could not compile "})) {
        return std::nullopt;
    }
    const std::string_view message = line.substr(line.starts_with("error:") ? 6 : 5);
    next = trimmed(next);
    return next.starts_with("--> ") ? diagnosticAt(next.substr(4), message)
                                    : Diagnostic{.message = std::string(trimmed(message))};
}

std::optional<Diagnostic> errorOn(std::string_view line, Lines below) {
    const std::string_view next = below.empty() ? "" : below[0];
    if (std::optional<Diagnostic> error = errorOfRust(line, next)) {
        return error;
    }
    for (const std::string_view mark : {"): error", "): fatal error"}) {
        if (std::optional<Diagnostic> error = inMicrosoftForm(line, mark)) {
            return error;
        }
    }
    // The last three marks come from Microsoft's tools, when they have no line to name.
    for (const std::string_view mark : {": error: ", ": fatal error: ", ": error[", " : error ",
                                        " : fatal error ", " : Command line error "}) {
        if (std::optional<Diagnostic> error = inPlainForm(line, mark)) {
            takePlaceFromLld(*error, below);
            return error;
        }
    }
    if (constexpr std::string_view cmake = "CMake Error at "; line.starts_with(cmake)) {
        line = line.substr(cmake.size(), line.size() - cmake.size() - 1);
        return diagnosticAt(line.substr(0, line.rfind(" (")), next);
    }
    return line.starts_with("CMake Error: ") ? Diagnostic{.message = std::string(line)}
                                             : errorOfLd(line);
}

/// A header of the SDK or of the system. An error there is in how the user's code uses it.
bool isLibraryHeader(std::string file) {
    std::ranges::replace(file, '\\', '/');
    return file.starts_with("/usr/include/") ||
           hasAny(file, {"include/graft/", "include/c++/", "/VC/Tools/MSVC/"});
}

bool isUsersPlace(const std::optional<Diagnostic>& place) {
    return place && place->line != 0 && !isLibraryHeader(place->file);
}

/// clang and MSVC list what led to an error as notes below it, as g++ does for macros.
std::optional<Diagnostic> usersPlaceInNotes(Lines below) {
    for (const std::string_view line : below) {
        if (hasAny(line, {": error", ": fatal error", ": warning"})) {
            break;
        }
        std::optional<Diagnostic> note = inMicrosoftForm(line, "): note");
        if (note = note ? note : inPlainForm(line, ": note: "); isUsersPlace(note)) {
            return note;
        }
    }
    return std::nullopt;
}

/// Quoted source may hold anything. g++ indents it, rustc numbers it, and clang puts a caret below.
bool quotesSource(std::string_view line, Lines below) {
    const std::size_t afterNumber = line.find_first_not_of("0123456789");
    return line.starts_with(' ') || line.starts_with('\t') ||
           (afterNumber != std::string_view::npos && line.substr(afterNumber).starts_with(" |")) ||
           (!below.empty() && hasAny(below[0], {"^"}) &&
            below[0].find_first_not_of(" ^~") == std::string_view::npos);
}

/// Finds errors line by line, and remembers what the lines before them said.
class ErrorReader {
public:
    std::optional<Diagnostic> read(std::string_view line, Lines below) {
        // rustc indents what the linker has printed.
        isInRustLink_ = line.starts_with("error: linking with ") ||
                        (isInRustLink_ && (line.empty() || line.starts_with(' ')));
        if (isInRustLink_) {
            constexpr std::string_view note = "= note: ";
            line = trimmed(line);
            line.remove_prefix(line.starts_with(note) ? note.size() : 0);
        }
        if (quotesSource(line, below)) {
            return std::nullopt;
        }
        std::optional<Diagnostic> error = errorOn(line, below);
        if (!error) {
            followInstantiation(line);
        } else if (isLibraryHeader(error->file)) {
            if (const auto place = requiredFrom_ ? requiredFrom_ : usersPlaceInNotes(below)) {
                const std::string header = error->file.substr(error->file.find_last_of("/\\") + 1);
                error->message += " (in " + header + ":" + std::to_string(error->line) + ")";
                error->file = place->file;
                error->line = place->line;
            }
        }
        return error;
    }

private:
    /// g++ lists what led to a template above its errors, the nearest first.
    void followInstantiation(std::string_view line) {
        if (hasAny(line, {": In ", ": At "}) || line.starts_with("In file included from ")) {
            requiredFrom_.reset();
        } else if (const auto place = inPlainForm(line, ":   ");
                   !requiredFrom_ && isUsersPlace(place)) {
            requiredFrom_ = place;
        }
    }

    std::optional<Diagnostic> requiredFrom_;
    bool isInRustLink_ = false;
};

/// The last line that says more than that a build tool has stopped.
std::string_view lastInformativeLine(Lines lines) {
    std::string_view last;
    std::string_view informative;
    for (const std::string_view line : lines) {
        if (!trimmed(line).empty()) {
            last = line;
            informative = hasAny(line, {": *** [", ": *** Waiting for ", ": Leaving directory ",
                                        "ninja: build stopped"})
                              ? informative
                              : line;
        }
    }
    return informative.empty() ? last : informative;
}

}  // namespace

std::vector<std::string_view> linesOf(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
    }
    return lines;
}

std::string Diagnostic::text() const {
    return file.empty() ? message : file + ":" + std::to_string(line) + ": " + message;
}

std::vector<Diagnostic> errorsIn(std::string_view output) {
    constexpr std::size_t mostErrors = 50;
    std::vector<Diagnostic> errors;
    const std::vector<std::string_view> lines = linesOf(output);
    ErrorReader reader;
    for (std::size_t at = 0; at < lines.size() && errors.size() < mostErrors; ++at) {
        const std::optional<Diagnostic> error =
            reader.read(lines[at], Lines(lines).subspan(at + 1));
        if (error && std::ranges::find(errors, error->text(), &Diagnostic::text) == errors.end()) {
            errors.push_back(*error);
        }
    }
    if (const std::string_view last = lastInformativeLine(lines); errors.empty() && !last.empty()) {
        errors.push_back({.message = std::string(last)});
    }
    return errors;
}

std::string withoutColours(std::string_view output) {
    std::string plain;
    for (std::size_t at = output.find("\x1b["); at != std::string_view::npos;
         at = output.find("\x1b[")) {
        plain += output.substr(0, at);
        const std::size_t last = output.find_first_not_of("0123456789;", at + 2);
        output.remove_prefix(last != std::string_view::npos ? last + 1 : output.size());
    }
    return plain += output;
}

}  // namespace graft::tools
