#include "matcher.hpp"

#include <algorithm>

namespace graft::lua {

std::optional<std::size_t> Matcher::matchAt(std::size_t begin) {
    match_ = {begin, begin};
    choices_.clear();
    steps_.add(1);
    for (item_ = 0; pattern_.reaches(item_); ++item_) {
        if (!take(pattern_[item_]) && !backtrack()) {
            return std::nullopt;
        }
        steps_.add(1);
    }
    return match_.end;
}

bool Matcher::take(const Pattern::Item& item) {
    const std::size_t at = match_.end;
    switch (item.kind) {
        case Pattern::Kind::beginCapture:
            captures_[item.index].begin = at;
            return true;
        case Pattern::Kind::endCapture:
            captures_[item.index].end = at;
            return true;
        case Pattern::Kind::repeatCapture:
            return takeCapture(item.index);
        case Pattern::Kind::balance:
            return takeBalance(item);
        case Pattern::Kind::frontier:
            return !pattern_.accepts(item, at > 0 ? text_[at - 1] : '\0') &&
                   pattern_.accepts(item, at < text_.size() ? text_[at] : '\0');
        case Pattern::Kind::endOfText:
            return at == text_.size();
        default:
            return takeLetters(item);
    }
}

bool Matcher::takeLetters(const Pattern::Item& item) {
    const std::size_t begin = match_.end;
    if (item.repeat == '-') {
        choices_.push_back({item_, {begin, begin}});
        return true;
    }
    const std::size_t least = begin + (item.repeat == 0 || item.repeat == '+' ? 1 : 0);
    const std::size_t most =
        item.repeat == 0 || item.repeat == '?' ? std::min(begin + 1, text_.size()) : text_.size();
    std::size_t end = item.kind == Pattern::Kind::anyLetter ? most : begin;
    const std::size_t unread = end;
    while (end < most && pattern_.accepts(item, text_[end])) {
        ++end;
    }
    steps_.add((end - unread) / StepCounter::bytesAStep);
    if (end > least) {
        choices_.push_back({item_, {least, end}});
    }
    match_.end = end;
    return end >= least;
}

bool Matcher::takeBalance(const Pattern::Item& item) {
    const std::size_t begin = match_.end;
    if (begin == text_.size() || text_[begin] != item.first) {
        return false;
    }
    std::size_t depth = 1;
    for (++match_.end; depth > 0 && match_.end < text_.size(); ++match_.end) {
        if (text_[match_.end] == item.second) {
            --depth;
        } else if (text_[match_.end] == item.first) {
            ++depth;
        }
    }
    steps_.add((match_.end - begin) / StepCounter::bytesAStep);
    return depth == 0;
}

bool Matcher::takeCapture(std::size_t index) {
    if (pattern_.captures()[index] == Pattern::CaptureKind::position) {
        return false;
    }
    const Span span = captures_[index];
    const std::string_view wanted = text_.substr(span.begin, span.end - span.begin);
    const auto same = static_cast<std::size_t>(
        std::ranges::mismatch(wanted, text_.substr(match_.end)).in1 - wanted.begin());
    steps_.add(same / StepCounter::bytesAStep);
    match_.end += same;
    return same == wanted.size();
}

bool Matcher::backtrack() {
    for (; !choices_.empty(); choices_.pop_back()) {
        auto& [index, taken] = choices_.back();
        const Pattern::Item item = pattern_[index];
        const bool grows = item.repeat == '-';
        if (grows ? taken.end < text_.size() && pattern_.accepts(item, text_[taken.end])
                  : taken.end > taken.begin) {
            match_.end = grows ? ++taken.end : --taken.end;
            item_ = index;
            return true;
        }
    }
    return false;
}

void Matcher::pushCapture(std::size_t index) const {
    const std::vector<Pattern::CaptureKind>& kinds = pattern_.captures();
    if (index > 0 && index >= kinds.size()) {
        luaL_error(state_, "the pattern has no capture %d", static_cast<int>(index + 1));
    }
    const Pattern::CaptureKind kind = kinds.empty() ? Pattern::CaptureKind::text : kinds[index];
    const Span span = kinds.empty() ? match_ : captures_[index];
    if (kind == Pattern::CaptureKind::unfinished) {
        luaL_error(state_, "malformed pattern: a '(' has no ')'");
    }
    kind == Pattern::CaptureKind::position
        ? lua_pushinteger(state_, static_cast<lua_Integer>(span.begin) + 1)
        : pushText(state_, text_.substr(span.begin, span.end - span.begin));
}

int Matcher::pushCaptures() const {
    const std::size_t count = std::max<std::size_t>(pattern_.captures().size(), 1);
    luaL_checkstack(state_, static_cast<int>(count), nullptr);
    for (std::size_t index = 0; index < count; ++index) {
        pushCapture(index);
    }
    return static_cast<int>(count);
}

}  // namespace graft::lua
