import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { MatchInfo } from "../generated/protocol";
import { fetchScenery } from "../net/api";
import { DeadEnd } from "../pages/dead-end";
import type { MatchFeed } from "../state/feed";
import { useLoading } from "../widgets/loading";

interface Props<V, S> {
  feed: MatchFeed;
  /** What the scenery is called. */
  noun: string;
  read(bytes: Uint8Array): S | Promise<S>;
  children(info: MatchInfo, view: V, scenery: S): ComponentChildren;
}

/** Loads a match's track or map before its screen is shown. */
export function WithScenery<V, S>({ feed, noun, read, children }: Props<V, S>) {
  const [info, view] = [feed.info.value, feed.progress.value?.view as V | undefined];
  const scenery = useLoading(async () => {
    if (!info?.scenery) throw new Error(`This match has no ${noun}.`);
    return read(await fetchScenery(info.scenery));
  }, [info?.scenery]);
  // The first attempt may have met a server that was restarting.
  useEffect(() => {
    if (scenery.problem && feed.following.value) scenery.reload();
  }, [feed.following.value]);
  if (info && view && scenery.value) return <>{children(info, view, scenery.value)}</>;
  return scenery.problem ? (
    <DeadEnd title={`The ${noun} did not load`}>{scenery.problem}</DeadEnd>
  ) : (
    <main class="page">
      <p class="empty pending">Loading the {noun}…</p>
    </main>
  );
}
