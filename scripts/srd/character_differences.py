"""Why classes and equipment differ from the second source: each reason, and the values that it explains."""

DIFFERENCES = {
    "They weigh a pack's container alone, as its contents are items of their own. We weigh the whole.": (
        "Burglar's Pack: weight",
        "Diplomat's Pack: weight",
        "Dungeoneer's Pack: weight",
        "Entertainer's Pack: weight",
        "Explorer's Pack: weight",
        "Priest's Pack: weight",
        "Scholar's Pack: weight",
    ),
    "They weigh one spike and an empty waterskin. We weigh ten, and a full one.": (
        "Iron Spikes: weight",
        "Waterskin: weight",
    ),
    "The two sources disagree, and we keep the first's. No rule in code reads a weight.": (
        "Bagpipes: weight",
        "Chain: weight",
        "Herbalism Kit: weight",
    ),
    "They give it the price of a Bullseye Lantern.": ("Hooded Lantern: cost",),
    "They have it as common, and the first source as rare. No rule in code reads which.": (
        "Handy Haversack: rarity",
    ),
    "They do not count its charges, which its text gives.": (
        "Dragon Orb: charges",
        "Hammer of Thunderbolts: charges",
    ),
    "They have the 2014 weapon's use in two hands.": ("Trident: versatile", "War Pick: versatile"),
    "They give the sixth Rage at level 16. The class's table has it at 17.": ("Barbarian: Rages",),
    "They count a point at level 1, before the feature that spends it comes at 2.": ("Monk: Focus Points",),
    "They name its second step apart. We list one feature, at levels 13 and 17.": (
        "Barbarian: level of improved-brutal-strike-2",
    ),
    "Both sources' tables lack the second Expertise. The feature's own text gives it at level 9.": (
        "Bard: Expertise",
    ),
}
