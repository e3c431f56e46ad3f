connectors:
  Plug:
    type: from the hub, up to 1 m
    pinlabels: [VCC, GND, SCL, SDA]
    notes: 47 uF across VCC and GND
  Screen:
    type: OLED at 0x3C
    pinlabels: [VCC, GND, SCL, SDA]
  Expander:
    type: MCP23008 at 0x20, 18-pin DIP
    pins: [18, 9, 1, 2, 10, 11, 12, 13, 14, 17]
    pinlabels: [VDD, VSS, SCL, SDA, GP0, GP1, GP2, GP3, GP4, GP7]
    notes: A0-A2 (3-5) to GND. RESET (6) to VCC. 100 nF across VDD and VSS
  Buttons:
    type: five push buttons
    pinlabels: [prev, next, ok, back, peek, common]
  Driver:
    type: NPN transistor, BC337
    pinlabels: [base, emitter, collector]
    notes: 1 k in series with the base; 10 k from base to emitter
  Motor:
    type: 3 V coin motor
    pinlabels: [plus, minus]
    notes: 1N4148 across it, band to plus
cables:
  ToScreen: &four {colors: [OG, BK, YE, BU], length: 0.05}
  ToExpander: *four
  Keys: {colors: [BN, OG, YE, GN, BU, BK], length: 0.05}
  Drive: {colors: [WH, BK], length: 0.05}
  Supply: {colors: [OG], length: 0.05}
  Return: {colors: [GY], length: 0.05}
connections:
  - [Plug: [1-4], ToScreen: [1-4], Screen: [1-4]]
  - [Plug: [1-4], ToExpander: [1-4], Expander: [18, 9, 1, 2]]
  - [Expander: [10, 11, 12, 13, 14, 9], Keys: [1-6], Buttons: [1-6]]
  - [Expander: [17, 9], Drive: [1-2], Driver: [1-2]]
  - [Plug: [1], Supply: [1], Motor: [1]]
  - [Driver: [3], Return: [1], Motor: [2]]
