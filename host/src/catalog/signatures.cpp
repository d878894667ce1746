#include "catalog/signatures.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace graft::host {
namespace {

/// For a text that begins with a brace: what follows the one that closes it.
std::string_view afterBraces(std::string_view text) {
    std::size_t open = 0;
    do {
        open += text.front() == '{' ? 1U : 0U;
        open -= text.front() == '}' ? 1U : 0U;
        text.remove_prefix(1);
    } while (open > 0 && !text.empty());
    return text;
}

bool membersAgree(std::string_view one, std::string_view other) {
    while (!one.empty() || !other.empty()) {
        if (one.starts_with('{') != other.starts_with('{')) {
            std::string_view& detailed = one.starts_with('{') ? one : other;
            detailed = afterBraces(detailed);
        } else if (one.empty() || !other.starts_with(one.front())) {
            return false;
        } else {
            one.remove_prefix(1);
            other.remove_prefix(1);
        }
    }
    return true;
}

}  // namespace

std::string signatureDifference(const ServiceSignature& one, const ServiceSignature& other) {
    const auto [left, right] = std::ranges::mismatch(one.members, other.members, membersAgree);
    if (left == one.members.end() || right == other.members.end()) {
        return {};
    }
    return concat("member ", left - one.members.begin() + 1, " is ", *left, " in one and ", *right,
                  " in the other");
}

const ServiceSignature* findSignature(const Description& plugin, std::string_view service) {
    const ServiceSignature* found = nullptr;
    for (const ServiceSignature& each : plugin.signatures) {
        found = each.name == service && (found == nullptr || each.isOffered) ? &each : found;
    }
    return found;
}

}  // namespace graft::host
