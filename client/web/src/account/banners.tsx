// Banners: the host's notice, a stored token of unknown owner, and a log-out that is not through yet.
import { useState } from "preact/hooks";
import { account, notice, revocations } from "../state/client";
import { navigate } from "../state/route";

export function NoticeBanner() {
  const shown = notice.unread.value;
  if (!shown) return null;
  return (
    <div class="banner trouble" role="status" aria-label="The host's notice">
      <bdi class="user-text">{shown.text}</bdi>
      <button type="button" class="small" onClick={() => notice.dismiss(shown)}>
        Dismiss
      </button>
    </div>
  );
}

/** Only the person knows whose an earlier release's token is: asking the server would expose it. */
export function WhoseTokenBanner() {
  if (!account.inDoubt.value) return null;
  const asMember = () => {
    account.identify("member");
    navigate("/account");
  };
  return (
    <div class="banner trouble" role="alert">
      <span>
        You have played here before. Were you a guest, or logged in with a password? This connection
        is not private, so only a guest can carry on over it.
      </span>
      <div class="buttons">
        <button type="button" class="small" onClick={() => account.identify("guest")}>
          I was a guest
        </button>
        <button type="button" class="small" onClick={asMember}>
          I was logged in
        </button>
      </div>
    </div>
  );
}

export function RevocationBanner() {
  const pending = revocations.pending.value.at(-1);
  const [dismissed, dismiss] = useState<string>();
  if (pending === undefined || pending === dismissed) return null;
  return (
    <div class="banner" role="status">
      <span>
        You have logged out here, but the server has yet to end that session. This browser will tell
        it as soon as it can.
      </span>
      <button type="button" class="small" onClick={() => dismiss(pending)}>
        Dismiss
      </button>
    </div>
  );
}
