// Lists a game's shortcuts: rows of the keys and what they do.

export function KeyList({ keys }: { keys: string[][] }) {
  return (
    <dl>
      {keys.map(([pressed, meaning]) => (
        <div key={meaning}>
          <dt>
            <kbd>{pressed}</kbd>
          </dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}
