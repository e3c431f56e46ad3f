// What the box and the pod share. Lengths are millimetres. Measure your own modules: they vary.
$fn = 32;
wall = 2.4;
fit = 0.3;                  // between parts that slide
screw = 2.6;                // pilot hole for an M3 screw
oled_window = [26, 15];     // a 0.96 inch module; [32, 18] for a 1.3 inch one
cap = 10;
cap_pitch = 14;
cap_names = ["back", "prev", "next", "ok", "peek"];

// Five outlines that a finger can tell apart in the dark.
module cap_outline(name) {
    if (name == "back") square(cap - 1, center = true);
    if (name == "prev") rotate(180) translate([-1, 0]) offset(1) circle(d = cap, $fn = 3);
    if (name == "next") translate([-1, 0]) offset(1) circle(d = cap, $fn = 3);
    if (name == "ok") circle(d = cap + 1);
    if (name == "peek") hull() for (y = [-5, 5]) translate([0, y]) circle(d = 7);
}

module each_cap() {
    for ($i = [0:4]) translate([($i - 2) * cap_pitch, 0]) children();
}

module cap_holes() {
    each_cap() offset(fit) cap_outline(cap_names[$i]);
}

// Each rests on a 6 mm tactile switch, and its flange keeps it in. Ok has a dimple and peek has ridges.
module caps() {
    height = wall + 4;
    each_cap() difference() {
        name = cap_names[$i];
        union() {
            linear_extrude(1) offset(1) cap_outline(name);
            linear_extrude(height) cap_outline(name);
        }
        if (name == "ok") translate([0, 0, height + 4.5]) sphere(6);
        if (name == "peek") for (y = [-4, 0, 4]) translate([0, y, height]) cube([cap, 1.5, 2], center = true);
    }
}
