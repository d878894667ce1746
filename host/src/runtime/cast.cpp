#include "runtime/cast.hpp"

namespace graft::host {

Cast::Cast(const Installation& installation) : assets(installation.assets().edition()) {
    for (const std::unique_ptr<Module>& module : installation.modules()) {
        const Description& description = module->description();
        members.push_back({description.name, module->sharedFile(), module->build().isSuspended()});
        isInexact = isInexact || description.inexact;
        canBeDoubled = canBeDoubled && !description.linked && module->file()->copy &&
                       !description.staysMapped && !description.inexact;
    }
}

bool Cast::isOnStage(const Installation& installation) const {
    return assets == installation.assets().edition() &&
           std::ranges::equal(members, installation.modules(),
                              [](const Member& member, const std::unique_ptr<Module>& module) {
                                  return member.file == module->sharedFile() &&
                                         member.suspended == module->build().isSuspended() &&
                                         (member.file || member.name == module->name());
                              });
}

bool Cast::hasSameCode(const Cast& other) const {
    const auto digestOf = [](const Member& member) {
        return member.file ? member.file->digest : 0;
    };
    return agree(*assets, *other.assets) &&
           std::ranges::equal(members, other.members, [&](const Member& one, const Member& next) {
               return one.name == next.name && digestOf(one) == digestOf(next);
           });
}

bool Cast::followsByFaults(const Cast& before) const {
    return assets == before.assets &&
           std::ranges::equal(members, before.members, [](const Member& now, const Member& then) {
               return now.name == then.name && now.file == then.file &&
                      (now.suspended || !then.suspended);
           });
}

bool Cast::isSuspended(std::string_view plugin) const {
    const auto found = std::ranges::find(members, plugin, &Member::name);
    return found != members.end() && found->suspended;
}

}  // namespace graft::host
