#pragma once

#include "invoke/subsystem.hpp"

#include <type_traits>

namespace graft::host {

template <class Each>
struct SubsystemRef {
    [[gnu::always_inline]] explicit SubsystemRef(Each& each) : subsystem(each) {}

    Each& subsystem;
};

/// References that are told apart by their types.
template <class... All>
struct SubsystemRefs : SubsystemRef<All>... {
    [[gnu::always_inline]] explicit SubsystemRefs(All&... all) : SubsystemRef<All>(all)... {}

    void addTo(StateKinds& kinds) const { (kinds.add(SubsystemRef<All>::subsystem), ...); }
};

/// The base of a subsystem that uses the `Needed` ones. Its `get` gives only what is listed.
template <class... Needed>
class SubsystemWith : public Subsystem {
public:
    SubsystemWith(const Subsystem& base, Needed&... needed) : Subsystem(base), needed_(needed...) {}

protected:
    template <class Wanted>
    [[gnu::always_inline]] auto& get() const {
        using Listed =
            std::conditional_t<(std::is_same_v<Wanted, Needed> || ...), Wanted, const Wanted>;
        return static_cast<const SubsystemRef<Listed>&>(needed_).subsystem;
    }

private:
    SubsystemRefs<Needed...> needed_;
};

}  // namespace graft::host
