import assert from "node:assert/strict";
import { test } from "node:test";
import { Link } from "../../device/web/static/shared/link.js";

// A browser with a clock that only the test moves, and a network that it can cut.
function page(context, options = {}) {
  context.mock.timers.enable({ apis: ["setInterval", "setTimeout", "Date"], now: 1e12 });
  const world = { sockets: [], states: [], receipts: [], status: 200, reloads: 0 };
  globalThis.WebSocket = class {
    static OPEN = 1;
    readyState = 1;
    sent = [];
    constructor() {
      world.sockets.push(this);
    }
    send(text) {
      this.sent.push(JSON.parse(text));
    }
    close() {
      this.readyState = 3;
    }
  };
  globalThis.document = Object.assign(new EventTarget(), { hidden: false });
  globalThis.location = { host: "box", pathname: "/", reload: () => world.reloads++ };
  globalThis.fetch = async () => {
    if (!world.status) throw new TypeError("no network");
    return { status: world.status, ok: world.status === 200 };
  };
  world.link = new Link({
    path: "/socket",
    hello: () => ({ type: "hello" }),
    received: (state) => world.states.push(state),
    settled: (request, receipt) => world.receipts.push([request.turn, receipt.taken]),
    changed() {},
    ...options,
  });
  world.hear = (message) => world.sockets.at(-1).onmessage({ data: JSON.stringify(message) });
  world.greet = () => {
    world.sockets.at(-1).onopen();
    world.hear({ state: "seated", receipt: null });
  };
  world.answers = () => world.sockets.at(-1).sent.filter(({ type }) => type === "answer");
  world.wait = async (milliseconds) => {
    for (let passed = 0; passed < milliseconds; passed += 100) {
      context.mock.timers.tick(100);
      await new Promise(setImmediate);
    }
  };
  return world;
}

test("it says hello, and is live once the table has sent its state", (context) => {
  const { link, sockets, greet, states } = page(context);
  assert.equal(link.live, false);
  greet();
  assert.deepEqual([sockets[0].sent, link.live, states.length], [[{ type: "hello" }], true, 1]);
});

test("requests go one at a time, each after the receipt of the one before", (context) => {
  const { link, greet, hear, answers, receipts } = page(context);
  greet();
  link.send({ type: "answer", turn: 1 });
  link.send({ type: "answer", turn: 2 });
  hear({ state: "seated", receipt: { id: "of another request", taken: true } });
  assert.equal(answers().length, 1);
  hear({ state: "seated", receipt: { id: answers()[0].id, taken: false } });
  assert.deepEqual([answers().map(({ turn }) => turn), receipts], [[1, 2], [[1, false]]]);
});

test("after a drop, a request with no receipt is sent again with the same id", async (context) => {
  const { link, sockets, greet, answers, wait } = page(context);
  greet();
  link.send({ type: "answer", turn: 1 });
  const [first] = answers();
  sockets[0].onclose();
  assert.equal(link.live, false);
  await wait(500);
  assert.equal(sockets.length, 2);
  assert.deepEqual(answers(), []);
  greet();
  assert.deepEqual(answers(), [first]);
});

test("silence is told within 3.5 s, and no socket is tried until a plain request gets through", async (context) => {
  const world = page(context);
  world.greet();
  world.status = 0;
  await world.wait(3500);
  assert.deepEqual([world.link.live, world.sockets.length], [false, 1]);
  world.status = 200;
  await world.wait(500);
  assert.equal(world.sockets.length, 2);
});

test("replies to pings keep it live, and are not passed on as states", async (context) => {
  const { link, sockets, greet, hear, wait, states } = page(context);
  greet();
  for (let pings = 0; pings < 20; pings++) {
    await wait(500);
    hear({});
  }
  assert.deepEqual([link.live, sockets.length, states.length], [true, 1, 1]);
});

test("a phone lets go while it is locked, and connects as soon as it is unlocked", async (context) => {
  const { link, sockets, greet, wait } = page(context, { rests: true });
  const setHidden = (hidden) => Object.assign(document, { hidden }).dispatchEvent(new Event("visibilitychange"));
  greet();
  setHidden(true);
  await wait(10000);
  assert.deepEqual([link.live, sockets.length, sockets[0].readyState], [false, 1, 3]);
  setHidden(false);
  assert.equal(sockets.length, 2);
});

test("a page whose sign-in has run out is loaded again", async (context) => {
  const world = page(context);
  world.status = 401;
  await world.wait(1100);
  assert.deepEqual([world.reloads, world.sockets.length], [1, 1]);
});
