import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Keys } from "../../src/games/urban/keys";
import { KeyLabels } from "../../src/widgets/key-labels";
import { Shortcuts } from "../../src/widgets/shortcuts";

let page: EventTarget;
beforeEach(() => {
  page = new EventTarget();
  vi.stubGlobal("addEventListener", page.addEventListener.bind(page));
  vi.stubGlobal("HTMLElement", class {});
});
afterEach(() => vi.unstubAllGlobals());

/** Says whether the browser is kept from acting on it. */
function send(type: string, code = "", key = "", more: KeyboardEventInit = {}): boolean {
  const event = Object.assign(new Event(type, { cancelable: true }), { code, key, ...more });
  return !page.dispatchEvent(event);
}

/** The keys that have acted, with a handler for each list of names. */
function handlers(...lists: string[][]): string[] {
  const [shortcuts, acted] = [new Shortcuts(), [] as string[]];
  for (const names of lists) shortcuts.add((key) => names.includes(key) && acted.push(key) > 0);
  return acted;
}

test("a key that walks is no shortcut as well, whatever it types", () => {
  const keys = new Keys();
  keys.listen();
  const acted = handlers(["q", "e", "+"]);
  for (const typed of ["q", "e", "+"]) send("keydown", "KeyA", typed);
  expect([keys.heading(), acted]).toEqual([Math.PI, []]);
});

test("a key goes to one handler, and by its place before what it types", () => {
  const acted = handlers(["+"], ["Digit1"], ["+"]);
  send("keydown", "Digit1", "+");
  send("keydown", "NumpadAdd", "+");
  expect(acted).toEqual(["Digit1", "+"]);
});

test.each([
  ["Dvorak", "KeyO", "r", ["r"]],
  ["Dvorak", "KeyR", "p", []],
  ["Turkish F", "KeyR", "ı", []],
  ["Caps Lock", "KeyR", "R", ["r"]],
  ["Russian", "KeyR", "к", ["r"]],
  ["Thai", "KeyN", "ื", ["n"]],
  ["AZERTY", "Digit0", "à", ["0"]],
  ["German", "Digit0", "=", ["="]],
])("with %s, %s types %s and acts as %j", (_, code, key, expected) => {
  const acted = handlers(["0"], ["r", "n", "="]);
  send("keydown", code, key);
  expect(acted).toEqual(expected);
});

test("the browser keeps its shortcuts, and keys that mean nothing here", () => {
  const keys = new Keys();
  keys.listen();
  const acted = handlers(["KeyR"]);
  for (const modifier of ["ctrlKey", "metaKey", "altKey"]) {
    expect(send("keydown", "KeyR", "r", { [modifier]: true })).toBe(false);
    expect(send("keydown", "ArrowLeft", "ArrowLeft", { [modifier]: true })).toBe(false);
  }
  expect([send("keydown", "F5", "F5"), keys.heading(), acted]).toEqual([false, null, []]);
});

test("a held key switches once, seeks on, and does nothing if it was down before", () => {
  const acted = handlers(["KeyR", "arrowleft"]);
  const repeat = { repeat: true };
  send("keydown", "ArrowLeft", "ArrowLeft", repeat);
  for (const more of [{}, repeat]) send("keydown", "KeyR", "r", more);
  for (const more of [{}, repeat]) send("keydown", "ArrowLeft", "ArrowLeft", more);
  expect(acted).toEqual(["KeyR", "arrowleft", "arrowleft"]);
});

test.each<[string, () => void]>([
  ["it comes up with other modifiers", () => send("keyup", "KeyD", "Đ", { ctrlKey: true })],
  ["Command hides its release", () => send("keyup", "MetaLeft", "Meta")],
  ["the window is left", () => send("blur")],
  ["the browser's menu opens", () => send("contextmenu")],
])("no key sticks when %s", (_, happen) => {
  const keys = new Keys();
  keys.listen();
  for (const code of ["ShiftLeft", "KeyD"]) send("keydown", code, "D", { shiftKey: true });
  expect([keys.heading(), keys.shift]).toEqual([0, true]);
  happen();
  expect([keys.heading(), keys.shift]).toEqual([null, false]);
});

test("labels follow what the keys type, and one key tells a common layout", () => {
  const labels = new KeyLabels();
  const after = (code: string, key: string) => {
    labels.learn({ code, key });
    return ["KeyW", "KeyA", "KeyS", "KeyD", "Digit1"].map((it) => labels.of(it)).join("");
  };
  expect(after("KeyW", "ц")).toBe("WASD1");
  expect(after("KeyW", "z")).toBe("ZQSD1");
  expect(after("KeyW", ",")).toBe(",AOE1");
  expect(after("KeyS", "ö")).toBe(",AÖD1");
});
