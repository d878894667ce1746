// The console's commands, and the grammar of its lines. See docs/console.md.
#pragma once
#include <graft/hide_macros.h>

#include <graft/host/plugin_info.hpp>
#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace graft::tools {

/// A command's arguments, checked against its usage.
struct Arguments {
    /// ACTOR. It is a living actor of `Tools::world`.
    GraftActor actor = 0;
    /// N, SIZE, FRAME, FRAMES or PEER.
    std::optional<std::uint64_t> count;
    /// NUMBER.
    double number = 0;
    /// true|false.
    bool on = false;
    /// JSON, which takes the rest of the line.
    std::optional<host::Value> json;
    /// All other words. An optional word that was left out is missing.
    std::vector<std::string> words;
};

using Reply = host::Result<host::Value>;

/// A command that an engine adds.
struct Command {
    /// Such as "give ACTOR ITEM [N]". It is both the help text and the grammar.
    std::string usage;
    /// It runs on the game thread, between frames. An exception becomes an error in the reply.
    std::function<Reply(const Arguments&)> run;
    /// It changes nothing, so a client may subscribe to its value.
    bool isQuery = false;
};

/// The words for the OP of `when`, in the order of `host::Relation`.
inline constexpr std::array<const char*, 6> relationWords{"==", "!=", "<", "<=", ">", ">="};

inline constexpr std::size_t longestLine = std::size_t{16} << 20U;

/// Joins words into a line, and quotes the words that need it.
std::string commandLine(std::initializer_list<std::string_view> words);

/// Removes the first word from `line`. A word ends at a space, unless it is a JSON string.
host::Result<std::string> takeWord(std::string_view& line);

/// Without the white space around it.
std::string_view trimmed(std::string_view text);

/// Decimal digits and nothing else.
std::optional<std::uint64_t> parseCount(std::string_view text);

/// A decimal number and nothing else.
std::optional<double> parseNumber(std::string_view text);

/// A reply as the console prints it, `{"ok": …}`, and the reverse.
host::Value messageOf(Reply reply);
Reply replyIn(host::Value message);

/// Whether a message is an event of a subscription, and not the reply to a line.
bool isEvent(const host::Value& message);

/// Such as "suspended".
const char* nameOf(host::PluginState state);

}  // namespace graft::tools

#include <graft/restore_macros.h>
