// Sets the document's title.
import { useEffect } from "preact/hooks";

export function useTitle(title: string | null): void {
  useEffect(() => {
    document.title = title === null ? "Bastide" : `${title} · Bastide`;
  }, [title]);
}
