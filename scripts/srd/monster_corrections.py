CORRECTIONS = {}
LEFT_OUT = {}
MISPRINTS = {("Black Pudding", "Parry"): "Split"}
MODIFIERS = {}
