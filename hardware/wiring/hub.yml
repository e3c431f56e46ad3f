connectors:
  Pi:
    type: Raspberry Pi header
    pins: [4, 6, 5, 3, 11]
    pinlabels: [5V, GND, GPIO3, GPIO2, GPIO17]
  Regulator:
    type: 3.3 V, 2 A step-down
    pinlabels: [IN, GND, OUT]
  Mux0:
    type: TCA9548A at 0x70
    pinlabels: [VIN, GND, SCL, SDA, RST, SC0, SD0, SC1, SD1]
    notes: A0, A1, A2 to GND. Pods 2-7 go on channels 2-7
  Mux1:
    type: TCA9548A at 0x71
    pinlabels: [VIN, GND, SCL, SDA, RST, SC0, SD0]
    notes: A0 to 3.3 V; A1, A2 to GND. Pods 9-12 go on channels 1-4
  Screen:
    type: the box's OLED
    pinlabels: [VCC, GND, SCL, SDA]
  Pod1: &socket
    type: pod socket
    pinlabels: [VCC, GND, SCL, SDA]
    notes: 47 k from SCL and from SDA to VCC
  Pod8: *socket
cables:
  Feed: {colors: [RD, BK], length: 0.1}
  Bus0: &bus {colors: [YE, BU, WH], length: 0.1}
  Bus1: *bus
  Power0: &power {colors: [OG, BK], length: 0.1}
  Power1: *power
  PowerS: *power
  PowerP1: *power
  PowerP8: *power
  Channel0: &channel {colors: [YE, BU], length: 0.1}
  Channel1: *channel
  Channel8: *channel
connections:
  - [Pi: [4, 6], Feed: [1-2], Regulator: [1-2]]
  - [Pi: [5, 3, 11], Bus0: [1-3], Mux0: [3-5]]
  - [Pi: [5, 3, 11], Bus1: [1-3], Mux1: [3-5]]
  - [Regulator: [3, 2], Power0: [1-2], Mux0: [1-2]]
  - [Regulator: [3, 2], Power1: [1-2], Mux1: [1-2]]
  - [Regulator: [3, 2], PowerS: [1-2], Screen: [1-2]]
  - [Regulator: [3, 2], PowerP1: [1-2], Pod1: [1-2]]
  - [Regulator: [3, 2], PowerP8: [1-2], Pod8: [1-2]]
  - [Mux0: [6-7], Channel0: [1-2], Screen: [3-4]]
  - [Mux0: [8-9], Channel1: [1-2], Pod1: [3-4]]
  - [Mux1: [6-7], Channel8: [1-2], Pod8: [3-4]]
