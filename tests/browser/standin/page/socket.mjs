/** The page's line to the stand-in's server. */

import { randomID } from "./objects.mjs";

export const userId = new URLSearchParams(location.search).get("user");

const socket = new WebSocket(`${location.origin.replace("http", "ws")}/socket${location.search}`);
const pending = new Map();
const backlog = [];
let deliver = (message) => backlog.push(message);

/** The world as it stood when this page connected. */
export const snapshot = new Promise((resolve) => {
  socket.onmessage = (first) => {
    resolve(JSON.parse(first.data));
    socket.onmessage = (frame) => deliver(JSON.parse(frame.data));
  };
});

export const send = (message) => socket.send(JSON.stringify(message));

/** Resolves to the written documents, once this page's own hooks have run. */
export function write(operation) {
  const request = randomID();
  send({ ...operation, op: "write", request });
  return new Promise((resolve, reject) => pending.set(request, { resolve, reject }));
}

/** Start applying broadcasts, beginning with those that came while the page was loading. */
export function listen(handlers) {
  deliver = (message) => {
    const caller = pending.get(message.request);
    pending.delete(message.request);
    if (message.op === "refused") {
      ui.notifications.error(message.error);
      caller.reject(new Error(message.error));
      return;
    }
    try {
      const result = handlers[message.op](message);
      caller?.resolve(result);
    } finally {
      send({ op: "seen", seq: message.seq });
    }
  };
  backlog.splice(0).forEach(deliver);
}
