// A page that has nothing to show, and says why.
import type { ComponentChildren } from "preact";

interface Props {
  title: string;
  /** What can be done about it. */
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function ErrorPage({ title, action, children }: Props) {
  return (
    <main class="page narrow">
      <section class="card">
        <h1>{title}</h1>
        <div class="quiet">{children}</div>
        <div class="buttons">
          <a class="button" href="/">
            To the lobby
          </a>
          {action}
        </div>
      </section>
    </main>
  );
}
