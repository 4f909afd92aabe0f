// Words any JSON value on one line, for a move's button or an entry of the log.
import { spelled } from "../widgets/format";

export function isNested(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

/** `{"rolled":4}` is "rolled 4", and `{"to":[1,2],"fast":true}` is "to (1, 2), fast yes". */
export function phrase(value: unknown): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (!isNested(value)) return String(value ?? "none");
  const inner = (part: unknown) => (isNested(part) ? `(${phrase(part)})` : phrase(part));
  const field = ([key, part]: [string, unknown]) => `${spelled(key)} ${inner(part)}`;
  const parts = Array.isArray(value) ? value.map(inner) : Object.entries(value).map(field);
  return parts.join(", ") || "none";
}
