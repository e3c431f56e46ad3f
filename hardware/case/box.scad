// The letter box: two trays side by side, a lid, and a drawer for the Ghost. Each prints flat.
include <parts.scad>

part = "assembled";         // chute, bay, lid, drawer, caps, assembled or cutaway
card = [66, 91];            // a 63 x 88 card in its sleeve
slope = 50;                 // of the chute and the roof, in degrees
gap = 3;                    // of the chute: one card, but no finger and no view
chute_length = 80;
antenna_at = 36;            // from the slot to the middle of the reader's coil
reader = [62, 5];           // the RC522 lies lengthwise in a pocket between the chute and the roof
coil_offset = 10;           // from the middle of the board to the middle of its coil
pile = 22;                  // 24 sleeved letters
bay_width = 84;

// These two are assumed, not measured.
read_window = 40;           // how much of its path a sticker is in range for
read_reach = 50;            // beyond this a sticker cannot be read

chute_width = card[0] + 6;
floor_top = 2 * wall + fit + pile;
run = chute_length + card[1] + 4;           // so that a card is clear of the chute before it lands
slot = [wall + fit + 2 + run * cos(slope), floor_top + run * sin(slope)];
depth = slot[0] + 18;
roof = gap + 1.2 + reader[1] + wall;        // above the floor of the chute
bosses = [[6, floor_top + 14], [depth - 6, floor_top + 14], [depth - 6, slot[1] - 28]];

pile_distance = slot[1] - antenna_at * sin(slope) - floor_top;
assert(pile_distance > read_reach + read_window / 2, "the pile would be in range of the reader");
assert(depth - 4 * wall > card[1] + 4, "a card would not lie flat in the drawer");
echo(slope = slope, coil_from_slot = antenna_at, read_window = read_window, pile_distance = pile_distance);

// Seen from the side, with x down the chute from the slot and y away from its floor.
module along_chute() {
    translate(slot) rotate(slope) mirror([1, 0]) children();
}

module outline() {
    intersection() {
        square([depth, slot[1] + roof]);
        along_chute() translate([0, roof - 400]) square(400);
    }
}

module shell() {
    difference() {
        outline();
        offset(-wall) outline();
    }
    intersection() {
        outline();
        for (at = bosses) translate(at) square(9, center = true);
    }
}

module screw_holes(d = screw) {
    for (at = bosses) translate(at) circle(d = d);
}

module chute_section() {
    difference() {
        union() {
            shell();
            intersection() {
                outline();
                along_chute() translate([0, -wall]) square([chute_length, roof + wall]);
            }
        }
        along_chute() {
            translate([-1, 0]) square([chute_length + 2, gap]);
            polygon([[-1, 0], [10, 0], [10, gap], [-1, gap + 4]]);  // a funnel
            reader_pocket();
        }
        translate([depth - wall - 1, wall]) square([wall + 2, floor_top]);
        screw_holes();
    }
}

module reader_pocket() {
    translate([antenna_at + coil_offset - reader[0] / 2, gap + 1.2]) square(reader);
}

// A point on the roof, facing out, with x down the slope and y across the tray.
module on_roof(down, across) {
    translate([0, 0, across]) along_chute() translate([down, roof]) rotate([-90, 0, 0]) children();
}

module facing_the_table() {
    rotate(90) mirror([1, 0]) children();
}

module chute() {
    difference() {
        union() {
            linear_extrude(wall) outline();
            linear_extrude(wall + chute_width) chute_section();
        }
        // A ring over the coil: tap here the cards that are not posted.
        on_roof(antenna_at, wall + chute_width / 2) translate([0, 0, -0.8]) linear_extrude(1) difference() {
            circle(d = 34);
            circle(d = 30);
        }
    }
}

module bay() {
    middle = bay_width / 2;
    difference() {
        union() {
            linear_extrude(wall) outline();
            linear_extrude(bay_width) shell();
        }
        translate([0, 0, -1]) linear_extrude(bay_width + 2) screw_holes(3.4);
        translate([0, 0, -1]) linear_extrude(wall + 2) along_chute() translate([antenna_at + 16, gap + 1.2]) square([24, reader[1] - 0.5]);
        on_roof(35, middle) cube([oled_window[1], oled_window[0], 3 * wall], center = true);
        on_roof(70, middle) facing_the_table() linear_extrude(3 * wall, center = true) cap_holes();
        for (down = [-12:6:12], across = [-12:6:12]) on_roof(125 + down, middle + across) cylinder(d = 3, h = 3 * wall, center = true);
        translate([depth - 2 * wall, 8, middle]) cube([3 * wall, 18, bay_width]);  // for the cables
    }
}

module lid() {
    linear_extrude(wall) difference() {
        outline();
        screw_holes(3.4);
        for (x = [0:4]) translate([depth - 30 - 9 * x, 14]) square([3, 26]);
    }
}

module drawer() {
    size = [depth - wall - fit, chute_width - 2 * fit, floor_top - 2 * fit];
    difference() {
        cube(size);
        translate([-1, 1.2, wall]) cube([size[0] - wall + 1, size[1] - 2.4, size[2]]);
    }
    cube([1.2, size[1], pile / 2]);
    translate([size[0] - 1, size[1] / 2 - 15, 0]) cube([13, 30, 4]);
}

module upright() {
    rotate([90, 0, 90]) children();
}

module pulled_drawer(out) {
    color("goldenrod") render() translate([wall + chute_width - fit, wall + fit + out, wall + fit]) rotate(90) drawer();
}

if (part == "chute") chute();
if (part == "bay") bay();
if (part == "lid") lid();
if (part == "drawer") drawer();
if (part == "caps") caps();
if (part == "assembled") {
    color("tomato") render() upright() {
        chute();
        translate([0, 0, wall + chute_width]) bay();
        translate([0, 0, wall + chute_width + bay_width]) lid();
    }
    color("ivory") upright() translate([0, 0, wall + chute_width])
        on_roof(70, bay_width / 2) facing_the_table() translate([0, 0, -wall - 1]) caps();
    pulled_drawer(30);
}
if (part == "cutaway") {
    color("tomato") render() upright() chute();
    color("royalblue") upright() translate([0, 0, wall + 16]) linear_extrude(chute_width - 14) along_chute() offset(-1) reader_pocket();
    color("white") upright() translate([0, 0, wall + 6]) linear_extrude(card[0]) along_chute() translate([40, 0.5]) square([card[1], 0.8]);
    pulled_drawer(0);
}
