import { expect, test } from "vitest";
import { site } from "./site";
import { playBot } from "./table";

const { host, visit } = site();
const MESSAGE = "this release cannot replay the match";

test("a match that cannot be replayed says why, and an admin aborts it", async () => {
  const [player, admin] = [await visit(), await visit("/?transport=websocket")];
  await admin.register("Admin", "walls and meadows");
  await host.grantAdmin("Admin");
  await playBot(player);

  // Only another release can store such a match, so the refusal is put in on the way.
  await admin.page.routeWebSocket("**/ws", (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((text) => {
      const { id, request } = JSON.parse(String(text)).request ?? {};
      const rejection = { reason: "version", message: MESSAGE, retry_after_ms: null };
      if (request?.follow) socket.send(JSON.stringify({ rejected: { id, rejection } }));
      else server.send(text);
    });
  });
  await admin.open(`${player.page.url()}?transport=websocket`);
  await admin.sees(MESSAGE);
  await admin.shoot("unreplayable");
  await admin.insist("Abort");
  for (const visitor of [player, admin]) await visitor.sees("Aborted");
  expect(await admin.button("Abort").count()).toBe(0);
});
