import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { ServerMessage } from "../../src/generated/protocol";
import { HostNotice } from "../../src/state/notice";
import { stubStorage } from "./storage";

beforeEach(() => {
  vi.useFakeTimers();
  stubStorage();
});
afterEach(() => void vi.clearAllTimers());

function load() {
  let deliver = (_: ServerMessage) => {};
  const listen = (listener: typeof deliver) => {
    deliver = listener;
    return () => {};
  };
  const notice = new HostNotice({ listen }, () => Date.now());
  const post = (at_ms: number, until_ms: number | null = null) => {
    const posted = { text: "Down at noon", at_ms, until_ms };
    deliver({ notice: { notice: posted } });
    return posted;
  };
  return { notice, post, deliver };
}

test("a dismissed notice stays away after a reload, and the next one shows", () => {
  const first = load();
  first.notice.dismiss(first.post(1));
  const { notice, post } = load();
  post(1);
  expect(notice.unread.value).toBeNull();
  expect(post(2)).toEqual(notice.unread.value);
});

test("a notice is forgotten at a new link", () => {
  const { notice, post, deliver } = load();
  post(1);
  deliver({ hello: { version: 1 } });
  expect(notice.current.value).toBeNull();
});

test("a notice goes when its time is up, even if that is beyond what a timer can hold", () => {
  const { notice, post } = load();
  post(1, Date.now() + 2 ** 31 + 1000);
  vi.advanceTimersByTime(2 ** 31);
  expect(notice.current.value).not.toBeNull();
  vi.advanceTimersByTime(1000);
  expect(notice.current.value).toBeNull();
});
