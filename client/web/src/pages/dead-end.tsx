import type { ComponentChildren } from "preact";

/** A page that has nothing to show, and says why. */
export function DeadEnd({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <main class="page narrow">
      <section class="card">
        <h1>{title}</h1>
        <div class="quiet">{children}</div>
        <div class="buttons">
          <a class="button" href="/">
            To the lobby
          </a>
        </div>
      </section>
    </main>
  );
}
