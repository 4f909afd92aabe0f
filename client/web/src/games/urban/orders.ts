// Encodes a seat's orders as the bytes that the server's game reads.
import type { Order, Task } from "../../generated/urban";
import { clamp } from "../../maths";
import type { Orders } from "../../netcode/input-codec";

const [HEARD, DRINK, WAVE, READS_SCRIPTS] = [1, 2, 4, 8];
const RUN = 8;
const STEPS_PER_M = 4;

function digits(number: number, length: number): number[] {
  return Array.from({ length }, (_, place) => (number >>> (8 * place)) & 255);
}

function taskBytes(task: Task): [number, ...number[]] {
  if (task === "hold") return [0];
  if ("go" in task) {
    return [
      1,
      ...task.go.flatMap((it) => digits(clamp(Math.round(it * STEPS_PER_M), 0, 0xffffff), 3)),
    ];
  }
  if ("head" in task) return [2, Math.round((task.head / Math.PI) * 128) & 255];
  return "follow" in task ? [3, ...digits(task.follow, 4)] : [4, ...digits(task.attack, 4)];
}

export function writeOrders(orders: Order[], drink: boolean, wave: boolean): Orders {
  const each = orders.flatMap(({ task, run }) => {
    const [number, ...rest] = taskBytes(task);
    return [number | (run ? RUN : 0), ...rest];
  });
  return [HEARD | READS_SCRIPTS | (drink ? DRINK : 0) | (wave ? WAVE : 0), ...each];
}
