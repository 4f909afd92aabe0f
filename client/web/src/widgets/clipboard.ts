// Copies text to the clipboard, and says so only if it did.
import { announce } from "./toasts";

/** `select` selects the same text on the page. It stays selected if the browser will not copy. */
export async function copyText(text: string, select: () => void): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page on plain HTTP, as on a LAN, has only the older way.
    select();
    if (!document.execCommand("copy")) throw new Error("Copy the selected text by hand.");
  }
  announce("Copied.");
}
