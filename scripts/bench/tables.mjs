// Tables of clients that speak just enough Socket.IO, so that the driver costs less than any server.
import { randomUUID } from "node:crypto";
import WebSocket from "ws";

/** Each dialect joins a client, words a move, and names the messages that a move must bring. */
const DIALECTS = {
  socketio: {
    greet: (auth) => `40${JSON.stringify(auth)}`,
    joined: "40",
    card: '42["event"',
    acks: 1,
    move(auth, count) {
      const strikes = [{ attacker: auth.user, target: `foe${count % auth.foes}` }];
      return `42${count}${JSON.stringify(["command", { id: randomUUID(), type: "attack", strikes }])}`;
    },
  },
  boardgame: {
    greet: () => "40/count,",
    sync: (auth, seat, seats) => `42/count,${JSON.stringify(["sync", auth.world, `${seat}`, null, seats])}`,
    joined: '42/count,["sync"',
    card: '42/count,["update"',
    acks: 0,
    move(auth, count, seat) {
      const action = { type: "MAKE_MOVE", payload: { type: "add", args: [], playerID: `${seat}` } };
      return `42/count,${JSON.stringify(["update", action, count, auth.world, `${seat}`])}`;
    },
  },
};

export class Table {
  bytes = 0;
  #sockets = [];
  #moves = 0;
  #awaited = 0;
  #arrived;

  constructor(dialect, auths) {
    this.dialect = DIALECTS[dialect];
    this.auths = auths;
  }

  async connect(port) {
    for (const seat of this.auths.keys()) this.#sockets.push(await this.#join(port, seat));
  }

  /** The next client moves. Gives the milliseconds until it has its ack and every client has the card. */
  async move() {
    const seat = this.#moves % this.auths.length;
    const message = this.dialect.move(this.auths[seat], this.#moves++, seat);
    this.#awaited = this.auths.length + this.dialect.acks;
    const start = performance.now();
    await new Promise((resolve) => {
      this.#arrived = resolve;
      this.#sockets[seat].send(message);
    });
    return performance.now() - start;
  }

  #join(port, seat) {
    const { dialect, auths } = this;
    const address = `ws://127.0.0.1:${port}/socket.io/?EIO=4&transport=websocket`;
    const socket = new WebSocket(address, { perMessageDeflate: false, skipUTF8Validation: true });
    socket.on("close", () => fail("the server closed a connection"));
    return new Promise((resolve) =>
      socket.on("message", (data) => {
        const head = data.toString("latin1", 0, 24);
        if (head.startsWith(dialect.card)) {
          this.bytes = data.length;
          this.#count();
        } else if (/^43\d+\[\{"ok":true/.test(head)) this.#count();
        else if (/^4[34]/.test(head)) fail(`the server refused: ${data}`);
        else if (head === "2") socket.send("3");
        else if (head.startsWith("0")) socket.send(dialect.greet(auths[seat]));
        else if (head.startsWith(dialect.joined)) resolve(socket);
        else if (head.startsWith("40")) socket.send(dialect.sync(auths[seat], seat, auths.length));
      }),
    );
  }

  #count() {
    if (--this.#awaited === 0) this.#arrived();
  }
}

export function fail(reason) {
  console.error(`The benchmark stopped, because ${reason}`);
  process.exit(1);
}
