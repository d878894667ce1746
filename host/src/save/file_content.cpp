#include "save/file_content.hpp"

#include "base/unicode.hpp"
#include "os/files.hpp"
#include "os/overwrite.hpp"
#include "save/framing.hpp"
#include "value/document.hpp"
#include "value/json_cursor.hpp"

#include <array>
#include <set>

namespace graft::host {
namespace {

/// The strings that lie directly in the object that the text is, with their quotes: its keys, and
/// values such as a save's format.
std::set<std::string_view> outerStringsOf(std::string_view text) {
    std::set<std::string_view> strings;
    int depth = 0;
    for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
        end = endOfToken(text, at);
        const char letter = text[at];
        if (depth == 0 &&
            (letter == '[' || std::isalnum(static_cast<unsigned char>(letter)) != 0)) {
            break;
        }
        if (letter == '{' || letter == '[') {
            ++depth;
        } else if (letter == '}' || letter == ']') {
            --depth;
        } else if (letter == '"' && depth == 1) {
            strings.insert(text.substr(at, end - at));
        }
    }
    return strings;
}

std::optional<FileContent> contentOfJson(std::string_view bytes) {
    using KeyHint = std::pair<std::string_view, FileContent>;
    // A save has "actors" and "plugins" too.
    constexpr auto hints = std::to_array<KeyHint>({{R"("graft.save")", FileContent::save},
                                                   {R"("actors")", FileContent::scene},
                                                   {R"("prefabs")", FileContent::scene},
                                                   {R"("resources")", FileContent::scene},
                                                   {R"("layers")", FileContent::scene},
                                                   {R"("player")", FileContent::scene},
                                                   {R"("tracks")", FileContent::clip},
                                                   {R"("markers")", FileContent::clip},
                                                   {R"("plugins")", FileContent::config},
                                                   {R"("scenes")", FileContent::config},
                                                   {R"("assets")", FileContent::config},
                                                   {R"("prepare")", FileContent::config},
                                                   {R"("build")", FileContent::config},
                                                   {R"("sources")", FileContent::config}});
    const Result<std::string> text = asUtf8(bytes);
    const std::set<std::string_view> strings = outerStringsOf(text ? *text : bytes);
    for (const auto& [key, content] : hints) {
        if (strings.contains(key)) {
            return content;
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<FileContent> contentOf(const std::filesystem::path& path) {
    const std::filesystem::path file = spareCopyOf(path).value_or(path);
    if (stampOf(file).value_or(FileStamp()).size == 0) {
        return std::nullopt;
    }
    const std::string beginning = beginningOf(file, 256);
    if (const std::optional<FileKind> kind = kindOf(beginning)) {
        return kind == FileKind::snapshot ? FileContent::save : FileContent::recording;
    }
    if (beginning.starts_with(R"([{"ph":)")) {
        return FileContent::profile;
    }
    if (beginning.starts_with("\x89PNG")) {
        return FileContent::image;
    }
    // This spares a large save from being read.
    if (contentOfJson(beginning) == FileContent::save) {
        return FileContent::save;
    }
    const std::filesystem::path real = realPathOf(file);
    if (beginning.starts_with("\177ELF") || isNamedLikeLibrary(real)) {
        return FileContent::library;
    }
    if (real.extension() == ".lua") {
        return FileContent::script;
    }
    const Result<std::string> bytes = readFile(file, Document::mostBytes);
    return contentOfJson(bytes ? *bytes : beginning);
}

std::string_view wordsFor(FileContent content) {
    // In the order of the enum.
    constexpr std::array words{"a save",   "a recording", "a profile",
                               "an image", "a scene",     "a config file",
                               "a clip",   "a script",    "a plugin or a program"};
    return words.at(static_cast<std::size_t>(content));
}

}  // namespace graft::host
