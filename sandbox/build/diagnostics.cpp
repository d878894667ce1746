#include "diagnostics.hpp"

#include "console/console_line.hpp"

#include <algorithm>
#include <optional>

namespace graft::sandbox {
namespace {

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
std::optional<Diagnostic> errorInMicrosoftForm(std::string_view line) {
    for (const std::string_view mark : {"): error", "): fatal error"}) {
        const std::size_t at = line.find(mark);
        const std::size_t open = line.substr(0, at).rfind('(');
        if (at == std::string_view::npos || open == std::string_view::npos) {
            continue;
        }
        const std::string_view numbers = line.substr(open + 1, at - open - 1);
        if (const auto number = parseCount(numbers.substr(0, numbers.find(',')))) {
            const std::string_view message = line.substr(at + mark.size());
            return Diagnostic{
                .file = std::string(line.substr(0, open)),
                .line = static_cast<unsigned>(*number),
                .message = std::string(trimmed(message.substr(message.starts_with(':') ? 1 : 0)))};
        }
    }
    return std::nullopt;
}

std::optional<Diagnostic> errorOn(std::string_view line, std::string_view nextLine) {
    if (std::optional<Diagnostic> error = errorInMicrosoftForm(line)) {
        return error;
    }
    for (const std::string_view mark : {": error: ", ": fatal error: "}) {
        if (const std::size_t at = line.find(mark); at != std::string_view::npos) {
            return diagnosticAt(line.substr(0, at), line.substr(at + mark.size()));
        }
    }
    if (const std::size_t at = line.find(": undefined reference"); at != std::string_view::npos) {
        // The linker may put its own name first.
        const std::size_t name = line.substr(0, at).rfind(": ");
        const std::size_t start = name != std::string_view::npos ? name + 2 : 0;
        return diagnosticAt(line.substr(start, at - start), line.substr(at + 1));
    }
    if (constexpr std::string_view cmake = "CMake Error at "; line.starts_with(cmake)) {
        line = line.substr(cmake.size(), line.size() - cmake.size() - 1);
        return diagnosticAt(line.substr(0, line.rfind(" (")), nextLine);
    }
    return std::nullopt;
}

std::string_view takeLine(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    return line;
}

}  // namespace

std::string Diagnostic::text() const {
    return file.empty() ? message : file + ":" + std::to_string(line) + ": " + message;
}

std::vector<Diagnostic> errorsIn(std::string_view output) {
    constexpr std::size_t mostErrors = 50;
    std::vector<Diagnostic> errors;
    std::string_view last;
    while (!output.empty() && errors.size() < mostErrors) {
        const std::string_view line = takeLine(output);
        last = trimmed(line).empty() ? last : line;
        // An indented line quotes source, which may hold anything.
        const std::optional<Diagnostic> error =
            line.starts_with(' ') ? std::nullopt
                                  : errorOn(line, output.substr(0, output.find('\n')));
        if (error && std::ranges::find(errors, error->text(), &Diagnostic::text) == errors.end()) {
            errors.push_back(*error);
        }
    }
    if (errors.empty() && !last.empty()) {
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

}  // namespace graft::sandbox
