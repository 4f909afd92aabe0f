// Shows the system's notifications, if the player has asked for them and the browser allows them.

import { signal } from "@preact/signals";
import { navigate } from "../state/route";
import { Stored } from "../state/stored";

const choice = new Stored("notifications");

function read(): "on" | "off" | "denied" | "missing" {
  if (!("Notification" in globalThis) || !isSecureContext) return "missing";
  if (Notification.permission === "denied") return "denied";
  return Notification.permission === "granted" && choice.get() !== "off" ? "on" : "off";
}

export const notifications = signal(read());

export async function setNotifications(on: boolean): Promise<void> {
  choice.set(on ? null : "off");
  if (on) await Notification.requestPermission();
  notifications.value = read();
}

/** A click on it opens `path`. One for the same path replaces the last. */
export function notify(title: string, body: string, path: string): void {
  if (read() !== "on") return;
  try {
    const shown = new Notification(title, { body, tag: path, icon: "/favicon.svg" });
    shown.onclick = () => {
      focus();
      navigate(path);
      shown.close();
    };
  } catch {
    // Phones show them only for a service worker.
    notifications.value = "missing";
  }
}
