// The page of a stored match that this release cannot replay. An admin may abort it.
import { fetchMatch } from "../net/api";
import { explain, type Refusal } from "../net/refusal";
import { account, connection } from "../state/client";
import { isOver, type MatchFeed } from "../state/feed";
import { Action } from "../widgets/action";
import { ErrorPage } from "../widgets/error-page";
import { useLoading } from "../widgets/loading";
import { Notices } from "./notices";

export function Unreplayable({ feed, refusal }: { feed: MatchFeed; refusal: Refusal }) {
  const load = () => fetchMatch(feed.id, feed.code);
  const { value: info, reload } = useLoading(load, []);
  const abort = async () => {
    await connection.ask({ abort: { match_id: feed.id } });
    reload();
    feed.followAgain();
  };
  const abortable = account.admin.value && !(info && isOver(info));
  return (
    <ErrorPage
      title="This match cannot be shown"
      action={
        abortable && (
          <Action question="End this match without a result?" run={abort}>
            Abort
          </Action>
        )
      }
    >
      <p>{explain(refusal)}</p>
      {info?.status === "aborted" && <Notices info={info} />}
    </ErrorPage>
  );
}
