// A table with a row of headings.
import type { ComponentChildren } from "preact";

interface Props {
  class?: string;
  /** An empty one leaves the corner above the rows' own headings blank. */
  headings: string[];
  /** The tooltips of some headings. */
  hints?: Record<string, string>;
  label?: string;
  children: ComponentChildren;
}

export function Table({ class: style, headings, hints, label, children }: Props) {
  const heading = (text: string) =>
    text ? (
      <th key={text} title={hints?.[text]}>
        {text}
      </th>
    ) : (
      <td key="" />
    );
  return (
    <table class={style} aria-label={label}>
      <thead>
        <tr>{headings.map(heading)}</tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}
