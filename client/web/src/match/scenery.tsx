// Loads a match's track or map before its screen is shown.
import type { ComponentType } from "preact";
import { useEffect } from "preact/hooks";
import type { ScreenProps } from "../catalogue/game";
import { fetchScenery } from "../net/api";
import { ErrorPage } from "../widgets/error-page";
import { PendingPage, useLoading } from "../widgets/loading";

export type SceneryProps<S> = ScreenProps & { scenery: S };

/** `noun` is what the game calls its scenery. */
export function withScenery<S>(
  noun: string,
  read: (bytes: Uint8Array) => S | Promise<S>,
  Screen: ComponentType<SceneryProps<S>>,
) {
  return (props: ScreenProps) => {
    const { feed, info, progress } = props;
    const { value, problem, reload } = useLoading(async () => {
      if (!info.scenery) throw new Error(`This match has no ${noun}.`);
      return read(await fetchScenery(info.scenery));
    }, [info.scenery]);
    // The first attempt may have met a server that was restarting.
    useEffect(() => {
      if (problem && feed.following.value) reload();
    }, [feed.following.value]);
    if (value && progress.view) return <Screen {...props} scenery={value} />;
    if (problem) return <ErrorPage title={`The ${noun} did not load`}>{problem}</ErrorPage>;
    return <PendingPage text={`Loading the ${noun}…`} />;
  };
}
