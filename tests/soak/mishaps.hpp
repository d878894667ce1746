#pragma once

#include "support/pilot.hpp"

#include <map>
#include <random>

namespace graft::test {

/// The demo in the sandbox, and what befalls it. Each mishap throws unless it has its due outcome.
class Mishaps {
public:
    explicit Mishaps(std::uint64_t seed);

    void playAndMeetOne();
    /// Plays until the history holds no earlier build.
    void settle();

    std::uint64_t framesPlayed() const { return played_; }
    /// Such as "3 faults, 5 reloads".
    std::string tally() const;
    Pilot& pilot() { return pilot_; }
    fs::path temporaries() const { return scratch_ / "temporaries"; }

private:
    fs::path plugins() const { return scratch_ / "plugins"; }
    Words prepare(std::uint64_t seed) const;
    std::size_t below(std::size_t limit) { return random_() % limit; }
    std::string among(const Words& choices) { return choices[below(choices.size())]; }

    void play(std::uint64_t frames);
    void expectRefusal(const std::string& command);

    void reloadCode();
    void changeLayout();
    void breakBuild();
    void fault();
    void saveAndOpen();
    void rewind();

    std::mt19937_64 random_;
    Scratch scratch_;
    Pilot pilot_;
    std::uint64_t played_ = 0;
    std::map<std::string, unsigned> counts_;
};

}  // namespace graft::test
