# Pins of the Pi are those of its 40-pin header; their labels are BCM numbers.
connectors:
  Pi:
    type: Raspberry Pi header
    pins: [17, 22, 20, 21, 19, 23, 24, 1, 9, 5, 3, 29, 31, 33, 32, 37, 39, 2, 14, 12, 35, 40]
    pinlabels: [3V3, GPIO25, GND, GPIO9, GPIO10, GPIO11, GPIO8, 3V3, GND, GPIO3, GPIO2,
                GPIO5, GPIO6, GPIO13, GPIO12, GPIO26, GND, 5V, GND, GPIO18, GPIO19, GPIO21]
  Reader:
    type: RC522
    pinlabels: [3V3, RST, GND, MISO, MOSI, SCK, SDA]
    notes: IRQ is not used
  Screen:
    type: OLED at 0x3C
    pinlabels: [VCC, GND, SCL, SDA]
    notes: With pods, it moves to the hub
  Buttons:
    type: five push buttons
    pinlabels: [prev, next, ok, back, peek, common]
  Amplifier:
    type: MAX98357A
    pinlabels: [VIN, GND, BCLK, LRC, DIN]
    notes: 8 ohm speaker on + and -
cables:
  SPI: {colors: [RD, WH, BK, GN, BU, YE, OG], length: 0.15}
  I2C: {colors: [RD, BK, YE, BU], length: 0.15}
  Keys: {colors: [BN, OG, YE, GN, BU, BK], length: 0.15}
  I2S: {colors: [RD, BK, YE, GN, BU], length: 0.15}
connections:
  - [Pi: [17, 22, 20, 21, 19, 23, 24], SPI: [1-7], Reader: [1-7]]
  - [Pi: [1, 9, 5, 3], I2C: [1-4], Screen: [1-4]]
  - [Pi: [29, 31, 33, 32, 37, 39], Keys: [1-6], Buttons: [1-6]]
  - [Pi: [2, 14, 12, 35, 40], I2S: [1-5], Amplifier: [1-5]]
