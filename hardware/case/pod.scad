// A pod: a shell, its base, a hood against neighbours' eyes, and the button caps.
include <parts.scad>

part = "assembled";         // shell, base, hood, caps or assembled
size = [80, 76, 20];
screen_at = [0, 15];
buttons_at = [0, -22];
hood_height = 30;
hood_lean = 35;             // towards the player, in degrees from upright

hood_inside = oled_window + [4, 8];
corners = [for (x = [-1, 1], y = [-1, 1]) [x * (size[0] / 2 - 4.5), y * (size[1] / 2 - 4.5)]];
// From further to the side than this, no pixel can be seen.
echo(blind_beyond = atan((hood_inside[0] + oled_window[0]) / 2 / (hood_height / cos(hood_lean))));

module footprint() {
    offset(4) square([size[0] - 8, size[1] - 8], center = true);
}

module shell() {
    difference() {
        linear_extrude(size[2]) footprint();
        translate([0, 0, -1]) linear_extrude(size[2] - wall + 1) difference() {
            offset(-wall) footprint();
            for (at = corners) translate(at) circle(d = 8);
        }
        for (at = corners) translate([at[0], at[1], -1]) cylinder(d = screw, h = 12);
        translate([0, 0, size[2] - wall - 1]) linear_extrude(wall + 2) {
            translate(screen_at) square(oled_window, center = true);
            translate(buttons_at) cap_holes();
        }
        translate([screen_at[0], screen_at[1], size[2] - 0.8]) linear_extrude(1) offset(fit) hood_section();
        translate([0, size[1] / 2, 0]) cube([6, 3 * wall, 10], center = true);  // for the cable
    }
}

module base() {
    difference() {
        linear_extrude(wall) footprint();
        for (at = corners) translate([at[0], at[1], -1]) cylinder(d = 3.4, h = wall + 2);
        translate([0, 0, wall - 1]) cylinder(d = 10.4, h = 2);  // the coin motor is glued here
    }
}

module hood_section() {
    difference() {
        offset(1.6) square(hood_inside, center = true);
        square(hood_inside, center = true);
    }
}

// A leaning tube, glued into the shell's groove.
module hood() {
    multmatrix([[1, 0, 0, 0], [0, 1, -tan(hood_lean), 0], [0, 0, 1, 0]]) linear_extrude(hood_height) hood_section();
}

if (part == "shell") translate([0, 0, size[2]]) rotate([180, 0, 0]) shell();
if (part == "base") base();
if (part == "hood") hood();
if (part == "caps") caps();
if (part == "assembled") {
    color("slategray") shell();
    color("slategray") translate([0, 0, -wall]) base();
    color("dimgray") translate([screen_at[0], screen_at[1], size[2] - 0.8]) hood();
    color("ivory") translate([buttons_at[0], buttons_at[1], size[2] - wall - 1]) caps();
}
