// The server's rejections as errors, and any error as a sentence.
import type { Reason, Rejection } from "../generated/protocol";

export class Refusal extends Error {
  readonly reason: Reason;
  readonly retryAfterMs: number | null;
  /** The keys of the settings that an importer asks for. */
  readonly settings: string[];

  constructor(rejection: Rejection & { settings?: string[] }) {
    super(rejection.message);
    this.reason = rejection.reason;
    this.retryAfterMs = rejection.retry_after_ms ?? null;
    this.settings = rejection.settings ?? [];
  }
}

export function isRefusal(error: unknown, ...reasons: Reason[]): error is Refusal {
  return error instanceof Refusal && reasons.includes(error.reason);
}

/** An error as a sentence. The server's messages are phrases. */
export function explain(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");
}
