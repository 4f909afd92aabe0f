// Loads the reasons for each move, by its entry. The server tells once the match is over.
import type { MatchInfo, Seq } from "../generated/protocol";
import { fetchLog } from "../net/api";
import { isOver } from "../state/feed";
import { useLoading } from "../widgets/loading";

const NONE: ReadonlyMap<Seq, string> = new Map();

export function useReasons(info: MatchInfo): ReadonlyMap<Seq, string> {
  const over = isOver(info);
  const load = async () => {
    const log = over ? await fetchLog(info.id, info.code) : [];
    return new Map(log.flatMap(({ seq, reasons }) => (reasons ? [[seq, reasons]] : [])));
  };
  return useLoading(load, [over]).value ?? NONE;
}
