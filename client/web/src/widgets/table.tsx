import type { ComponentChildren } from "preact";

interface Props {
  class?: string;
  /** An empty one leaves the corner above the rows' own headings blank. */
  headings: string[];
  children: ComponentChildren;
}

export function Table({ class: style, headings, children }: Props) {
  return (
    <table class={style}>
      <thead>
        <tr>{headings.map((text) => (text ? <th key={text}>{text}</th> : <td key="" />))}</tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}
