// A field that points to a base. Each reload rebuilds its objects, so they run the new code.
//
// With --frames 1 it logs:
//   mage: burns for 30
//   mage: heals
//   mage: has [{"sample.Fireball":{"cost":1,"damage":30}},{"sample.Heal":{"cost":1}}]
#include <graft/graft.hpp>

#include <memory>
#include <string>
#include <vector>

struct Ability {
    virtual ~Ability() = default;
    virtual void use(graft::Actor user) const = 0;

    int cost = 1;
};
GRAFT_TYPE(Ability, "sample.Ability", cost);

struct Fireball : Ability {
    void use(graft::Actor user) const override { user.log("burns for " + std::to_string(damage)); }

    int damage = 30;
};
GRAFT_TYPE(Fireball, "sample.Fireball", cost, damage);

struct Heal : Ability {
    void use(graft::Actor user) const override { user.log("heals"); }
};
GRAFT_TYPE(Heal, "sample.Heal", cost);

struct Caster {
    std::vector<std::unique_ptr<Ability>> abilities;

    void start(graft::Actor self) {
        abilities.push_back(std::make_unique<Fireball>());
        abilities.push_back(std::make_unique<Heal>());
        for (const std::unique_ptr<Ability>& ability : abilities) {
            ability->use(self);
        }
        self.log("has " + std::string(self.fields().json("sample.Caster", "abilities")));
    }
};
GRAFT_TYPE(Caster, "sample.Caster");

GRAFT_PLUGIN(plugin, "subclasses", "1.0") {
    plugin.subclasses<Ability, Fireball, Heal>();
    plugin.archetype<Caster>("sample.Mage");
    plugin.onFirstLoad([](graft::World world) { world.spawn({"sample.Mage", "mage"}); });
}
